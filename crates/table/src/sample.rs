//! The first lines of a file, kept so that they can be read in several ways.

use std::path::{Path, PathBuf};
use std::time::Duration;

use phrasemark_io::internal::{PAUSE, new_line};
use phrasemark_io::{Line, Lines, Result};

const MAX_LINES: usize = 1000;
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
struct KeptLine {
    text: String,
    number: u64,
    gap: usize,
}

/// The start of a file: at most 1,000 lines, and no line after the first MiB.
#[derive(Clone, Debug)]
pub struct Sample {
    path: PathBuf,
    lines: Vec<KeptLine>,
    bytes: usize,
    /// Whether the file is known to end with the sample.
    pub(crate) is_whole_file: bool,
}

impl Sample {
    /// An empty sample.
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            lines: Vec::new(),
            bytes: 0,
            is_whole_file: false,
        }
    }

    /// Reads lines until the sample is full, the file ends, or an interactive pipe pauses.
    pub fn read(lines: &mut Lines) -> Result<Self> {
        Self::read_up_to(lines, MAX_BYTES)
    }

    /// The same, with no line after the first `bytes`. Trying every layout on a sample can take a
    /// hundred times its size in memory.
    pub fn read_up_to(lines: &mut Lines, bytes: usize) -> Result<Self> {
        let mut sample = Self::new(lines.path());
        while !sample.is_full() && sample.bytes < bytes && !sample.is_whole_file {
            if sample.bytes > 0 && lines.is_idle(PAUSE)? {
                break;
            }
            match lines.read()? {
                Some(line) => sample.push(line),
                None => sample.is_whole_file = true,
            }
        }
        Ok(sample)
    }

    /// Keeps the file's next line.
    pub fn push(&mut self, line: Line) {
        self.bytes += line.text.len();
        self.lines.push(KeptLine {
            text: line.text.into(),
            number: line.number,
            gap: line.gap,
        });
    }

    /// Whether the sample has as much as it should hold.
    pub fn is_full(&self) -> bool {
        self.lines.len() >= MAX_LINES || self.bytes >= MAX_BYTES
    }

    /// The file's name in messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The lines, in order.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        (0..self.lines.len()).filter_map(|index| self.line(index))
    }

    pub(crate) fn line(&self, index: usize) -> Option<Line<'_>> {
        let kept = self.lines.get(index)?;
        let mut line = new_line(&kept.text, kept.number, &self.path);
        line.gap = kept.gap;
        Some(line)
    }
}

/// All the lines of a file: first those of its sample, and then the rest.
pub struct Replay<'a> {
    sample: Sample,
    /// How many of the sample's lines have been read.
    replayed: usize,
    rest: Lines<'a>,
}

impl<'a> Replay<'a> {
    /// `rest` is what is left of the file after `sample`.
    pub fn new(sample: Sample, rest: Lines<'a>) -> Self {
        Self {
            sample,
            replayed: 0,
            rest,
        }
    }

    /// The file's name in messages.
    pub fn path(&self) -> &Path {
        self.sample.path()
    }

    /// The next line, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Line<'_>>> {
        match self.sample.line(self.replayed) {
            Some(line) => {
                self.replayed += 1;
                Ok(Some(line))
            }
            None if self.sample.is_whole_file => Ok(None),
            None => self.rest.read(),
        }
    }

    /// Whether the next line would have to be waited for, on an interactive pipe.
    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        Ok(self.replayed == self.sample.lines.len() && self.rest.is_idle(limit)?)
    }
}
