//! The stored format of an encoded corpus.
//!
//! Format 2 is little-endian. It holds [`MAGIC`], the version as a `u32`, a `u32` [`Token`] for
//! each token, a JSON [`Index`], the index's offset as a `u64`, and the BLAKE3 digest of all of
//! that. Format 1 has no digest.

use std::io::{self, Write};
use std::path::Path;

use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Result};

use super::storage::Storage;
use super::token::Token;
use crate::spelling::Spelling;
use crate::stats::Stats;

pub(super) const MAGIC: &[u8; 12] = b"PHRASEMARK\0C";
const VERSION: u32 = 2;
const HEADER_BYTES: u64 = 16;
/// The size of the index's offset.
const OFFSET_BYTES: u64 = 8;
/// How much is read at a time to check the digest.
const DIGEST_BUFFER_BYTES: usize = 1 << 16;

/// All that a corpus stores besides its tokens.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Index {
    pub spelling: Spelling,
    /// Whether a lexicon's phrases have been made single tokens.
    pub rewritten: bool,
    pub stats: Stats,
    /// The token at which each chunk ends. Chunks hold whole paragraphs.
    pub chunk_ends: Vec<u64>,
    /// Every word, by falling count and then by its bytes.
    pub words: Vec<String>,
    pub counts: Vec<u64>,
}

impl Index {
    /// Whether the index agrees with itself, and with the number of tokens stored.
    fn is_consistent(&self, tokens: u64) -> bool {
        let total_count = self
            .counts
            .iter()
            .try_fold(0_u64, |sum, count| sum.checked_add(*count));
        self.chunk_ends.is_sorted()
            && self.chunk_ends.last() == Some(&tokens)
            && self.words.len() == self.counts.len()
            && self.counts.iter().rev().is_sorted()
            && total_count == Some(tokens)
    }
}

/// Writes the parts of a file in order.
pub(crate) struct CorpusWriter<'a> {
    out: &'a mut dyn Write,
    digest: blake3::Hasher,
}

impl<'a> CorpusWriter<'a> {
    pub fn start(out: &'a mut dyn Write) -> io::Result<Self> {
        let mut writer = Self {
            out,
            digest: blake3::Hasher::new(),
        };
        writer.write(MAGIC)?;
        writer.write(&VERSION.to_le_bytes())?;
        Ok(writer)
    }

    pub fn write_tokens(&mut self, tokens: &[Token]) -> io::Result<()> {
        self.write(bytemuck::cast_slice(tokens))
    }

    pub fn finish(mut self, index: &Index) -> io::Result<()> {
        let index_offset = self.digest.count();
        self.write(&serde_json::to_vec(index)?)?;
        self.write(&index_offset.to_le_bytes())?;
        self.out.write_all(self.digest.finalize().as_bytes())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.digest.update(bytes);
        self.out.write_all(bytes)
    }
}

/// The byte offset of the token at `position`.
pub(super) fn token_offset(position: u64) -> u64 {
    HEADER_BYTES + Token::BYTES * position
}

/// Checks a stored corpus and reads its index. Errors name `path`.
pub(super) fn read_index(storage: &Storage, path: &Path) -> Result<Index> {
    let size = storage.size().context("read it", path)?;
    let content_size = match read_version(storage, path)? {
        1 => size,
        _ => verify_digest(storage, size, path)?,
    };

    let index_end = content_size - OFFSET_BYTES;
    let mut offset = [0; OFFSET_BYTES as usize];
    storage
        .read_at(index_end, &mut offset)
        .context("read it", path)?;
    let index_start = u64::from_le_bytes(offset);
    if !(HEADER_BYTES..index_end).contains(&index_start) {
        return Err(damaged(path));
    }

    let mut json = vec![0; (index_end - index_start) as usize];
    storage
        .read_at(index_start, &mut json)
        .context("read it", path)?;
    let index: Index = serde_json::from_slice(&json).map_err(|_| damaged(path))?;
    let tokens = (index_start - HEADER_BYTES) / Token::BYTES;
    if tokens == 0 || !index.is_consistent(tokens) {
        return Err(damaged(path));
    }
    Ok(index)
}

fn read_version(storage: &Storage, path: &Path) -> Result<u32> {
    let mut header = [0; HEADER_BYTES as usize];
    if storage.read_at(0, &mut header).is_err() || !header.starts_with(MAGIC) {
        return Err(Error::in_file(
            path,
            "is not an encoded corpus; make one with `phrasemark corpus encode`",
        ));
    }
    let version: u32 = bytemuck::pod_read_unaligned(&header[MAGIC.len()..]);
    if version > VERSION {
        let problem =
            format!("has format {version}, and this release reads {VERSION}; upgrade phrasemark");
        return Err(Error::in_file(path, problem));
    }
    Ok(version)
}

/// Checks the digest at a file's end, and returns the size of what comes before it.
fn verify_digest(storage: &Storage, size: u64, path: &Path) -> Result<u64> {
    let content_size = size.saturating_sub(blake3::OUT_LEN as u64);
    if content_size <= HEADER_BYTES {
        return Err(damaged(path));
    }
    let mut stored = [0; blake3::OUT_LEN];
    storage
        .read_at(content_size, &mut stored)
        .context("read it", path)?;
    if digest_of_prefix(storage, content_size).context("read it", path)? != stored {
        return Err(damaged(path));
    }
    Ok(content_size)
}

fn digest_of_prefix(storage: &Storage, size: u64) -> io::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    let mut buffer = vec![0; DIGEST_BUFFER_BYTES];
    for offset in (0..size).step_by(DIGEST_BUFFER_BYTES) {
        let length = (size - offset).min(DIGEST_BUFFER_BYTES as u64) as usize;
        storage.read_at(offset, &mut buffer[..length])?;
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize())
}

pub(super) fn damaged(path: &Path) -> Error {
    Error::in_file(
        path,
        "is a truncated or damaged encoded corpus; encode the text again",
    )
}
