//! Which column of a CoNLL file is which: as the user names them, or as its first rows show.

use std::convert::Infallible;
use std::str::FromStr;

use phrasemark_io::{Line, Result, excerpt};

use crate::tags::Tag;

const TOKEN_NAMES: [&str; 6] = ["token", "tokens", "word", "words", "form", "text"];
const TAG_NAMES: [&str; 14] = [
    "tag",
    "tags",
    "label",
    "labels",
    "ner",
    "ne",
    "ner_tag",
    "ner_tags",
    "entity",
    "gold",
    "pred",
    "predicted",
    "prediction",
    "bio",
];

/// A column of a file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Column {
    /// Its place, from 1.
    Number(usize),
    /// Its name in the file's first row.
    Name(String),
}

impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.parse().map_or_else(|_| Self::Name(text.into()), Self::Number))
    }
}

/// What the user says of a file's columns. Whatever is left out is told from the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Columns {
    /// The tokens. By default the first column that is not tags, and does not number the rows.
    pub token: Option<Column>,
    /// The tags. By default the last column that holds only tags.
    pub tag: Option<Column>,
    /// Whether a line that starts with `#` is a comment. It always is where the rows are numbered.
    pub comments: bool,
    /// What parts the columns, if not spaces or tabs.
    pub delimiter: Option<String>,
    /// The layout of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<crate::Layout>,
    /// The column whose value changes at each new sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sentence: Option<Column>,
    /// The names of integer tags, from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tag_names: Vec<String>,
    /// Entity types that are read as `O`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore_types: Vec<String>,
}

/// A file's columns, counted from 0.
pub(crate) struct Layout {
    delimiter: Option<String>,
    pub comments: bool,
    /// The line that names the columns.
    pub header: Option<u64>,
    pub width: usize,
    pub token: usize,
    /// The last column of tags that is wanted.
    pub tag: usize,
}

pub(crate) fn is_marker(field: &str) -> bool {
    field.eq_ignore_ascii_case("-DOCSTART-")
}

fn is_any(field: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(field))
}

