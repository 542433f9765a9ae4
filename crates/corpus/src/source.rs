//! Where a corpus is read from.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use phrasemark_io::internal::list_folder;

use crate::format::Format;
use crate::sentences::Sentences;

/// Folders and archives are followed this deep, which also ends loops of links.
pub(crate) const MAX_DEPTH: usize = 32;

/// Where a corpus, or a part of one, is read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A file, a folder, or a tar or zip archive; `-` is standard input.
    Path(PathBuf),
    /// Bytes in memory, under a name for messages.
    Bytes(String, Arc<[u8]>),
    /// A path whose documents have a known format, which holds unless
    /// [`ReadOptions::format`](crate::ReadOptions::format) names another.
    Formatted(PathBuf, Format),
    /// Tokenised sentences in memory. They have no markup, so no format or text field applies.
    Sentences(Arc<Sentences>),
}

impl Source {
    /// Text or an archive held in memory.
    pub fn bytes(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self::Bytes(name.into(), bytes.as_ref().into())
    }

    /// The name that messages use.
    pub fn name(&self) -> &Path {
        match self {
            Self::Path(path) | Self::Formatted(path, _) => path,
            Self::Bytes(name, _) => Path::new(name),
            Self::Sentences(sentences) => sentences.name(),
        }
    }

    /// The name that messages use for a whole corpus.
    pub(crate) fn name_of(sources: &[Self]) -> &Path {
        sources.first().map_or(Path::new("the corpus"), Self::name)
    }

    /// The size in bytes, if it is known.
    pub(crate) fn size(&self) -> Option<u64> {
        let size = match self {
            Self::Path(path) | Self::Formatted(path, _) => size_on_disk(path, 0)?,
            Self::Bytes(_, bytes) => bytes.len() as u64,
            Self::Sentences(sentences) => sentences.size(),
        };
        // Some special files have content and yet report a size of 0.
        (size > 0).then_some(size)
    }
}

impl From<Sentences> for Source {
    fn from(sentences: Sentences) -> Self {
        Self::Sentences(Arc::new(sentences))
    }
}

fn size_on_disk(path: &Path, depth: usize) -> Option<u64> {
    let metadata = fs::metadata(path).ok()?;
    if !metadata.is_dir() || depth >= MAX_DEPTH {
        return metadata.is_file().then_some(metadata.len());
    }
    let mut total = 0;
    for entry in list_folder(path).ok()? {
        total += size_on_disk(&entry, depth + 1)?;
    }
    Some(total)
}
