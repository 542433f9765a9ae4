//! Which column of a file is which, and how one row is read with that knowledge.

use phrasemark_io::{Result, excerpt};
use phrasemark_table::{Layout, Row, Separator};

use super::cells::{self, Cells};
use super::roles::TagColumn;
use crate::Columns;
use crate::notation::is_clear_tag;
use crate::tagged::Wanted;
use crate::tags::Tag;

const MAX_TOKEN_BYTES: usize = 10_000;

/// What a reader of labels is asked to do.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) columns: Columns,
    pub(crate) wanted: Wanted,
    /// For conlleval's raw tags: the one that stands for no entity.
    pub(crate) raw_outside: Option<String>,
    /// For a file of predictions: the schema of the gold file.
    pub(crate) gold: Option<Schema>,
}

impl Request {
    /// Asks for some of a file's tags.
    pub fn new(columns: &Columns, wanted: Wanted) -> Self {
        Self {
            columns: columns.clone(),
            wanted,
            raw_outside: None,
            gold: None,
        }
    }
}

/// The columns of a file, counted from 0.
#[derive(Clone, Debug)]
pub(crate) struct Schema {
    wanted: Wanted,
    /// The usual number of cells in a row.
    pub(super) width: usize,
    pub(super) token: usize,
    pub(super) tag: Option<TagColumn>,
    pub(super) predicted: Option<TagColumn>,
    /// Every column that looks like tags.
    pub(super) tag_columns: Vec<TagColumn>,
    /// The column that numbers the tokens.
    pub(super) numbering: Option<usize>,
    /// A sentence starts where any of these changes.
    pub(super) sentence: Vec<usize>,
    /// Whether the ids alone part the sentences, so that a blank row means nothing.
    pub(super) ignores_blank_rows: bool,
    pub(super) document: Option<usize>,
    /// Whether the words after a tag are the rest of its type.
    pub(super) joins_types: bool,
    /// Whether the type `OTH` is no entity.
    pub(super) ignores_other: bool,
    /// Why the user must name a column, if they must.
    pub(super) column_problem: Option<String>,
}

/// What a row of data turns out to be.
pub(super) enum Content<'a> {
    Token(TokenRow<'a>),
    /// `-DOCSTART-`.
    Marker,
    /// conlleval ends a sentence at the token `-X-`.
    Break,
    Comment,
}

pub(super) struct TokenRow<'a> {
    pub cells: Cells<'a>,
    pub token: String,
    pub tag: Option<Tag>,
    pub predicted: Option<Tag>,
    pub is_odd: bool,
}

impl Content<'_> {
    pub fn is_odd(&self) -> bool {
        matches!(self, Self::Token(row) if row.is_odd)
    }
}

impl Schema {
    pub(super) fn new(width: usize, wanted: Wanted) -> Self {
        Self {
            wanted,
            width,
            token: 0,
            tag: None,
            predicted: None,
            tag_columns: Vec::new(),
            numbering: None,
            sentence: Vec::new(),
            ignores_blank_rows: false,
            document: None,
            joins_types: false,
            ignores_other: false,
            column_problem: None,
        }
    }

    /// Whether a column holds tags of any kind.
    pub(super) fn holds_tags(&self, index: usize) -> bool {
        self.tag_columns
            .iter()
            .chain(&self.tag)
            .chain(&self.predicted)
            .any(|column| column.index == index)
    }

    /// The columns that hold no tags, and no known ids of sentences or documents.
    pub(super) fn free_columns(&self) -> Vec<usize> {
        let is_taken = |index: usize| {
            self.holds_tags(index) || self.sentence.contains(&index) || self.document == Some(index)
        };
        (0..self.width).filter(|index| !is_taken(*index)).collect()
    }

    /// The number, from 1, of a column of tags after the one that is read.
    pub fn later_tag_column(&self) -> Option<usize> {
        let own = self.tag.as_ref()?.index;
        self.tag_columns
            .last()
            .map(|last| last.index + 1)
            .filter(|number| *number > own + 1)
    }

