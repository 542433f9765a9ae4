//! word2vec text and GloVe. One thread cuts lines while the pool parses the batch before.

use std::ops::Range;

use phrasemark_io::{Error, Lines, Result, decode, excerpt};
use rayon::prelude::*;

use super::rows::{MAX_WORD, Rows};
use crate::Format;

/// Bytes of text, and numbers, that are parsed at once.
const BATCH: usize = 1 << 20;
/// Only ASCII separates fields: a no-break space may be part of a word, or a whole one.
const SEPARATORS: [char; 2] = [' ', '\t'];

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(SEPARATORS).filter(|field| !field.is_empty())
}

/// The number of words, and their dimension.
pub(super) fn header(line: &str) -> Option<[u64; 2]> {
    let mut fields = fields(line);
    let header = [fields.next()?.parse().ok()?, fields.next()?.parse().ok()?];
    fields.next().is_none().then_some(header)
}

/// Whether a first line names the columns, as a data frame's does: `word 0 1`, `token V1 V2`, or the same with no first name.
fn names_columns(line: &str) -> bool {
    let mut names = fields(line).map(|name| name.trim_matches('"'));
    let is_word_column = |name: &str| {
        ["word", "words", "token", "term", "vocab"]
            .iter()
            .any(|own| name.eq_ignore_ascii_case(own))
    };
    let has_first_name = line.starts_with('\t') || names.next().is_some_and(is_word_column);
    let numbers: Vec<Option<usize>> = names
        .map(|name| {
            name.trim_start_matches(|c: char| c.is_alphabetic() || c == '_')
                .parse()
                .ok()
        })
        .collect();
    let counts_from = |first: usize| {
        numbers
            .iter()
            .copied()
            .eq((first..first + numbers.len()).map(Some))
    };
    has_first_name && numbers.len() > 1 && (counts_from(0) || counts_from(1))
}

/// Tells the three formats that have no signature apart.
pub(super) fn layout(head: &[u8]) -> Format {
    let mut lines = head
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .filter(|line| !line.trim_ascii().is_empty());
    let first = decode(lines.next().unwrap_or_default());
    let Some([_, dim]) = header(&first).filter(|_| !names_columns(&first)) else {
        return Format::Glove;
    };
    let row = lines.next().unwrap_or_default();
    let decoded = decode(row);
    let is_whole = fields(&decoded)
        .skip(1)
        .map(|value| value.parse::<f32>().ok().map(|_| 1))
        .sum::<Option<u64>>()
        == Some(dim);
    let control = head
        .iter()
        .any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    if !is_whole && (control || str::from_utf8(row).is_err()) {
        Format::Binary
    } else {
        Format::Text
    }
}

#[derive(Default)]
struct Batch {
    text: String,
    /// Each row's line number, and its place in `text`.
    lines: Vec<(u64, Range<usize>)>,
    values: Vec<f32>,
    faults: Vec<Option<String>>,
}

pub(super) fn read(mut lines: Lines, has_header: bool, rows: &mut Rows) -> Result<()> {
    let (mut current, mut next) = (Batch::default(), Batch::default());
    loop {
        let dim = rows.dim;
        let filled = rayon::in_place_scope(|scope| {
            scope.spawn(|_| current.parse(dim));
            next.fill(&mut lines, has_header, rows)
        });
        current.hand_over(rows)?;
        filled?;
        if next.lines.is_empty() {
            return Ok(());
        }
        std::mem::swap(&mut current, &mut next);
    }
}

impl Batch {
    fn fill(&mut self, lines: &mut Lines, has_header: bool, rows: &mut Rows) -> Result<()> {
        self.text.clear();
        self.lines.clear();
        while self.text.len().max(self.lines.len() * rows.dim) < BATCH
            && let Some(line) = lines.read()?
        {
            let text = line.text.trim_matches(SEPARATORS);
            if text.is_empty() {
                continue;
            } else if rows.dim == 0 && has_header {
                let problem = || {
                    line.error("is not a header with the number of words and their dimension; try the format glove")
                };
                let [words, dim] = header(text).ok_or_else(problem)?;
                rows.start(Some(words), dim)?;
                continue;
            } else if rows.dim == 0 && names_columns(line.text) {
                line.warn("skipped as a row of column names");
                continue;
            } else if rows.dim == 0 {
                if !text.contains(SEPARATORS) {
                    return Err(line.error(format!("{} has no values; {LAYOUT}", excerpt(text))));
                }
                rows.start(None, fields(&text[word(text).len()..]).count() as u64)?;
            }
            self.lines
                .push((line.number, self.text.len()..self.text.len() + text.len()));
            self.text.push_str(text);
        }
        Ok(())
    }

    fn parse(&mut self, dim: usize) {
        self.values.resize(self.lines.len() * dim, 0.0);
        let rows = self
            .lines
            .par_iter()
            .zip(self.values.par_chunks_mut(dim.max(1)))
            .with_min_len(8);
        rows.map(|((_, place), row)| parse_row(&self.text[place.clone()], row).err())
            .collect_into_vec(&mut self.faults);
    }

    fn hand_over(&mut self, rows: &mut Rows) -> Result<()> {
        let parsed = self
            .values
            .chunks(rows.dim.max(1))
            .zip(self.faults.drain(..));
        self.lines
            .iter()
            .zip(parsed)
            .try_for_each(|((number, place), (row, fault))| match fault {
                Some(problem) => rows.skip(Error::at_line(&rows.path, *number, problem)),
                None => rows.add(word(&self.text[place.clone()]), row, Some(*number)),
            })
    }
}

const LAYOUT: &str = "a row is one word and then its values, with spaces (not commas or semicolons) between and a point \
    for decimals, and there is no title";

fn first_field(text: &str) -> &str {
    text.split(SEPARATORS).next().unwrap_or_default()
}

/// A row's word. Some of GloVe's have spaces, as `. . .` does, so it runs up to the first number if a space is next.
fn word(line: &str) -> &str {
    let first = first_field(line).len();
    let mut end = first;
    while let Some(rest) = line[end..].strip_prefix(' ') {
        let next = first_field(rest);
        if next.is_empty() || next.replace(',', ".").parse::<f32>().is_ok() {
            break;
        }
        end += 1 + next.len();
    }
    &line[..if end == line.len() { first } else { end }]
}

fn parse_row(line: &str, row: &mut [f32]) -> Result<(), String> {
    let (mut at, mut found, bytes) = (word(line).len(), 0, line.as_bytes());
    if at > MAX_WORD {
        return Err(format!(
            "its word is over the limit of 10,000 bytes; {LAYOUT}"
        ));
    }
    while at < bytes.len() {
        if matches!(bytes[at], b' ' | b'\t') {
            at += 1;
            continue;
        }
        match fast_float2::parse_partial::<f32, _>(&bytes[at..]) {
            Ok((value, length))
                if value.is_finite()
                    && matches!(bytes.get(at + length), None | Some(b' ' | b'\t')) =>
            {
                if let Some(cell) = row.get_mut(found) {
                    *cell = value;
                }
                (at, found) = (at + length + 1, found + 1);
            }
            _ => {
                return Err(format!(
                    "{} is not a finite number; {LAYOUT}",
                    excerpt(first_field(&line[at..]))
                ));
            }
        }
    }
    if found == row.len() {
        return Ok(());
    }
    let remedy = "mend the row, or leave it out with `vectors convert --lenient`";
    Err(format!(
        "has {found} values where the first line sets {}; {remedy}",
        row.len()
    ))
}
