//! Gathers rows as they come, and trusts no header with its memory.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use memmap2::MmapMut;
use phrasemark_io::{Context, Error, Result, excerpt};

use crate::Vectors;
use crate::table::Words;

/// Published tables stay under 10,000 dimensions.
const MAX_DIM: u64 = 100_000;
/// The longest word, in bytes.
pub(super) const MAX_WORD: usize = 10_000;
/// Values in a block of a [`Pile`].
const BLOCK: usize = 1 << 20;

/// A list of numbers that grows without moving. A `Vec` that doubles would take three times the room.
#[derive(Default)]
pub(super) struct Pile {
    blocks: Vec<MmapMut>,
    length: usize,
}

impl Pile {
    pub fn extend(&mut self, mut values: &[f32]) -> io::Result<()> {
        while !values.is_empty() {
            let (block, used) = (self.length / BLOCK, self.length % BLOCK);
            if block == self.blocks.len() {
                self.blocks.push(MmapMut::map_anon(4 * BLOCK)?);
            }
            let (now, later) = values.split_at(values.len().min(BLOCK - used));
            bytemuck::cast_slice_mut(&mut self.blocks[block])[used..][..now.len()]
                .copy_from_slice(now);
            (values, self.length) = (later, self.length + now.len());
        }
        Ok(())
    }

    /// Each block goes back to the system as soon as it is copied.
    pub fn into_vec(self) -> io::Result<Vec<f32>> {
        let mut values = Vec::new();
        values.try_reserve_exact(self.length)?;
        for block in self.blocks {
            values.extend_from_slice(
                &bytemuck::cast_slice(&block)[..BLOCK.min(self.length - values.len())],
            );
        }
        Ok(values)
    }
}

pub(super) fn is_finite(values: &[f32]) -> bool {
    values
        .iter()
        .fold(true, |finite, value| finite & value.is_finite())
}

/// Fills `row` with little-endian numbers.
pub(super) fn read_row(reader: &mut impl Read, row: &mut [f32]) -> io::Result<()> {
    reader.read_exact(bytemuck::cast_slice_mut(row))
}

#[derive(Default)]
pub(super) struct Rows {
    pub path: PathBuf,
    pub dim: usize,
    pub promised: Option<u64>,
    /// Rows seen, kept or not.
    pub found: u64,
    lenient: bool,
    words: Words,
    values: Pile,
    first_repeat: Option<String>,
    skipped: u64,
}

impl Rows {
    pub fn new(path: &Path, lenient: bool) -> Self {
        Self {
            path: path.into(),
            lenient,
            ..Self::default()
        }
    }

    pub fn start(&mut self, promised: Option<u64>, dim: u64) -> Result<()> {
        if !(1..=MAX_DIM).contains(&dim) {
            let problem = format!(
                "{dim} dimensions are outside the limits of 1 to {MAX_DIM}; check that this is a vector file"
            );
            return Err(Error::at_line(&self.path, 1, problem));
        }
        (self.promised, self.dim) = (promised, dim as usize);
        Ok(())
    }

    /// Keeps a row, unless its word came before. `line` is its line, in a format that has lines.
    pub fn add(&mut self, word: &str, values: &[f32], line: Option<u64>) -> Result<()> {
        let number = self.found + 1;
        if !is_finite(values) {
            return self.skip(Error::in_file(
                &self.path,
                format!("row {number} is not finite; train or download the vectors again"),
            ));
        }
        self.found += 1;
        if self.words.insert(word.into()) {
            return self
                .values
                .extend(values)
                .context("hold it in memory", &self.path);
        }
        let place = || line.map_or(format!("row {number}"), |line| format!("line {line}"));
        self.first_repeat
            .get_or_insert_with(|| format!("{} at {}", excerpt(word), place()));
        Ok(())
    }

    /// Leaves out a faulty row if that was asked for, and otherwise fails with its fault.
    pub fn skip(&mut self, fault: Error) -> Result<()> {
        if !self.lenient {
            return Err(fault);
        } else if self.skipped == 0 {
            log::warn!("{fault}");
        }
        (self.found, self.skipped) = (self.found + 1, self.skipped + 1);
        Ok(())
    }

    pub fn finish(self) -> Result<Vectors> {
        let (path, found) = (&self.path, self.found);
        // GloVe's own header leaves out the `<unk>` that it adds at the end.
        let uncounted = u64::from(self.words.last().is_some_and(|word| &**word == "<unk>"));
        if let Some(promised) = self
            .promised
            .filter(|promised| *promised != found && *promised != found - uncounted)
        {
            let problem =
                format!("the header promises {promised} words but the file holds {found}");
            if !self.lenient {
                let remedy = "copy or download it again, or keep what is there with `vectors convert --lenient`";
                return Err(Error::in_file(path, format!("{problem}; {remedy}")));
            }
            log::warn!("{}: {problem}", path.display());
        }
        if self.words.is_empty() {
            return Err(Error::in_file(
                path,
                "holds no vectors; check that this is the right file",
            ));
        }
        if self.skipped > 0 {
            log::warn!("{}: left out {} faulty rows", path.display(), self.skipped);
        }
        if let Some(first) = self.first_repeat {
            let repeats = found - self.skipped - self.words.len() as u64;
            log::warn!(
                "{}: {repeats} repeated words keep their first vector, starting with {first}",
                path.display()
            );
        }
        let values = self.values.into_vec().context("hold it in memory", path)?;
        if values.iter().all(|value| *value == 0.0) {
            log::warn!(
                "{}: every value is zero; train or export the vectors again",
                path.display()
            );
        }
        Ok(Vectors::assemble(self.words, self.dim, values))
    }
}
