//! Turns lines into rows, one row at a time.

use std::collections::VecDeque;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Line, Result};

use crate::choices::{LineBreaks, Quotes};
use crate::layout::Layout;
use crate::quoting::{Evidence, Scan};
use crate::row::Row;
use crate::separator::Separator;

/// The longest row of several lines: the same as the longest line.
const MAX_ROW_BYTES: usize = 1 << 24;

const QUOTING_REMEDY: &str = "enclose the whole cell in quotes, and double each quote inside it";

/// Makes rows of the lines that it is given.
pub struct Parser {
    layout: Layout,
    row: Row,
    scan: Scan,
    /// Whether `row` waits for the rest of a quoted cell.
    is_unfinished: bool,
    /// Splits the rows that have quotes. It is handed one whole row at a time, so it never reads
    /// ahead.
    csv: csv::Reader<VecDeque<u8>>,
    /// What the quotes of the rows so far show.
    pub(crate) evidence: Evidence,
}

impl Parser {
    /// A parser for a file from its first line.
    pub fn new(layout: Layout) -> Self {
        let csv = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(layout.separator.byte().unwrap_or(b','))
            .terminator(csv::Terminator::Any(b'\n'))
            .from_reader(VecDeque::new());
        Self {
            layout,
            row: Row::default(),
            scan: Scan::default(),
            is_unfinished: false,
            csv,
            evidence: Evidence::default(),
        }
    }

    /// The layout, with the meaning of quotes once a row has shown it.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The row that the last line ended.
    pub(crate) fn row(&self) -> &Row {
        &self.row
    }

    /// Whether the last line ended inside a quoted cell.
    pub(crate) fn is_unfinished(&self) -> bool {
        self.is_unfinished
    }

    /// Takes the next line, and returns the row that it ends. There is none inside a quoted cell of
    /// several lines.
    pub fn push(&mut self, line: Line) -> Result<Option<&Row>> {
        if self.is_unfinished {
            self.row.text.push('\n');
        } else {
            self.row.number = line.number;
            self.row.text.clear();
        }
        self.row.text.push_str(line.text);
        match self.scan_quotes(line.text) {
            Quotes::Text => self.split_plainly(),
            Quotes::Csv => {
                self.check_quotes()?;
                self.is_unfinished = self.scan.is_open();
                if self.is_unfinished {
                    return Ok(None);
                }
                self.split_as_csv()?;
            }
        }
        self.row.kind = self.layout.kind_of(&self.row);
        Ok(Some(&self.row))
    }

    /// Checks that the file did not end inside a quoted cell.
    pub fn finish(&self) -> Result<()> {
        if self.is_unfinished {
            Err(self.unclosed_quote())
        } else {
            Ok(())
        }
    }

    /// Scans a line if its quotes may matter, and says how its row is to be split.
    fn scan_quotes(&mut self, line: &str) -> Quotes {
        let Some(delimiter) = self.layout.separator.byte() else {
            return Quotes::Text;
        };
        if !self.is_unfinished {
            let is_outside_table =
                self.row.number <= self.layout.title_end || self.layout.comments.matches(line);
            if self.layout.quotes == Some(Quotes::Text)
                || is_outside_table
                || line.trim_ascii().is_empty()
            {
                return Quotes::Text;
            }
            if !line.contains('"') {
                self.evidence.add(Evidence::plain_row());
                return Quotes::Text;
            }
            self.scan.restart();
        }
        self.scan.push_line(line, delimiter);
        if self.layout.quotes.is_none() && self.scan.evidence.has_opening_quote {
            self.layout.quotes = Some(self.meaning_of_first_quotes());
        }
        self.layout.quotes.unwrap_or(Quotes::Text)
    }

    /// Where the sample had no quoted cell, the first row that has one decides for the rest of the
    /// file.
    fn meaning_of_first_quotes(&self) -> Quotes {
        let may_continue = self.layout.line_breaks == LineBreaks::AllowedInQuotes
            && self.layout.separator.implies_csv();
        if self.scan.is_malformed() || (self.scan.is_open() && !may_continue) {
            return Quotes::Text;
        }
        let mut evidence = self.evidence;
        evidence.add(self.scan.evidence);
        evidence.likelier_meaning(&self.layout.separator)
    }

    fn check_quotes(&self) -> Result<()> {
        if self.scan.is_malformed() {
            let problem = format!(
                "{} has text after a closing quote; {QUOTING_REMEDY}",
                excerpt(&self.row.text)
            );
            return Err(self.layout.error(&self.row, problem));
        }
        let may_continue = self.layout.line_breaks == LineBreaks::AllowedInQuotes
            && self.row.text.len() <= MAX_ROW_BYTES;
        if self.scan.is_open() && !may_continue {
            return Err(self.unclosed_quote());
        }
        Ok(())
    }

    fn unclosed_quote(&self) -> Error {
        let problem = format!(
            "{} opens a quote that is not closed; {QUOTING_REMEDY}",
            excerpt(&self.row.text)
        );
        self.layout.error(&self.row, problem)
    }

    fn split_plainly(&mut self) {
        let cells = self.layout.separator.split(&self.row.text);
        self.row.record.clear();
        self.row.record.extend(cells);
    }

    fn split_as_csv(&mut self) -> Result<()> {
        self.evidence.add(self.scan.evidence);
        let bytes = match self.layout.separator {
            Separator::Spaces => self.scan.bytes.trim_ascii_end(),
            _ => &self.scan.bytes,
        };
        self.csv.get_mut().extend(bytes);
        self.csv.get_mut().push_back(b'\n');
        match self.csv.read_record(&mut self.row.record) {
            Ok(_) => Ok(()),
            Err(error) => Err(Error::Internal(format!(
                "a checked row is not CSV: {error}"
            ))),
        }
    }
}
