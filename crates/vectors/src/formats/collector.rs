//! Collects the rows that a reader finds. Memory grows with the rows, never by what a header
//! claims.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, excerpt};
use phrasemark_io::{Error, Result};
use phrasemark_runtime::internal::{Vocabulary, all_finite};

use super::block_buffer::BlockBuffer;
use crate::table::Vectors;

/// Published tables stay under 10,000 dimensions.
const MAX_DIM: u64 = 100_000;
/// The longest word, in bytes.
pub(super) const MAX_WORD: usize = 10_000;

/// The size of a table as its file states it.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub words: u64,
    pub dim: u64,
}

/// What to do about a malformed or missing row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnFault {
    Fail,
    /// Warn, and go on without it.
    Skip,
}

/// Fills `row` with little-endian numbers.
pub(super) fn read_row(reader: &mut impl Read, row: &mut [f32]) -> io::Result<()> {
    reader.read_exact(bytemuck::cast_slice_mut(row))
}

/// Builds a table row by row, and applies the checks that all formats share.
pub(crate) struct RowCollector {
    path: PathBuf,
    on_fault: OnFault,
    /// It is 0 until the reader sets it.
    dim: usize,
    /// The number of words in the header, if the format has one.
    promised: Option<u64>,
    /// The rows seen, whether kept or not.
    found: u64,
    skipped: u64,
    /// The first repeated word and its position, for a warning.
    first_repeat: Option<String>,
    vocabulary: Vocabulary,
    values: BlockBuffer,
}

impl RowCollector {
    pub fn new(path: &Path, on_fault: OnFault) -> Self {
        Self {
            path: path.into(),
            on_fault,
            dim: 0,
            promised: None,
            found: 0,
            skipped: 0,
            first_repeat: None,
            vocabulary: Vocabulary::default(),
            values: BlockBuffer::default(),
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The length of a row, or 0 if it has not been set.
    pub(super) fn dim(&self) -> usize {
        self.dim
    }

    /// The rows seen so far, whether kept or not.
    pub(super) fn found(&self) -> u64 {
        self.found
    }

    pub(super) fn set_dim(&mut self, dim: u64) -> Result<()> {
        if !(1..=MAX_DIM).contains(&dim) {
            let problem = format!(
                "{dim} dimensions are outside the limits of 1 to {MAX_DIM}; \
                 check that this is a vector file"
            );
            return Err(Error::at_line(&self.path, 1, problem));
        }
        self.dim = dim as usize;
        Ok(())
    }

    /// Sets the dimension, and the number of rows that the file must turn out to have.
    pub(super) fn set_header(&mut self, header: Header) -> Result<()> {
        self.promised = Some(header.words);
        self.set_dim(header.dim)
    }

    /// Keeps a row, unless its word came before. `line` is its line, in a format that has lines.
    pub(super) fn add(&mut self, word: &str, values: &[f32], line: Option<u64>) -> Result<()> {
        let number = self.found + 1;
        if !all_finite(values) {
            let problem =
                format!("row {number} is not finite; train or download the vectors again");
            return self.reject(Error::in_file(&self.path, problem));
        }
        self.found += 1;
        if self.vocabulary.insert(word) {
            self.values
                .extend(values)
                .context("hold it in memory", &self.path)?;
        } else if self.first_repeat.is_none() {
            self.first_repeat = Some(match line {
                Some(line) => format!("{} at line {line}", excerpt(word)),
                None => format!("{} at row {number}", excerpt(word)),
            });
        }
        Ok(())
    }

    /// Fails with a row's fault, or skips the row if that was asked for.
    pub(super) fn reject(&mut self, fault: Error) -> Result<()> {
        if self.on_fault == OnFault::Fail {
            return Err(fault);
        }
        if self.skipped == 0 {
            log::warn!("{fault}");
        }
        self.found += 1;
        self.skipped += 1;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Vectors> {
        self.check_count()?;
        if self.vocabulary.is_empty() {
            let problem = "holds no vectors; check that this is the right file";
            return Err(Error::in_file(&self.path, problem));
        }
        self.warn_of_rows_left_out();
        let values = self
            .values
            .into_vec()
            .context("hold it in memory", &self.path)?;
        if values.iter().all(|value| *value == 0.0) {
            log::warn!(
                "{}: every value is zero; train or export the vectors again",
                self.path.display()
            );
        }
        Vectors::from_vocabulary(self.vocabulary, self.dim, values)
    }

    /// Checks the number of rows against the header's.
    fn check_count(&self) -> Result<()> {
        let Some(promised) = self.promised else {
            return Ok(());
        };
        let found = self.found;
        // GloVe's own header leaves out the `<unk>` that it adds at the end.
        let last_row = self.vocabulary.len().checked_sub(1);
        let ends_with_unk = last_row.is_some_and(|row| self.vocabulary.word(row) == "<unk>");
        if promised == found || (ends_with_unk && promised == found - 1) {
            return Ok(());
        }
        let problem = format!("the header promises {promised} words but the file holds {found}");
        if self.on_fault == OnFault::Fail {
            let remedy =
                "copy or download it again, or keep what is there with `vectors convert --lenient`";
            return Err(Error::in_file(&self.path, format!("{problem}; {remedy}")));
        }
        log::warn!("{}: {problem}", self.path.display());
        Ok(())
    }

    fn warn_of_rows_left_out(&self) {
        let path = self.path.display();
        if self.skipped > 0 {
            log::warn!("{path}: left out {} faulty rows", self.skipped);
        }
        if let Some(first) = &self.first_repeat {
            let repeats = self.found - self.skipped - self.vocabulary.len() as u64;
            log::warn!(
                "{path}: {repeats} repeated words keep their first vector, starting with {first}"
            );
        }
    }
}
