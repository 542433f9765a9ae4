//! Reads a file of columns a row at a time.

use std::time::Duration;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{Layout, Reader, RowKind, Sample};

use super::detect::settle;
use super::parse::{Content, parse_row};
use super::schema::Schema;
use super::segmenter::Segmenter;
use crate::notes::{Notes, Oddity};
use crate::request::{Request, TagPositions};
use crate::tagged::TaggedToken;

/// A row's part in its file.
#[derive(Clone, Debug)]
pub enum RowRole {
    /// A token.
    Token(TaggedToken),
    /// `-DOCSTART-`.
    Marker,
    /// The names of the columns.
    Header,
    /// A blank row, a comment or a title.
    Other,
}

/// A row of a file of columns.
#[derive(Clone, Debug)]
pub struct ColumnRow {
    /// The row as it was written.
    pub text: String,
    /// How many cells it has.
    pub cells: usize,
    /// What it holds.
    pub role: RowRole,
}

/// Reads a file of columns a row at a time.
pub struct RowReader<'a> {
    reader: Reader<'a>,
    schema: Schema,
    segmenter: Segmenter,
    pub(crate) notes: Notes,
    /// How many `-DOCSTART-` rows have been read.
    pub(crate) document_markers: u64,
}

impl<'a> RowReader<'a> {
    /// `lines` are what is left of the file after `sample`.
    pub(crate) fn new(sample: Sample, lines: Lines<'a>, request: &Request) -> Result<Self> {
        let settled = settle(&sample, request)?;
        let layout = settled.layout;
        let schema = settled.columns;
        if let Some(problem) = &schema.column_problem {
            return Err(Error::in_file(layout.path(), problem));
        }
        layout.announce(&schema.describe(&layout));
        Ok(Self {
            reader: Reader::new(sample, lines, layout),
            schema,
            segmenter: Segmenter::default(),
            notes: Notes::default(),
            document_markers: 0,
        })
    }

    /// The file's separator and quoting.
    pub fn layout(&self) -> &Layout {
        self.reader.layout()
    }

    /// Whether the next row would have to be waited for, on an interactive pipe.
    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        self.reader.is_idle(limit)
    }

    /// Whether the last row was a token, or a comment within a sentence.
    pub fn is_in_sentence(&self) -> bool {
        self.segmenter.is_in_sentence()
    }

    /// Logs a warning for each kind of oddity so far.
    pub fn warn(&self) {
        self.notes.warn();
    }

    /// Whether the type `OTH` is no entity in this file.
    pub(crate) fn ignores_other(&self) -> bool {
        self.schema.ignores_other
    }

    pub(crate) fn tag_positions(&self) -> TagPositions {
        let schema = &self.schema;
        TagPositions {
            width: schema.width,
            all: schema
                .tag_columns
                .iter()
                .map(|column| column.index)
                .collect(),
            read: schema.tag.as_ref().map(|column| column.index),
        }
    }

    /// The index of the last column of tags, if that comes after the one that is read.
    pub(crate) fn later_tag_column(&self) -> Option<usize> {
        let read = self.schema.tag.as_ref()?.index;
        let last = self.schema.tag_columns.last()?.index;
        (last > read).then_some(last)
    }

    /// The next row, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<ColumnRow>> {
        let Some((row, layout)) = self.reader.read_with_layout()? else {
            return Ok(None);
        };
        let mut role = RowRole::Other;
        match row.kind {
            RowKind::Data => match parse_row(&mut self.schema, row, layout)? {
                Content::Token(parsed) => {
                    if parsed.is_odd {
                        self.notes.add(Oddity::OddRow, layout.path(), row.number);
                    }
                    let token = self.segmenter.add_token(parsed, &self.schema, row.number);
                    role = RowRole::Token(token);
                }
                Content::DocumentMarker => {
                    self.document_markers += 1;
                    self.segmenter.end_document();
                    role = RowRole::Marker;
                }
                Content::SentenceBreak => self.segmenter.end_sentence(),
                Content::Comment => self.segmenter.add_comment(&row.text),
            },
            RowKind::Comment => self.segmenter.add_comment(&row.text),
            RowKind::Header => {
                self.segmenter.end_sentence();
                role = RowRole::Header;
            }
            RowKind::Blank if self.schema.ignores_blank_rows => {}
            RowKind::Blank | RowKind::Title => self.segmenter.end_sentence(),
        }
        Ok(Some(ColumnRow {
            text: row.text.clone(),
            cells: row.len(),
            role,
        }))
    }
}
