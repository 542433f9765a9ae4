//! Files with a token on each row, as in CoNLL.

mod cells;
mod detect;
mod prose;
mod roles;
mod schema;

use std::time::Duration;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{Layout, LineBreaks, Reader, Row, RowKind, Sample, Settled};

pub(crate) use self::detect::{GOLD_NAMES, TOKEN_NAMES};
pub(crate) use self::prose::{holds_tagged_tokens, holds_tokens};
pub use self::schema::Request;
pub(crate) use self::schema::Schema;
use self::schema::{Content, TokenRow};
use crate::notes::{Notes, Oddity};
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
    pub(crate) schema: Schema,
    pub(crate) notes: Notes,
    position: Position,
    /// How many `-DOCSTART-` rows have been read.
    pub(crate) markers: u64,
}

fn settle(sample: &Sample, request: &Request) -> Result<Settled<Schema>> {
    sample.settle(&request.columns.choices(LineBreaks::EndRow)?, |candidate| {
        detect::judge(candidate, request)
    })
}

impl<'a> RowReader<'a> {
    /// `lines` are what is left of the file after `sample`.
    pub(crate) fn new(sample: Sample, lines: Lines<'a>, request: &Request) -> Result<Self> {
        let Settled {
            layout,
            columns: schema,
        } = settle(&sample, request)?;
        if let Some(problem) = &schema.column_problem {
            return Err(Error::in_file(layout.path(), problem));
        }
        layout.announce(&schema.describe(&layout));
        let reader = Reader::new(sample, lines, layout);
        Ok(Self {
            reader,
            schema,
            notes: Notes::default(),
            position: Position::default(),
            markers: 0,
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
        self.position.is_in_sentence
    }

    /// Logs a warning for each kind of oddity so far.
    pub fn warn(&self) {
        self.notes.warn();
    }

    /// Whether the type `OTH` is no entity in this file.
    pub(crate) fn ignores_other(&self) -> bool {
        self.schema.ignores_other
    }

    /// The next row, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<ColumnRow>> {
        let Some((row, layout)) = self.reader.read_with_layout()? else {
            return Ok(None);
        };
        let role = match row.kind {
            RowKind::Data => match self.schema.read(row, layout)? {
                Content::Token(read) => {
                    if read.is_odd {
                        self.notes.add(Oddity::OddRow, layout.path(), row.number);
                    }
                    RowRole::Token(self.position.place(read, &self.schema, row.number))
                }
                Content::Marker => {
                    self.markers += 1;
                    self.position.end_document();
                    RowRole::Marker
                }
                Content::Break => self.position.end_sentence(),
                Content::Comment => self.position.comment(row),
            },
            RowKind::Comment => self.position.comment(row),
            RowKind::Header => {
                self.position.end_sentence();
                RowRole::Header
            }
            RowKind::Blank if self.schema.ignores_blank_rows => RowRole::Other,
            RowKind::Blank | RowKind::Title => self.position.end_sentence(),
        };
        Ok(Some(ColumnRow {
            text: row.text.clone(),
            cells: row.len(),
            role,
        }))
    }
}

/// Follows the sentences and documents of a file.
#[derive(Default)]
struct Position {
    is_in_sentence: bool,
    /// Some sets put the marker before a document and some after it; both part two.
    has_document_ended: bool,
    document: Option<usize>,
    /// The last value in each column of ids.
    ids: Vec<String>,
    last_number: u64,
}

impl Position {
    fn end_sentence(&mut self) -> RowRole {
        self.is_in_sentence = false;
        RowRole::Other
    }

    fn end_document(&mut self) {
        self.is_in_sentence = false;
        self.has_document_ended = true;
    }

    fn comment(&mut self, row: &Row) -> RowRole {
        if row.text.starts_with("# newdoc") {
            self.end_document();
        }
        RowRole::Other
    }

    /// Whether a column of ids has a new value. An empty cell stands for the one above.
    fn changes(&mut self, read: &TokenRow, column: usize) -> bool {
        self.ids
            .resize(self.ids.len().max(column + 1), String::new());
        let id = read
            .cells
            .get(column)
            .filter(|id| !id.is_empty() && **id != self.ids[column]);
        id.map(|id| self.ids[column] = id.to_string()).is_some()
    }

    fn place(&mut self, read: TokenRow, schema: &Schema, line: u64) -> TaggedToken {
        if schema
            .document
            .is_some_and(|column| self.changes(&read, column))
        {
            self.end_document();
        }
        for column in &schema.sentence {
            self.is_in_sentence &= !self.changes(&read, *column);
        }
        if let Some(number) = schema
            .numbering
            .and_then(|column| read.cells.get(column)?.parse::<u64>().ok())
        {
            self.is_in_sentence &= number > 1 || number > self.last_number;
            self.last_number = number;
        }
        let starts_document = std::mem::take(&mut self.has_document_ended);
        let document = self
            .document
            .map_or(0, |last| last + usize::from(starts_document));
        self.document = Some(document);
        let starts_sentence = !std::mem::replace(&mut self.is_in_sentence, true);
        TaggedToken {
            text: read.token,
            tag: read.tag,
            predicted: read.predicted,
            starts_sentence,
            document,
            line,
        }
    }
}
