//! The container of taggers and checkpoints.
//!
//! Little-endian: `PHRASEMARK\0`, a letter for the kind, the version as a `u32`, any number of
//! parts that each start with their length in bytes as a `u64`, and the BLAKE3 digest of all of
//! that.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, into_single_file};
use phrasemark_io::{AtomicFile, Error, Input, Reader, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAGIC: &[u8] = b"PHRASEMARK\0";
/// The magic, the kind's letter and the version.
pub(crate) const HEADER_BYTES: usize = MAGIC.len() + 1 + size_of::<u32>();
/// Data is hashed and copied in pieces of this size, so that each is still in the cache for the
/// second pass.
const PIECE_BYTES: usize = 1 << 18;

/// What a stored file holds.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    /// Its mark in the file.
    pub letter: u8,
    /// The format that is written, and the newest that is read.
    pub version: u32,
    /// What messages call it.
    pub name: &'static str,
    /// What messages advise when the file cannot be read.
    pub remedy: &'static str,
}

/// Writes the parts of a stored file.
pub struct StoredWriter<'a> {
    file: &'a mut dyn Write,
    /// The name that messages use.
    path: PathBuf,
    digest: blake3::Hasher,
}

impl<'a> StoredWriter<'a> {
    /// Starts the file.
    pub fn new(file: &'a mut AtomicFile, kind: FileKind) -> Result<Self> {
        let path = file.path().to_owned();
        Self::to(file, &path, kind)
    }

    /// Starts writing to any stream, which messages call `path`.
    pub fn to(file: &'a mut dyn Write, path: &Path, kind: FileKind) -> Result<Self> {
        let mut writer = Self {
            file,
            path: path.into(),
            digest: blake3::Hasher::new(),
        };
        writer.put(MAGIC)?;
        writer.put(&[kind.letter])?;
        writer.put(&kind.version.to_le_bytes())?;
        Ok(writer)
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        for piece in bytes.chunks(PIECE_BYTES) {
            self.digest.update(piece);
            self.file.write_all(piece).context("write it", &self.path)?;
        }
        Ok(())
    }

    fn part(&mut self, bytes: &[u8]) -> Result<()> {
        self.put(&(bytes.len() as u64).to_le_bytes())?;
        self.put(bytes)
    }

    /// Adds a part of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        let bytes =
            serde_json::to_vec(value).map_err(|error| Error::Internal(error.to_string()))?;
        self.part(&bytes)
    }

    /// Adds a part of numbers.
    pub fn floats(&mut self, values: &[f32]) -> Result<()> {
        self.part(bytemuck::cast_slice(values))
    }

    /// Ends the file, which the caller then commits.
    pub fn finish(self) -> Result<()> {
        self.file
            .write_all(self.digest.finalize().as_bytes())
            .context("write it", &self.path)
    }
}

/// Reads the parts of a stored file, in the order in which they were written.
pub struct StoredReader<'a> {
    path: PathBuf,
    kind: FileKind,
    version: u32,
    stream: Reader<'a>,
    digest: blake3::Hasher,
}

impl<'a> StoredReader<'a> {
    /// Refuses a file of another kind, or of a newer format.
    pub fn new(input: Input<'a>, kind: FileKind) -> Result<Self> {
        let input = into_single_file(input)?;
        let path = input.path().to_owned();
        let letter = input.head().strip_prefix(MAGIC).and_then(<[u8]>::first);
        if letter != Some(&kind.letter) {
            let problem = format!("is not a {}; {}", kind.name, kind.remedy);
            return Err(Error::in_file(path, problem));
        }
        let mut reader = Self {
            path,
            kind,
            version: 0,
            stream: input.into_reader(),
            digest: blake3::Hasher::new(),
        };
        reader.take::<{ MAGIC.len() + 1 }>()?;
        let version = u32::from_le_bytes(reader.take()?);
        if version > kind.version {
            let problem = format!(
                "has format {version}, and this release reads {}; upgrade phrasemark",
                kind.version
            );
            return Err(Error::in_file(reader.path, problem));
        }
        reader.version = version;
        Ok(reader)
    }

    /// The name that messages use.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The error for a file that is cut short, or whose parts are inconsistent.
    pub fn damaged(&self) -> Error {
        let FileKind { name, remedy, .. } = self.kind;
        Error::in_file(
            &self.path,
            format!("is a truncated or damaged {name}; {remedy}"),
        )
    }

    /// Fills `bytes` from the file, and adds them to the digest.
    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        match self.stream.read_exact(bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                return Err(self.damaged());
            }
            outcome => outcome.context("read it", &self.path)?,
        }
        self.digest.update(bytes);
        Ok(())
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }

    /// Reads the next part. Pages are touched only as bytes arrive, so a false length costs no
    /// memory.
    fn part<T: bytemuck::Pod>(&mut self) -> Result<Vec<T>> {
        let length = u64::from_le_bytes(self.take()?) as usize;
        let count = length / size_of::<T>();
        let mut values = Vec::new();
        if !length.is_multiple_of(size_of::<T>()) || values.try_reserve_exact(count).is_err() {
            return Err(self.damaged());
        }
        while values.len() < count {
            let start = values.len();
            let end = count.min(start + PIECE_BYTES / size_of::<T>());
            values.resize(end, T::zeroed());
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
        let length = u64::from_le_bytes(self.take()?);
        if length != size_of_val(values) as u64 {
            return Err(self.damaged());
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(values);
        for piece in bytes.chunks_mut(PIECE_BYTES) {
            self.fill(piece)?;
        }
        Ok(())
    }

    /// Skips every part, and then checks the digest.
    pub(crate) fn verify(mut self) -> Result<()> {
        // The digest ends the file, so that many bytes are always held back.
        let mut held = Vec::new();
        loop {
            let mut piece = self.stream.by_ref().take(PIECE_BYTES as u64);
            if piece
                .read_to_end(&mut held)
                .context("read it", &self.path)?
                == 0
            {
                break;
            }
            let content_bytes = held.len().saturating_sub(blake3::OUT_LEN);
            self.digest.update(&held[..content_bytes]);
            held.drain(..content_bytes);
        }
        if self.digest.finalize() != held[..] {
            return Err(self.damaged());
        }
        Ok(())
    }

    /// Checks the digest. Nothing that was read can be trusted until then.
    pub fn finish(mut self) -> Result<()> {
        let computed = self.digest.finalize();
        let stored = self.take::<{ blake3::OUT_LEN }>()?;
        if computed != stored {
            return Err(self.damaged());
        }
        let rest = self.stream.fill_buf().context("read it", &self.path)?;
        if !rest.is_empty() {
            return Err(self.damaged());
        }
        Ok(())
    }
}
