//! A layout that is proposed to the caller, and the caller's verdict on it.

use std::collections::BTreeMap;

use phrasemark_io::Error;

use crate::layout::Layout;
use crate::row::{Row, RowKind};
use crate::separator::Separator;

/// A score starts here, so that no sample can make it negative.
const FULL_SCORE: u32 = 1_000_000;
const HEADER_BONUS: u32 = 10;
/// Almost any file can be split at spaces, so another separator wins a tie.
const DELIMITER_BONUS: u32 = 1;
const TITLE_ROW_COST: u32 = 4;
const FAULTY_ROW_COST: u32 = 8;

/// A sample as one layout reads it.
pub struct Candidate<'a> {
    /// The layout.
    pub layout: &'a Layout,
    pub(crate) rows: &'a [Row],
}

impl<'a> Candidate<'a> {
    /// The sample's rows, of every kind.
    pub fn rows(&self) -> &'a [Row] {
        self.rows
    }

    /// The sample's rows of data.
    pub fn data(&self) -> impl Iterator<Item = &'a Row> + Clone + use<'a> {
        data_rows(self.rows)
    }

    /// How many of a column's cells pass a test.
    pub fn count(&self, column: usize, test: impl Fn(&str) -> bool) -> usize {
        self.data().filter(|row| test(row.cell(column))).count()
    }

    /// Whether at least half of a column's cells pass a test. A few faulty cells then get their own
    /// message.
    pub fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self.count(column, test) >= self.data().count().max(1)
    }

    /// A score that falls with each row of data that `fits` refuses, and with each line of a title.
    /// A header, which the caller has checked, raises it, and so does any separator but spaces.
    pub fn score(&self, fits: impl Fn(&Row) -> bool) -> u32 {
        let mut score = FULL_SCORE;
        if self.layout.header().is_some() {
            score += HEADER_BONUS;
        }
        if *self.layout.separator() != Separator::Spaces {
            score += DELIMITER_BONUS;
        }
        for row in self.rows {
            match row.kind {
                RowKind::Title => score -= TITLE_ROW_COST,
                RowKind::Data if !fits(row) => score -= FAULTY_ROW_COST,
                _ => {}
            }
        }
        score
    }

    /// An error about the first row of data, or about the file if it has none.
    pub fn error(&self, problem: impl Into<String>) -> Error {
        Error::Input {
            path: self.layout.path().into(),
            line: self.data().next().map(|row| row.number),
            problem: problem.into(),
        }
    }

    /// The commonest number of cells in a row of data, or the header's if there is no data.
    pub fn width(&self) -> usize {
        commonest(self.data().map(Row::len))
            .or(self.layout.header().map(Row::len))
            .unwrap_or(0)
    }
}

/// How well a candidate suits the content that the caller expects.
#[derive(Clone, Debug)]
pub struct Fit<T> {
    /// Higher is better.
    pub score: u32,
    /// What the caller found, such as which column is which.
    pub columns: T,
}

pub(crate) fn data_rows(rows: &[Row]) -> impl Iterator<Item = &Row> + Clone {
    rows.iter().filter(|row| row.kind == RowKind::Data)
}

/// The most frequent value, and the largest of those on a tie.
pub fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0_usize) += 1;
    }
    counts
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(value, _)| value)
}
