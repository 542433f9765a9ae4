//! Streams the rows of a file whose layout is settled.

use std::time::Duration;

use phrasemark_io::{Lines, Result};

use crate::layout::Layout;
use crate::parser::Parser;
use crate::row::{Row, RowKind};
use crate::sample::{Replay, Sample};

/// The rows of a file: first those of its sample, and then the rest. It never reads past the row
/// that it returns.
pub struct Reader<'a> {
    lines: Replay<'a>,
    parser: Parser,
}

impl<'a> Reader<'a> {
    /// `lines` are what is left of the file after `sample`.
    pub fn new(sample: Sample, lines: Lines<'a>, layout: Layout) -> Self {
        Self {
            lines: Replay::new(sample, lines),
            parser: Parser::new(layout),
        }
    }

    /// The layout, with the meaning of quotes once a row has shown it.
    pub fn layout(&self) -> &Layout {
        self.parser.layout()
    }

    /// The next row of any kind, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<&Row>> {
        Ok(self.advance()?.then_some(self.parser.row()))
    }

    /// As [`read`](Self::read), with the layout as it stands after that row.
    pub fn read_with_layout(&mut self) -> Result<Option<(&Row, &Layout)>> {
        if !self.advance()? {
            return Ok(None);
        }
        Ok(Some((self.parser.row(), self.parser.layout())))
    }

    /// Whether the next row would have to be waited for, on an interactive pipe.
    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        self.lines.is_idle(limit)
    }

    /// The next row of data, or `None` at the end.
    pub fn read_data(&mut self) -> Result<Option<&Row>> {
        while self.advance()? {
            if self.parser.row().kind == RowKind::Data {
                return Ok(Some(self.parser.row()));
            }
        }
        Ok(None)
    }

    /// Parses the next row, and says whether there was one.
    fn advance(&mut self) -> Result<bool> {
        loop {
            let Some(line) = self.lines.read()? else {
                self.parser.finish()?;
                return Ok(false);
            };
            if self.parser.push(line)?.is_some() {
                return Ok(true);
            }
        }
    }
}
