//! Reads CoNLL columns: a token a line, its tags last, and a blank line after each sentence.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Line, Lines, Result, excerpt};

use crate::tags::{Tag, spans};
use crate::{Scheme, Span};

const MARKER: &str = "-DOCSTART-";
const HEADINGS: [&str; 12] = [
    "tag",
    "tags",
    "label",
    "labels",
    "ner",
    "ner_tag",
    "ner_tags",
    "entity",
    "gold",
    "pred",
    "predicted",
    "prediction",
];

/// A sentence with its entities.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sentence {
    /// Its tokens; there is at least one.
    pub tokens: Vec<String>,
    /// Its entities, in order.
    pub spans: Vec<Span>,
    /// Its document, from 0.
    pub document: usize,
    /// The line of its first token.
    pub line: u64,
}

/// A file of labelled sentences.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dataset {
    /// The name that messages use.
    pub path: PathBuf,
    /// The sentences; there is at least one.
    pub sentences: Vec<Sentence>,
    /// How the file wrote its tags.
    pub scheme: Scheme,
}

impl Dataset {
    /// Reads a file whose first column is the token and whose last is the tag.
    pub fn read(lines: Lines) -> Result<Self> {
        let table = Table::<1>::read(lines)?;
        let scheme = table.rows.iter().map(|rows| Scheme::of(&rows.tags[0])).max().unwrap_or(Scheme::Iob2);
        let sentence =
            |Rows { tokens, tags: [tags], document, line }| Sentence { tokens, spans: spans(&tags), document, line };
        Ok(Self { path: table.path, sentences: table.rows.into_iter().map(sentence).collect(), scheme })
    }

    /// How many documents there are. A file with no `-DOCSTART-` line is one.
    pub fn documents(&self) -> usize {
        self.sentences.last().map_or(0, |sentence| sentence.document + 1)
    }

    /// Every token, in order.
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.sentences.iter().flat_map(|sentence| &sentence.tokens).map(String::as_str)
    }

    /// Every entity's tokens and type, in order.
    pub fn entities(&self) -> impl Iterator<Item = (&[String], &str)> {
        self.sentences.iter().flat_map(|sentence| {
            sentence.spans.iter().map(|span| (&sentence.tokens[span.start..span.end], span.kind.as_str()))
        })
    }

    /// How many entities there are of each type.
    pub fn kinds(&self) -> BTreeMap<&str, u64> {
        let mut kinds = BTreeMap::new();
        self.entities().for_each(|(_, kind)| *kinds.entry(kind).or_default() += 1);
        kinds
    }

    /// Warns of each entity type that `training` lacks, since a tagger can only miss those.
    pub fn warn_of_new_kinds(&self, training: &Self) {
        let known = training.kinds();
        for (kind, count) in self.kinds().into_iter().filter(|(kind, _)| !known.contains_key(kind)) {
            let (path, training) = (self.path.display(), training.path.display());
            log::warn!(
                "{path}: the type {} is not in {training}, so its {count} entities will count as missed",
                excerpt(kind)
            );
        }
    }
}

/// One sentence of a file whose last `TAGS` columns are tags.
pub(crate) struct Rows<const TAGS: usize> {
    pub tokens: Vec<String>,
    pub tags: [Vec<Tag>; TAGS],
    pub document: usize,
    pub line: u64,
}

pub(crate) struct Table<const TAGS: usize> {
    pub path: PathBuf,
    pub rows: Vec<Rows<TAGS>>,
    /// `-DOCSTART-` lines.
    pub markers: u64,
}

impl<const TAGS: usize> Table<TAGS> {
    pub fn read(mut lines: Lines) -> Result<Self> {
        let mut table = Self { path: lines.path().into(), rows: Vec::new(), markers: 0 };
        let (mut width, mut in_sentence, mut new_document) = (None, false, false);
        while let Some(line) = lines.read()? {
            let fields = split(line.text, width);
            let marker = fields.first().is_some_and(|token| token.eq_ignore_ascii_case(MARKER));
            // conlleval also ends a sentence at the token `-X-`.
            if marker || fields.first().is_none_or(|token| *token == "-X-") {
                table.markers += u64::from(marker);
                (in_sentence, new_document) = (false, new_document || marker);
                continue;
            }
            if width.is_none()
                && fields.len() > 1
                && HEADINGS.iter().any(|name| name.eq_ignore_ascii_case(fields[fields.len() - 1]))
            {
                line.warn("skipped as a row of column names");
                continue;
            }
            let tags = parse_tags::<TAGS>(line, &fields, *width.get_or_insert(fields.len()))?;
            if !std::mem::replace(&mut in_sentence, true) {
                // Some sets put the marker before a document and some after it; both part two.
                let document = table.rows.last().map_or(0, |last| last.document + usize::from(new_document));
                table.rows.push(Rows {
                    tokens: Vec::new(),
                    tags: std::array::from_fn(|_| Vec::new()),
                    document,
                    line: line.number,
                });
                new_document = false;
            }
            if let Some(rows) = table.rows.last_mut() {
                rows.tokens.push(fields[0].to_owned());
                rows.tags.iter_mut().zip(tags).for_each(|(column, tag)| column.push(tag));
            }
        }
        if table.rows.is_empty() {
            return Err(no_rows(&table.path));
        }
        Ok(table)
    }
}

fn no_rows(path: &Path) -> Error {
    Error::in_file(path, "holds no tokens; a CoNLL file has a token and its tag on each line")
}

/// Splits at spaces and tabs, or at tabs alone if that gives the file's width, since a token in a
/// tab-separated file may hold a space.
fn split(line: &str, width: Option<usize>) -> Vec<&str> {
    let at = |separators: &[char]| {
        line.split(separators).map(str::trim_ascii).filter(|field| !field.is_empty()).collect::<Vec<_>>()
    };
    let fields = at(&[' ', '\t']);
    if width.is_some_and(|width| fields.len() > width && at(&['\t']).len() == width) { at(&['\t']) } else { fields }
}

fn parse_tags<const TAGS: usize>(line: Line, fields: &[&str], width: usize) -> Result<Vec<Tag>> {
    let hint = if line.text.starts_with('#') {
        "this format has no comments, so remove the line if it is one"
    } else if fields.len() == 1 && line.text.contains([',', ';', '|']) {
        "columns are parted by spaces or tabs, not by commas, semicolons or bars"
    } else {
        "mend the line, or remove it if it is a title"
    };
    if fields.len() <= TAGS {
        let wanted = if TAGS == 1 { "a token and a tag" } else { "a token, a gold tag and a predicted tag" };
        return Err(line.error(format!("{} is not {wanted}; {hint}", excerpt(line.text))));
    }
    if fields.len() != width {
        return Err(line.error(format!("has {} columns where the first row has {width}; {hint}", fields.len())));
    }
    let parse = |field: &&str| {
        Tag::parse(field)
            .ok_or_else(|| line.error(format!("{} is not a tag such as O, B-PER or I-PER; {hint}", excerpt(field))))
    };
    fields[width - TAGS..].iter().map(parse).collect()
}
