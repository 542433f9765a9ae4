//! word2vec text and GloVe. One thread reads a batch of lines while the pool parses the batch
//! before.

use std::io::{self, Write};
use std::ops::Range;

use phrasemark_io::internal::{decode, excerpt};
use phrasemark_io::{Error, Input, Lines, Result};
use rayon::prelude::*;

use super::collector::{Header, RowCollector};
use super::row_writer::{write_header, write_rows};
use super::spec::{Spec, WordStorage};
use super::text_line::{
    ROW_LAYOUT, SEPARATORS, count_values, is_column_names, parse_header, parse_values, word_of,
};
use crate::table::Vectors;

/// A batch is full at this many bytes of text, or this many numbers.
const BATCH: usize = 1 << 20;
/// The fewest rows that one task parses.
const MIN_ROWS_PER_TASK: usize = 8;

pub(super) const WORD2VEC: Spec = Spec {
    name: "text",
    extension: None,
    has_signature: None,
    words: WordStorage::Inline,
    keeps_subwords: false,
    read: |input, rows| read(input, FirstLine::Header, rows),
    write: |vectors, out| {
        write_header(vectors, out)?;
        write(vectors, out)
    },
};

pub(super) const GLOVE: Spec = Spec {
    name: "glove",
    read: |input, rows| read(input, FirstLine::Row, rows),
    write,
    ..WORD2VEC
};

/// What the first line of a file is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FirstLine {
    /// The number of words and their dimension.
    Header,
    /// A row, which sets the dimension. A line of column names may come before it.
    Row,
}

/// The header, if a file's first line is one.
pub(super) fn detect_header(first_line: &[u8]) -> Option<Header> {
    let line = decode(first_line);
    if is_column_names(&line) {
        return None;
    }
    parse_header(&line)
}

fn read(input: Input, first_line: FirstLine, mut rows: RowCollector) -> Result<Vectors> {
    let mut lines = Lines::new(input)?;
    let mut current = Batch::default();
    let mut next = Batch::default();
    loop {
        let dim = rows.dim();
        let filled = rayon::in_place_scope(|scope| {
            scope.spawn(|_| current.parse(dim));
            next.fill(&mut lines, first_line, &mut rows)
        });
        // A fault in the current batch comes earlier in the file, so it is reported first.
        current.collect_into(&mut rows)?;
        filled?;
        if next.rows.is_empty() {
            return rows.finish();
        }
        std::mem::swap(&mut current, &mut next);
    }
}

/// Some rows of a file.
#[derive(Default)]
struct Batch {
    text: String,
    rows: Vec<RowText>,
    /// After parsing, the numbers of each row.
    values: Vec<f32>,
    /// After parsing, what is wrong with each row, if anything.
    faults: Vec<Option<String>>,
}

struct RowText {
    line: u64,
    /// Where it is in the batch's text.
    bytes: Range<usize>,
}

impl Batch {
    /// Replaces the rows with the next ones of the file. The first batch also sets the dimension.
    fn fill(
        &mut self,
        lines: &mut Lines,
        first_line: FirstLine,
        rows: &mut RowCollector,
    ) -> Result<()> {
        self.text.clear();
        self.rows.clear();
        while self.text.len() < BATCH
            && self.rows.len() * rows.dim() < BATCH
            && let Some(line) = lines.read()?
        {
            let text = line.text.trim_matches(SEPARATORS);
            if text.is_empty() {
                continue;
            }
            if rows.dim() == 0 {
                if first_line == FirstLine::Header {
                    let problem = "is not a header with the number of words and their dimension; \
                        try the format glove";
                    let header = parse_header(text).ok_or_else(|| line.error(problem))?;
                    rows.set_header(header)?;
                    continue;
                }
                if is_column_names(line.text) {
                    line.warn("skipped as a row of column names");
                    continue;
                }
                if !text.contains(SEPARATORS) {
                    return Err(
                        line.error(format!("{} has no values; {ROW_LAYOUT}", excerpt(text)))
                    );
                }
                rows.set_dim(count_values(text) as u64)?;
            }
            let start = self.text.len();
            self.text.push_str(text);
            self.rows.push(RowText {
                line: line.number,
                bytes: start..self.text.len(),
            });
        }
        Ok(())
    }

    fn parse(&mut self, dim: usize) {
        if self.rows.is_empty() {
            return;
        }
        self.values.resize(self.rows.len() * dim, 0.0);
        self.rows
            .par_iter()
            .zip(self.values.par_chunks_mut(dim))
            .with_min_len(MIN_ROWS_PER_TASK)
            .map(|(row, values)| parse_values(&self.text[row.bytes.clone()], values).err())
            .collect_into_vec(&mut self.faults);
    }

    fn collect_into(&self, rows: &mut RowCollector) -> Result<()> {
        let dim = rows.dim();
        for (index, row) in self.rows.iter().enumerate() {
            if let Some(problem) = &self.faults[index] {
                rows.reject(Error::at_line(rows.path(), row.line, problem))?;
            } else {
                let word = word_of(&self.text[row.bytes.clone()]);
                rows.add(word, &self.values[index * dim..][..dim], Some(row.line))?;
            }
        }
        Ok(())
    }
}

/// Writes the rows, each number with the fewest digits that read back to it.
fn write(vectors: &Vectors, out: &mut dyn Write) -> io::Result<()> {
    write_rows(vectors, out, |values, bytes| {
        let mut buffer = ryu::Buffer::new();
        for &value in values {
            bytes.push(b' ');
            bytes.extend_from_slice(buffer.format_finite(value).as_bytes());
        }
    })
}