impl Layout {
    /// `first` are the file's first lines. With `anywhere`, tags need not be the last column.
    pub fn of(first: &[Line], given: &Columns, anywhere: bool) -> Result<Self> {
        let mut layout = Self {
            delimiter: given.delimiter.clone(),
            comments: given.comments,
            header: None,
            width: 0,
            token: 0,
            tag: 0,
        };
        let counts_rows =
            |line: &&Line| line.text.split(['\t', ' ']).next().is_some_and(|id| id.starts_with(char::is_numeric));
        let full = || first.iter().filter(|line| !line.text.trim().is_empty() && !line.text.starts_with('#'));
        layout.comments |= full().count() > 1 && full().all(|line| counts_rows(&line));
        let lines = || first.iter().filter(|line| !(layout.comments && line.text.starts_with('#')));
        // A token in a tab-separated file may hold a space.
        let tabs = |line: &Line| line.text.trim().matches('\t').count();
        let mut counts =
            lines().filter(|line| !line.text.trim().is_empty() && !line.text.starts_with("-DOC")).map(tabs);
        let spaced_tags =
            || full().all(|line| line.text.rsplit('\t').next().is_some_and(|last| last.trim().contains(' ')));
        let tabbed =
            counts.next().is_some_and(|count| count > 0 && counts.all(|other| other == count)) && !spaced_tags();
        layout.delimiter = layout.delimiter.take().or(tabbed.then(|| "\t".into()));

        let is_token = |fields: &Vec<&str>| fields.first().is_some_and(|token| !is_marker(token) && *token != "-X-");
        let mut rows: Vec<(&Line, Vec<&str>)> =
            lines().map(|line| (line, layout.split(line.text))).filter(|row| is_token(&row.1)).collect();
        let Some((line, top)) = rows.first().cloned() else { return Ok(layout) };
        let by_name = [&given.token, &given.tag].iter().any(|column| matches!(column, Some(Column::Name(_))));
        let names_columns = top.len() > 1
            && top.iter().all(|field| Tag::parse(field).is_none())
            && (by_name || top.iter().any(|field| is_any(field, &TAG_NAMES)));
        if names_columns {
            rows.remove(0);
        }
        let (names, width) = (if names_columns { &top[..] } else { &[] }, top.len());
        let find = |column: &Column| match column {
            Column::Number(number) if (1..=width).contains(number) => Ok(number - 1),
            Column::Number(number) => {
                Err(line.error(format!("has no column {number}; they are numbered from 1 to {width}")))
            }
            Column::Name(name) => names.iter().position(|field| field.eq_ignore_ascii_case(name)).ok_or_else(|| {
                line.error(format!("names no column {}; give one of its names, or a number from 1", excerpt(name)))
            }),
        };
        let cells = |column: usize| {
            rows.iter().filter(|(_, fields)| fields.len() == width).map(move |(_, fields)| fields[column])
        };
        // One faulty tag must get its own message, and not send the reader to another column.
        let holds_tags =
            |column: &usize| 2 * cells(*column).filter_map(Tag::parse).count() >= cells(*column).count().max(1);
        let tag = match &given.tag {
            Some(column) => find(column)?,
            None => (0..width).rev().find(holds_tags).filter(|_| anywhere).unwrap_or(width - 1),
        };
        let kinds =
            |column: usize| cells(column).filter_map(Tag::parse).map(|tag| tag.kind).filter(|kind| !kind.is_empty());
        if anywhere && given.tag.is_none() && tag > 1 && holds_tags(&(tag - 1)) {
            let own: std::collections::HashSet<String> = kinds(tag).collect();
            if own.is_empty() || kinds(tag - 1).any(|kind| own.contains(&kind)) {
                line.warn(format_args!(
                    "columns {tag} and {} both hold entities; the last is read, unless --tag-column says otherwise",
                    tag + 1
                ));
            }
        }
        let numbers = || cells(0).filter_map(|id| id.parse::<u64>().ok());
        let is_numbered = width > 2
            && numbers().count() > 1
            && numbers().zip(numbers().skip(1)).all(|(a, b)| b <= 1 || b - 1 == a)
            && cells(0).all(|id| id.starts_with(char::is_numeric));
        layout.token = match &given.token {
            Some(column) => find(column)?,
            None => names
                .iter()
                .position(|name| is_any(name, &TOKEN_NAMES))
                .unwrap_or(usize::from(width > 1 && (is_numbered || tag == 0))),
        };
        Ok(Self { header: names_columns.then_some(line.number), width, tag, ..layout })
    }

    /// A row's fields; none for a blank one.
    pub fn split<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let loosely = || line.split([' ', '\t']).filter(|field| !field.is_empty()).collect::<Vec<_>>();
        let at = |delimiter: &str| {
            line.split(delimiter).map(str::trim_ascii).filter(|field| !field.is_empty()).collect::<Vec<_>>()
        };
        let (preferred, other) =
            self.delimiter.as_deref().map_or_else(|| (loosely(), at("\t")), |delimiter| (at(delimiter), loosely()));
        let is_better = preferred.len() != self.width
            && (other.len() == self.width
                || other.first().is_some_and(|first| is_marker(first) && preferred.len() == 1));
        if is_better && !other.is_empty() { other } else { preferred }
    }
}

/// Whether text that starts like this has a token on each line, and is not running prose.
pub fn has_columns(head: &str) -> bool {
    let lines =
        || head.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# ")).take(200);
    let ends_in_tag = |line: &&str| {
        line.rsplit_once([' ', '\t']).is_some_and(|(_, last)| last.len() > 2 || last == "O")
            && line.rsplit([' ', '\t']).next().and_then(Tag::parse).is_some()
    };
    let (count, is_one_word) =
        (lines().count(), |line: &&str| !line.split('\t').next().unwrap_or_default().contains(' '));
    10 * lines().filter(ends_in_tag).count() >= 9 * count.saturating_sub(1).max(1)
        || (count > 1 && lines().all(|line| is_one_word(&line)))
}
