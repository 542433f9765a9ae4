//! Counts more distinct keys than memory holds, exactly: sorted runs on disk, then a merge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use rayon::slice::ParallelSliceMut;

/// This many runs are merged into one, which keeps open files under the system's limit.
const MAX_RUNS: usize = 100;
const RUN_BUFFER_BYTES: usize = 1 << 16;

/// A key and its count, as a run stores them.
#[derive(
    Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable,
)]
#[repr(C)]
struct Entry {
    key: u64,
    count: u64,
}

/// The next entry of one of the runs that are being merged.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Head {
    entry: Entry,
    run: usize,
}

/// A count of keys.
pub struct Tally {
    keys: Vec<u64>,
    capacity: usize,
    folder: PathBuf,
    /// Unnamed files of entries, by rising key.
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
        self.merge(runs, |entry| {
            each(entry.key, entry.count);
            Ok(())
        })
    }

    /// Writes the keys in memory as a new run.
    fn spill(&mut self) -> io::Result<()> {
        let runs = if self.runs.len() == MAX_RUNS {
            std::mem::take(&mut self.runs)
        } else {
            Vec::new()
        };
        let file = tempfile::tempfile_in(&self.folder)?;
        let mut out = BufWriter::with_capacity(RUN_BUFFER_BYTES, file);
        self.merge(runs, |entry| out.write_all(bytemuck::bytes_of(&entry)))?;
        let mut run = out.into_inner()?;
        run.rewind()?;
        self.runs.push(run);
        Ok(())
    }

    /// Merges `runs` with the keys in memory, and clears those.
    fn merge(
        &mut self,
        runs: Vec<File>,
        mut each: impl FnMut(Entry) -> io::Result<()>,
    ) -> io::Result<()> {
        self.keys.par_sort_unstable();
        let mut in_memory = self.keys.chunk_by(|a, b| a == b).map(|equal| Entry {
            key: equal[0],
            count: equal.len() as u64,
        });
        let mut readers: Vec<_> = runs
            .into_iter()
            .map(|run| BufReader::with_capacity(RUN_BUFFER_BYTES, run))
            .collect();
        // The keys in memory are the last run.
        let run_count = readers.len() + 1;
        let mut advance = |run: usize, heads: &mut BinaryHeap<Reverse<Head>>| -> io::Result<()> {
            let next = match readers.get_mut(run) {
                Some(reader) => read_entry(reader)?,
                None => in_memory.next(),
            };
            if let Some(entry) = next {
                heads.push(Reverse(Head { entry, run }));
            }
            Ok(())
        };

        let mut heads = BinaryHeap::new();
        for run in 0..run_count {
            advance(run, &mut heads)?;
        }
        let mut count = 0;
        while let Some(Reverse(head)) = heads.pop() {
            advance(head.run, &mut heads)?;
            count += head.entry.count;
            let key = head.entry.key;
            let next_key = heads.peek().map(|Reverse(next)| next.entry.key);
            if next_key != Some(key) {
                each(Entry { key, count })?;
                count = 0;
            }
        }
        self.keys.clear();
        Ok(())
    }
}

fn read_entry(reader: &mut BufReader<File>) -> io::Result<Option<Entry>> {
    if reader.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut entry = Entry::default();
    reader.read_exact(bytemuck::bytes_of_mut(&mut entry))?;
    Ok(Some(entry))
}
