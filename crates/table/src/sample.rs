//! The first lines of a file, kept so that they can be read in several ways.

use std::path::{Path, PathBuf};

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
    /// An empty sample, for a caller that cannot wait for a full one, as on an open pipe.
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), lines: Vec::new(), bytes: 0, is_whole_file: false }
    }

    /// Reads lines until the sample is full or the file ends.
    pub fn read(lines: &mut Lines) -> Result<Self> {
        let mut sample = Self::new(lines.path());
        while !sample.is_full() && !sample.is_whole_file {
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
        self.lines.push(KeptLine { text: line.text.into(), number: line.number, gap: line.gap });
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
        let mut line = Line::new(&kept.text, kept.number, &self.path);
        line.gap = kept.gap;
        Some(line)
    }
}
