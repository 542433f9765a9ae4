//! Reads and writes the container in which models are stored.
//!
//! It is little-endian: `PHRASEMARK\0`, a letter for the kind, the format as a `u32`, any number of
//! parts that each start with their length in bytes as a `u64`, and the BLAKE3 digest of all that.

use std::io::{self, Read};

use crate::error::Error;
use crate::floats::all_finite;

const MAGIC: &[u8] = b"PHRASEMARK\0";
/// The values read at once. They are hashed while they are still in the cache.
const CHUNK: usize = 1 << 16;

/// What a container holds.
#[derive(Clone, Copy, Debug)]
pub struct ContainerKind {
    /// The letter that follows the magic bytes.
    pub letter: u8,
    /// The format that is written, and the newest that is read.
    pub version: u32,
    /// What messages call it.
    pub name: &'static str,
}

/// Why a container could not be read from a stream.
#[derive(Debug)]
pub enum ReadError {
    /// The stream failed.
    Stream(io::Error),
    /// The stream's bytes are not a valid container.
    Content(Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof {
            Self::Content(Error::Damaged)
        } else {
            Self::Stream(error)
        }
    }
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        Self::Content(error)
    }
}

/// Reads the parts of a container, in the order in which they were written.
pub(crate) struct ContainerReader<'a> {
    stream: &'a mut dyn Read,
    /// The length of the stream, if it is known. No part can be longer.
    stream_length: Option<usize>,
    digest: blake3::Hasher,
    version: u32,
}

impl<'a> ContainerReader<'a> {
    /// Refuses a container of another kind, or of a newer format.
    pub fn new(
        stream: &'a mut dyn Read,
        stream_length: Option<usize>,
        kind: ContainerKind,
    ) -> Result<Self, ReadError> {
        let mut reader = Self {
            stream,
            stream_length,
            digest: blake3::Hasher::new(),
            version: 0,
        };
        let signature = reader.read_at_most(MAGIC.len() + 1)?;
        if signature.strip_prefix(MAGIC) != Some(&[kind.letter]) {
            let expected = kind.name;
            return Err(Error::WrongKind { expected }.into());
        }
        let found = u32::from_le_bytes(reader.read_array()?);
        let supported = kind.version;
        if found > supported {
            return Err(Error::NewerFormat { found, supported }.into());
        }
        reader.version = found;
        Ok(reader)
    }

    /// Calls `read` on a container that is in memory.
    pub fn read_bytes<T>(
        mut bytes: &[u8],
        kind: ContainerKind,
        read: impl FnOnce(ContainerReader) -> Result<T, ReadError>,
    ) -> Result<T, Error> {
        let length = bytes.len();
        let outcome = ContainerReader::new(&mut bytes, Some(length), kind).and_then(read);
        outcome.map_err(|error| match error {
            ReadError::Content(error) => error,
            ReadError::Stream(_) => Error::Damaged,
        })
    }

    /// The container's format.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads a part that is one `u32`.
    pub fn number(&mut self) -> Result<usize, ReadError> {
        match self.part::<u32>()?[..] {
            [number] => Ok(number as usize),
            _ => Err(Error::Damaged.into()),
        }
    }

    /// Reads a part of finite numbers.
    pub fn floats(&mut self) -> Result<Vec<f32>, ReadError> {
        let values = self.part()?;
        require(all_finite(&values))?;
        Ok(values)
    }

    /// Reads the next part.
    ///
    /// If the stream's length is unknown, the part's stated length is reserved as address space.
    /// Its pages are touched only as bytes arrive, so a false length costs no memory.
    pub fn part<T: bytemuck::Pod>(&mut self) -> Result<Vec<T>, ReadError> {
        let stated = u64::from_le_bytes(self.read_array()?);
        let length = usize::try_from(stated).map_err(|_| Error::Damaged)?;
        let is_too_long = self.stream_length.is_some_and(|limit| length > limit);
        if is_too_long || !length.is_multiple_of(size_of::<T>()) {
            return Err(Error::Damaged.into());
        }
        let count = length / size_of::<T>();
        let mut values = Vec::new();
        values
            .try_reserve_exact(count)
            .map_err(|_| Error::Damaged)?;
        while values.len() < count {
            let start = values.len();
            values.resize(count.min(start + CHUNK), T::zeroed());
            self.fill(bytemuck::cast_slice_mut(&mut values[start..]))?;
        }
        Ok(values)
    }

    /// Checks the digest, and that nothing follows it. No part can be trusted until then.
    pub fn finish(mut self) -> Result<(), ReadError> {
        let computed = self.digest.finalize();
        let rest = self.read_at_most(blake3::OUT_LEN + 1)?;
        if computed == rest[..] {
            Ok(())
        } else {
            Err(Error::Damaged.into())
        }
    }

    fn fill(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.stream.read_exact(bytes)?;
        self.digest.update(bytes);
        Ok(())
    }

    fn read_array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }

    fn read_at_most(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream.take(count as u64).read_to_end(&mut bytes)?;
        self.digest.update(&bytes);
        Ok(bytes)
    }
}

/// Refuses a container whose parts do not fit together.
pub(crate) fn require(condition: bool) -> Result<(), Error> {
    if condition {
        Ok(())
    } else {
        Err(Error::Damaged)
    }
}

/// Builds a container in memory.
pub(crate) struct ContainerWriter {
    bytes: Vec<u8>,
}

impl ContainerWriter {
    pub fn new(kind: ContainerKind) -> Self {
        let bytes = [MAGIC, &[kind.letter], &kind.version.to_le_bytes()].concat();
        Self { bytes }
    }

    pub fn part<T: bytemuck::Pod>(&mut self, values: &[T]) {
        let length = size_of_val(values) as u64;
        self.bytes.extend(length.to_le_bytes());
        self.bytes.extend_from_slice(bytemuck::cast_slice(values));
    }

    /// Writes a part that is one `u32`.
    pub fn number(&mut self, number: usize) {
        self.part(&[number as u32]);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let digest = blake3::hash(&self.bytes);
        self.bytes.extend(digest.as_bytes());
        self.bytes
    }
}

/// Something that is stored as a run of a container's parts.
pub(crate) trait Stored: Sized {
    fn write(&self, out: &mut ContainerWriter);

    /// The parts are not yet known to be whole, so it checks every size that it will rely on.
    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError>;
}

#[cfg(test)]
pub(crate) mod tests;
