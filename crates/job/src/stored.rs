//! The container of taggers and checkpoints.
//!
//! Little-endian: `PHRASEMARK\0`, a letter for the kind, the version as a `u32`, any number of parts
//! that each start with their length in bytes as a `u64`, and the BLAKE3 digest of all of that.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use phrasemark_io::{AtomicFile, Context, Error, Input, Reader, Result};

const MAGIC: &[u8] = b"PHRASEMARK\0";

/// What a stored file holds.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    /// Its mark in the file.
    pub letter: u8,
    /// The format that is written, and the newest that is read.
    pub version: u32,
    /// What messages call it.
    pub name: &'static str,
    /// How to get a whole one.
    pub remedy: &'static str,
}

/// Writes the parts of a stored file.
pub struct StoredWriter<'a> {
    file: &'a mut AtomicFile,
    digest: blake3::Hasher,
}

impl<'a> StoredWriter<'a> {
    /// Starts the file.
    pub fn new(file: &'a mut AtomicFile, kind: FileKind) -> Result<Self> {
        let mut writer = Self {
            file,
            digest: blake3::Hasher::new(),
        };
        writer
            .put(&[MAGIC, &[kind.letter], &kind.version.to_le_bytes()].concat())
            .map(|()| writer)
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        // In pieces, so that each is still in the cache when it is copied.
        bytes.chunks(1 << 18).try_for_each(|piece| {
            self.digest.update(piece);
            self.file
                .write_all(piece)
                .context("write it", self.file.path())
        })
    }

    fn part(&mut self, bytes: &[u8]) -> Result<()> {
        self.put(&(bytes.len() as u64).to_le_bytes())?;
        self.put(bytes)
    }

    /// Adds a part of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        self.part(&serde_json::to_vec(value).map_err(|error| Error::Internal(error.to_string()))?)
    }

    /// Adds a part of numbers.
    pub fn floats(&mut self, values: &[f32]) -> Result<()> {
        self.part(bytemuck::cast_slice(values))
    }

    /// Ends the file, which the caller then commits.
    pub fn finish(self) -> Result<()> {
        self.file
            .write_all(self.digest.finalize().as_bytes())
            .context("write it", self.file.path())
    }
}

/// Reads the parts of a stored file, in the order in which they were written.
pub struct StoredReader<'a> {
    path: PathBuf,
    kind: FileKind,
    stream: Reader<'a>,
    digest: blake3::Hasher,
}

impl<'a> StoredReader<'a> {
    /// Refuses a file of another kind, or of a newer format.
    pub fn new(input: Input<'a>, kind: FileKind) -> Result<Self> {
        let input = input.into_single()?;
        let (
            path,
            FileKind {
                letter,
                version,
                name,
                remedy,
            },
        ) = (input.path().to_owned(), kind);
        if !input.head().starts_with(&[MAGIC, &[letter]].concat()) {
            return Err(Error::in_file(path, format!("is not a {name}; {remedy}")));
        }
        let mut reader = Self {
            path,
            kind,
            stream: input.into_reader(),
            digest: blake3::Hasher::new(),
        };
        match reader
            .take::<16>()
            .map(|[.., a, b, c, d]| u32::from_le_bytes([a, b, c, d]))?
        {
            found if found > version => {
                let problem = format!(
                    "has format {found}, and this release reads {version}; upgrade phrasemark"
                );
                Err(Error::in_file(reader.path, problem))
            }
            _ => Ok(reader),
        }
    }

    /// The name that messages use.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The error for parts that do not fit together.
    pub fn damaged(&self) -> Error {
        Error::in_file(
            &self.path,
            format!(
                "is a truncated or damaged {}; {}",
                self.kind.name, self.kind.remedy
            ),
        )
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        match self.stream.read_exact(bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(self.damaged()),
            outcome => outcome
                .context("read it", &self.path)
                .map(|()| _ = self.digest.update(bytes)),
        }
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    /// Pages are touched only as bytes arrive, so a false length costs no memory.
    fn part<T: bytemuck::Pod>(&mut self) -> Result<Vec<T>> {
        let (length, mut values) = (u64::from_le_bytes(self.take()?) as usize, Vec::new());
        let count = length / size_of::<T>();
        if length % size_of::<T>() != 0 || values.try_reserve_exact(count).is_err() {
            return Err(self.damaged());
        }
        while values.len() < count {
            let start = values.len();
            values.resize(count.min(start + (1 << 16)), T::zeroed());
            self.fill(bytemuck::cast_slice_mut(&mut values[start..]))?;
        }
        Ok(values)
    }

    /// The next part, as JSON.
    pub fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        serde_json::from_slice(&self.part()?).map_err(|_| self.damaged())
    }

    /// The next part, as numbers.
    pub fn floats(&mut self) -> Result<Vec<f32>> {
        self.part()
    }

    /// The next part, which must be just as long as `values`.
    pub fn floats_into(&mut self, values: &mut [f32]) -> Result<()> {
        if u64::from_le_bytes(self.take()?) != size_of_val(values) as u64 {
            return Err(self.damaged());
        }
        values
            .chunks_mut(1 << 16)
            .try_for_each(|piece| self.fill(bytemuck::cast_slice_mut(piece)))
    }

    /// Passes over every part, and then checks the digest.
    pub(crate) fn verify(mut self) -> Result<()> {
        // The digest is the last 32 bytes, so that many are always held back.
        let mut held = Vec::new();
        while self
            .stream
            .by_ref()
            .take(1 << 18)
            .read_to_end(&mut held)
            .context("read it", &self.path)?
            > 0
        {
            self.digest
                .update(held.drain(..held.len().saturating_sub(32)).as_slice());
        }
        if self.digest.finalize() == held[..] {
            Ok(())
        } else {
            Err(self.damaged())
        }
    }

    /// Checks the digest. Nothing that was read can be trusted until then.
    pub fn finish(mut self) -> Result<()> {
        let whole = self.digest.finalize() == self.take::<32>()?;
        if whole
            && self
                .stream
                .fill_buf()
                .context("read it", &self.path)?
                .is_empty()
        {
            Ok(())
        } else {
            Err(self.damaged())
        }
    }
}
