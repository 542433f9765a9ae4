//! Detects whether a row's quotes are CSV quoting.
//!
//! The `csv` crate accepts any bytes and never reports a stray quote, which can swallow the rows
//! after it. So a row is checked here before that crate splits it.

use crate::choices::Quotes;
use crate::separator::Separator;

/// Where the scan of a row stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    CellStart,
    Unquoted,
    Quoted,
    /// Just after a quote in a quoted cell, which either closes it or is the first of a pair.
    AfterQuote,
    /// In the padding after a closing quote.
    Closed,
    /// Text follows a closing quote, so the row is not CSV.
    Malformed,
}

/// What the quotes of some rows show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Evidence {
    rows: usize,
    /// Rows with a quoted cell that holds more than padding.
    quoted_rows: usize,
    /// Some cell starts with a quote.
    pub has_opening_quote: bool,
    /// A quoted cell holds something that makes a CSV writer quote it.
    has_needed_quoting: bool,
    /// A quote stands where a CSV writer puts none, or a quoted cell seems to hold whole rows.
    has_stray_quote: bool,
}

impl Evidence {
    pub fn add(&mut self, other: Self) {
        self.rows += other.rows;
        self.quoted_rows += other.quoted_rows;
        self.has_opening_quote |= other.has_opening_quote;
        self.has_needed_quoting |= other.has_needed_quoting;
        self.has_stray_quote |= other.has_stray_quote;
    }

    /// The evidence of a row that has no quote.
    pub fn plain_row() -> Self {
        Self {
            rows: 1,
            ..Self::default()
        }
    }

    /// The likelier meaning of quotes that are valid as CSV.
    pub fn likelier_meaning(&self, separator: &Separator) -> Quotes {
        let is_all_quoted = self.quoted_rows == self.rows;
        let is_csv = match separator {
            _ if separator.implies_csv() => true,
            // CoNLL-2003's `" " O O` is a quote and its part of speech, not a quoted space.
            Separator::Spaces => is_all_quoted,
            _ => !self.has_stray_quote && (self.has_needed_quoting || is_all_quoted),
        };
        if is_csv { Quotes::Csv } else { Quotes::Text }
    }
}

/// The scan of one row, which may take several lines.
#[derive(Debug, Default)]
pub(crate) struct Scan {
    state: State,
    /// The row without the padding round its quoted cells, which the `csv` crate would take for
    /// text.
    pub bytes: Vec<u8>,
    /// Where the current cell starts in `bytes`.
    cell_start: usize,
    pub evidence: Evidence,
}

impl Scan {
    pub fn restart(&mut self) {
        self.state = State::CellStart;
        self.bytes.clear();
        self.cell_start = 0;
        self.evidence = Evidence::plain_row();
    }

    /// Whether the last line ended inside a quoted cell.
    pub fn is_open(&self) -> bool {
        self.state == State::Quoted
    }

    pub fn is_malformed(&self) -> bool {
        self.state == State::Malformed
    }

    /// Scans the row's next line. With a space for `delimiter`, any run of spaces and tabs is one.
    pub fn push_line(&mut self, line: &str, delimiter: u8) {
        if self.is_open() {
            self.bytes.push(b'\n');
        }
        for byte in line.bytes() {
            let is_delimiter = byte == delimiter || (delimiter == b' ' && byte == b'\t');
            if is_delimiter && !matches!(self.state, State::Quoted | State::Malformed) {
                self.end_cell(delimiter);
            } else {
                self.push_byte(byte);
            }
        }
        if matches!(self.state, State::AfterQuote | State::Closed) {
            self.record_quoted_cell(delimiter);
        }
    }

    fn push_byte(&mut self, byte: u8) {
        self.state = match (self.state, byte) {
            (State::CellStart, b'"') => {
                self.bytes.truncate(self.cell_start);
                self.evidence.has_opening_quote = true;
                State::Quoted
            }
            (State::CellStart, b' ') => State::CellStart,
            (State::CellStart | State::Unquoted, _) => {
                self.evidence.has_stray_quote |= byte == b'"';
                State::Unquoted
            }
            (State::Quoted, b'"') => State::AfterQuote,
            (State::Quoted, _) | (State::AfterQuote, b'"') => State::Quoted,
            (State::AfterQuote | State::Closed, b' ' | b'\t') => State::Closed,
            (State::AfterQuote | State::Closed | State::Malformed, _) => State::Malformed,
        };
        if self.state != State::Closed {
            self.bytes.push(byte);
        }
    }

    fn end_cell(&mut self, delimiter: u8) {
        match self.state {
            State::CellStart if delimiter == b' ' => return,
            State::AfterQuote | State::Closed => self.record_quoted_cell(delimiter),
            _ => {}
        }
        self.bytes.push(delimiter);
        self.cell_start = self.bytes.len();
        self.state = State::CellStart;
    }

    /// Adds the evidence of the quoted cell that has just ended.
    fn record_quoted_cell(&mut self, delimiter: u8) {
        let content = &self.bytes[self.cell_start + 1..self.bytes.len() - 1];
        if content.trim_ascii().is_empty() {
            return;
        }
        self.evidence.quoted_rows = 1;
        // Excel quotes a cell that holds a comma even in a tab-separated file.
        let needs_quoting = |byte: &u8| matches!(byte, b'"' | b'\n' | b',') || *byte == delimiter;
        self.evidence.has_needed_quoting |= content.iter().any(needs_quoting);
        let seems_to_hold_rows = content.contains(&b'\n') && content.contains(&delimiter);
        self.evidence.has_stray_quote |= seems_to_hold_rows;
    }
}