    /// Says what is taken from which column.
    pub(super) fn describe(&self, layout: &Layout) -> String {
        let parts = [
            ("tokens", Some(self.token)),
            ("tags", self.tag.as_ref().map(|column| column.index)),
            (
                "predicted tags",
                self.predicted.as_ref().map(|column| column.index),
            ),
            ("sentence ids", self.sentence.last().copied()),
        ];
        let named = parts.iter().filter_map(|(name, index)| {
            Some(format!("{name} in {}", layout.column_name((*index)?)))
        });
        named.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn read<'a>(&mut self, row: &'a Row, layout: &Layout) -> Result<Content<'a>> {
        let mut cells = cells::split(row, layout.separator());
        if cells
            .iter()
            .take(self.token + 1)
            .any(|cell| cells::is_marker(cell))
        {
            return Ok(Content::Marker);
        }
        if cells.get(self.token).is_some_and(|token| token == "-X-") {
            return Ok(Content::Break);
        }
        if self.joins_types {
            cells = cells::join_types(cells);
        }
        if row.text.starts_with('#') && self.numbering == Some(0) {
            return Ok(Content::Comment);
        }
        let number = self.numbering.and_then(|column| cells.get(column));
        if number.is_some_and(|number| cells::is_word_range(number)) {
            return Ok(Content::Comment);
        }
        // `# text = ...` is a comment, and `# O` is a token.
        let may_be_comment = row.text.starts_with("# ") && row.filled_len() != self.width;
        let has_tabs_elsewhere = *layout.separator() == Separator::Tab && row.len() == 1;
        match self.read_token(cells, layout.separator()) {
            Ok(read) if may_be_comment && read.is_odd => Ok(Content::Comment),
            Ok(read) => Ok(Content::Token(read)),
            Err(_)
                if row.text.starts_with("# ")
                    && (may_be_comment || has_tabs_elsewhere || self.width > 2) =>
            {
                Ok(Content::Comment)
            }
            Err(problem) if row.text.starts_with('#') => Err(layout.error(
                row,
                format!("{problem}, or pass --comments if lines that start with # are comments"),
            )),
            Err(problem) => Err(layout.error(row, problem)),
        }
    }

    fn read_token<'a>(
        &mut self,
        mut cells: Cells<'a>,
        separator: &Separator,
    ) -> Result<TokenRow<'a>, String> {
        while cells.len() > self.width && cells.last().is_some_and(|cell| cell.is_empty()) {
            cells.pop();
        }
        let predicted_at = self
            .predicted
            .as_ref()
            .map(|column| self.find_tag(column, &cells, cells.len()))
            .transpose()?;
        let tag_at = self
            .tag
            .as_ref()
            .map(|column| self.find_tag(column, &cells, predicted_at.unwrap_or(cells.len())));
        let tag_at = match tag_at {
            Some(Err(_)) if self.wanted == Wanted::Tokens => None,
            found => found.transpose()?,
        };
        let token = self.find_token(&cells, tag_at, separator)?;
        if token.len() > MAX_TOKEN_BYTES {
            return Err(
                "has a token over the limit of 10,000 bytes; check that this is the right file"
                    .into(),
            );
        }
        let parse = |column: &mut Option<TagColumn>, at: Option<usize>| {
            column
                .as_mut()
                .zip(at)
                .map(|(column, at)| column.parser.parse(&cells[at]))
                .transpose()
        };
        let tag = match parse(&mut self.tag, tag_at) {
            Err(_) if self.wanted == Wanted::Tokens => None,
            parsed => parsed?,
        };
        let predicted = parse(&mut self.predicted, predicted_at)?;
        let is_odd =
            token.is_empty() || cells.len() != self.width || tag.is_some() != self.tag.is_some();
        let token = if token.is_empty() { " ".into() } else { token };
        Ok(TokenRow {
            cells,
            token,
            tag,
            predicted,
            is_odd,
        })
    }

    /// The cell that holds a column's tag. In a row of unusual width it is sought from both ends, before `limit`.
    fn find_tag(&self, column: &TagColumn, cells: &Cells, limit: usize) -> Result<usize, String> {
        if cells.len() == self.width {
            return Ok(column.index);
        }
        let from_end = (cells.len() + column.index).checked_sub(self.width);
        let is_own_tag = |at: &usize| {
            let tag = cells
                .get(*at)
                .filter(|_| *at < limit && *at != self.token)
                .and_then(|cell| column.parser.peek(cell));
            // A row that lacks its entity tag ends in the tag of another column, such as a chunk's.
            let is_foreign = |kind: &String| {
                !column.types.contains(kind)
                    && self
                        .tag_columns
                        .iter()
                        .any(|other| other.types.contains(kind) && other.holds_chunks())
            };
            tag.is_some_and(|tag| !is_foreign(&tag.kind))
        };
        let is_followed_by_tags = (column.index + 1..self.width)
            .all(|at| self.tag_columns.iter().any(|own| own.index == at));
        let places = if is_followed_by_tags {
            [from_end, Some(column.index)]
        } else {
            [Some(column.index), from_end]
        };
        let places: Vec<usize> = places.into_iter().flatten().filter(is_own_tag).collect();
        // While a column has shown only `O`, any word could be a bare type, such as the name of an annotator.
        let clear = places.iter().find(|at| is_clear_tag(&cells[**at]));
        let has_notation = column.parser.notation().is_some();
        clear
            .or(places.first().filter(|_| has_notation))
            .copied()
            .ok_or_else(|| {
                let shown = excerpt(&cells.join(" "));
                let wanted = if self.predicted.is_some() {
                    "a token, a gold tag and a predicted tag"
                } else {
                    "a token and a tag"
                };
                format!(
                    "{shown} is not {wanted}: other rows have {} columns; mend the line",
                    self.width
                )
            })
    }

    /// Where the token is all that stands before the tag, any extra cells are more of it: words, or what
    /// stands round a comma that was not quoted.
    fn find_token(
        &self,
        cells: &Cells,
        tag_at: Option<usize>,
        separator: &Separator,
    ) -> Result<String, String> {
        let is_just_before_tag = self
            .tag
            .as_ref()
            .is_some_and(|column| column.index == self.token + 1);
        let end = match tag_at {
            Some(at) if is_just_before_tag => at,
            None if self.width == 1 => cells.len(),
            _ => self.token + 1,
        };
        let words = cells.get(self.token..end).filter(|words| !words.is_empty());
        let between = match separator {
            Separator::Tab | Separator::Spaces => " ",
            mark => mark.as_str(),
        };
        words
            .map(|words| words.join(between))
            .ok_or_else(|| format!("has no token in column {}; mend the line", self.token + 1))
    }
}
