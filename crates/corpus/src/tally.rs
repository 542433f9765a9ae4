//! Counts more distinct keys than memory holds, exactly: sorted runs on disk, then a merge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use rayon::slice::ParallelSliceMut;

/// This many runs are merged into one, which keeps open files under the system's limit.
const MAX_RUNS: usize = 100;

/// A count of keys.
pub struct Tally {
    keys: Vec<u64>,
    capacity: usize,
    folder: PathBuf,
    /// Nameless files of (key, count), by rising key.
    runs: Vec<File>,
}

impl Tally {
    /// Holds up to `capacity` keys, at 8 bytes each, and spills the rest into `folder`.
    pub fn new(capacity: usize, folder: &Path) -> Self {
        Self {
            keys: Vec::with_capacity(capacity),
            capacity,
            folder: folder.into(),
            runs: Vec::new(),
        }
    }

    /// Counts one key.
    #[inline]
    pub fn add(&mut self, key: u64) -> io::Result<()> {
        if self.keys.len() == self.capacity {
            self.spill()?;
        }
        self.keys.push(key);
        Ok(())
    }

    /// Gives `each` every distinct key with its count, by rising key.
    pub fn finish(mut self, mut each: impl FnMut(u64, u64)) -> io::Result<()> {
        let runs = std::mem::take(&mut self.runs);
        self.merge(runs, |key, count| {
            each(key, count);
            Ok(())
        })
    }

    fn spill(&mut self) -> io::Result<()> {
        let runs = if self.runs.len() == MAX_RUNS {
            std::mem::take(&mut self.runs)
        } else {
            Vec::new()
        };
        let mut out = BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(&self.folder)?);
        self.merge(runs, |key, count| {
            out.write_all(bytemuck::bytes_of(&[key, count]))
        })?;
        let mut run = out.into_inner()?;
        run.rewind()?;
        self.runs.push(run);
        Ok(())
    }

    /// Merges `runs` with the keys in memory, and clears those.
    fn merge(
        &mut self,
        runs: Vec<File>,
        mut each: impl FnMut(u64, u64) -> io::Result<()>,
    ) -> io::Result<()> {
        self.keys.par_sort_unstable();
        let mut held = self
            .keys
            .chunk_by(|a, b| a == b)
            .map(|equal| [equal[0], equal.len() as u64]);
        let mut readers: Vec<_> = runs
            .into_iter()
            .map(|run| BufReader::with_capacity(1 << 16, run))
            .collect();
        let sources = readers.len() + 1;
        let mut next = |source: usize| -> io::Result<_> {
            let entry = match readers.get_mut(source) {
                Some(reader) => read_entry(reader)?,
                None => held.next(),
            };
            Ok(entry.map(|[key, count]| Reverse((key, count, source))))
        };
        let mut heads: BinaryHeap<_> = (0..sources)
            .filter_map(|source| next(source).transpose())
            .collect::<io::Result<_>>()?;
        let mut total = 0;
        while let Some(Reverse((key, count, source))) = heads.pop() {
            heads.extend(next(source)?);
            total += count;
            if heads
                .peek()
                .is_none_or(|Reverse((other, ..))| *other != key)
            {
                each(key, std::mem::take(&mut total))?;
            }
        }
        self.keys.clear();
        Ok(())
    }
}

fn read_entry(reader: &mut BufReader<File>) -> io::Result<Option<[u64; 2]>> {
    if reader.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut entry = [0; 2];
    reader.read_exact(bytemuck::bytes_of_mut(&mut entry))?;
    Ok(Some(entry))
}
