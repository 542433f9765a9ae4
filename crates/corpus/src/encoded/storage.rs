//! The bytes of an encoded corpus, in a file or in memory.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use phrasemark_io::Result;
use phrasemark_io::internal::Context;

/// Where temporary data is kept.
#[derive(Clone, Debug)]
pub(crate) enum Scratch {
    /// In unnamed files in this folder.
    Folder(PathBuf),
    Memory,
}

impl Scratch {
    /// Creates empty storage, which is freed when it is dropped.
    pub fn create(&self) -> Result<Storage> {
        match self {
            Self::Folder(folder) => {
                let file = tempfile::tempfile_in(folder).context("write in it", folder)?;
                Ok(Storage::from_file(file))
            }
            Self::Memory => Ok(Storage::Memory(Vec::new())),
        }
    }

    /// The name that messages use.
    pub fn name(&self) -> &Path {
        match self {
            Self::Folder(folder) => folder,
            Self::Memory => Path::new("memory"),
        }
    }
}

/// Bytes that are written once, in order, and then read at any offset by any number of threads.
pub(crate) enum Storage {
    File(RwLock<File>),
    Memory(Vec<u8>),
}

impl Storage {
    pub fn from_file(file: File) -> Self {
        Self::File(RwLock::new(file))
    }

    pub fn size(&self) -> io::Result<u64> {
        match self {
            Self::File(lock) => {
                let file = lock.read().unwrap_or_else(PoisonError::into_inner);
                Ok(file.metadata()?.len())
            }
            Self::Memory(bytes) => Ok(bytes.len() as u64),
        }
    }

    /// Fills `buffer` with the bytes from `offset` on.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        match self {
            Self::File(lock) => read_file_at(lock, offset, buffer),
            Self::Memory(bytes) => {
                let mut rest = bytes.get(offset as usize..).unwrap_or_default();
                io::Read::read_exact(&mut rest, buffer)
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::File(lock) => lock.get_mut().unwrap_or_else(PoisonError::into_inner),
            Self::Memory(bytes) => bytes,
        }
    }
}

impl Write for Storage {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Reads without seeking, because a shared file position is a bottleneck from about 30 threads up.
#[cfg(unix)]
fn read_file_at(lock: &RwLock<File>, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    use std::os::unix::fs::FileExt;

    let file = lock.read().unwrap_or_else(PoisonError::into_inner);
    file.read_exact_at(buffer, offset)
}

#[cfg(not(unix))]
fn read_file_at(lock: &RwLock<File>, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    use std::io::{Read, Seek, SeekFrom};

    let mut file = lock.write().unwrap_or_else(PoisonError::into_inner);
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}
