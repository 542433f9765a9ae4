//! A matrix on the disk, whose rows are read in any order. Only the finished table is ever in
//! memory.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

use phrasemark_io::Result;
use phrasemark_io::internal::Context;

use super::part;
use crate::formats::matrix::MatrixLayout;

pub(super) struct MatrixFile {
    path: PathBuf,
    file: File,
    layout: MatrixLayout,
    scratch: Vec<u8>,
}

impl MatrixFile {
    /// Checks that the file is long enough for the whole matrix.
    pub fn open(path: &Path, layout: MatrixLayout) -> Result<Self> {
        let file = part::open(path)?;
        let length = file.metadata().context("read it", path)?.len();
        let end = layout
            .rows
            .saturating_mul(layout.dim)
            .saturating_mul(layout.precision.size() as u64)
            .saturating_add(layout.start);
        if end > length {
            return Err(part::damaged(path, "it is shorter than its header says"));
        }
        Ok(Self {
            path: path.into(),
            file,
            layout,
            scratch: Vec::new(),
        })
    }

    pub fn rows(&self) -> u64 {
        self.layout.rows
    }

    pub fn dim(&self) -> u64 {
        self.layout.dim
    }

    /// Fills `values`, whose length is [`dim`](Self::dim). `row` must be under [`rows`](Self::rows).
    pub fn read_row(&mut self, row: u64, values: &mut [f32]) -> Result<()> {
        let precision = self.layout.precision;
        let offset = self.layout.start + row * self.layout.dim * precision.size() as u64;
        self.file
            .seek(SeekFrom::Start(offset))
            .context("read it", &self.path)?;
        precision
            .read_row(&mut self.file, values, &mut self.scratch)
            .context("read it", &self.path)
    }
}
