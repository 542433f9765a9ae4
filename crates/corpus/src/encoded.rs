//! The encoded corpus: word ids on disk, read a chunk at a time.
//!
//! Format 2, little-endian: [`MAGIC`], the version as a `u32`, a `u32` [`Token`] for each token, a
//! JSON [`Index`], the index's offset as a `u64`, and the BLAKE3 digest of all of that. Format 1 has no digest.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use phrasemark_io::{Context, Error, Result};
use rayon::prelude::*;

use crate::{Spelling, Stats};

const MAGIC: &[u8; 12] = b"PHRASEMARK\0C";
const VERSION: u32 = 2;
const HEADER: u64 = 16;

/// A word's rank in its corpus: 0 is the most frequent, so a minimum count keeps a prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordId(pub u32);

impl WordId {
    /// The id as an index into a table of words.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A word id in the low 30 bits, with a flag for each kind of boundary above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Token(u32);

impl Token {
    const STARTS_PARAGRAPH: u32 = 1 << 31;
    const JOINED: u32 = 1 << 30;
    pub(crate) const MAX_WORDS: usize = 1 << 30;

    pub(crate) fn new(word: WordId, starts_paragraph: bool) -> Self {
        Self(
            word.0
                | if starts_paragraph {
                    Self::STARTS_PARAGRAPH
                } else {
                    0
                },
        )
    }

    /// Which word this is.
    pub fn word(self) -> WordId {
        WordId(self.0 & (Self::JOINED - 1))
    }

    /// Whether a new paragraph starts here.
    pub fn starts_paragraph(self) -> bool {
        self.0 & Self::STARTS_PARAGRAPH != 0
    }

    /// Whether this token is in one phrase with the token before it.
    pub fn joined(self) -> bool {
        self.0 & Self::JOINED != 0
    }

    /// The same token, in or out of a phrase with the one before it.
    pub fn with_joined(self, joined: bool) -> Self {
        Self(self.0 & !Self::JOINED | if joined { Self::JOINED } else { 0 })
    }

    pub(crate) fn with_word(self, word: WordId) -> Self {
        Self(self.0 & (Self::STARTS_PARAGRAPH | Self::JOINED) | word.0)
    }
}

const _: () = assert!(
    cfg!(target_endian = "little"),
    "stored formats are read and written as little-endian memory"
);

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Index {
    pub spelling: Spelling,
    pub rewritten: bool,
    pub stats: Stats,
    /// The token at which each chunk ends. Chunks hold whole paragraphs.
    pub chunk_ends: Vec<u64>,
    /// Every word, by falling count and then by its bytes.
    pub words: Vec<String>,
    pub counts: Vec<u64>,
}

/// Writes the parts of a file in order.
pub(crate) struct CorpusWriter<'a> {
    out: &'a mut dyn Write,
    digest: blake3::Hasher,
}

impl<'a> CorpusWriter<'a> {
    pub fn start(out: &'a mut dyn Write) -> std::io::Result<Self> {
        let mut writer = Self {
            out,
            digest: blake3::Hasher::new(),
        };
        writer.put(MAGIC)?;
        writer.put(&VERSION.to_le_bytes())?;
        Ok(writer)
    }

    fn put(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        self.digest.update(bytes);
        self.out.write_all(bytes)
    }

    pub fn tokens(&mut self, tokens: &[Token]) -> std::io::Result<()> {
        self.put(bytemuck::cast_slice(tokens))
    }

    pub fn finish(mut self, index: &Index) -> std::io::Result<()> {
        let offset = self.digest.count();
        self.put(&serde_json::to_vec(index)?)?;
        self.put(&offset.to_le_bytes())?;
        self.out.write_all(self.digest.finalize().as_bytes())
    }
}

/// Checks the digest at a file's end, and returns the length of what comes before it.
fn verify(file: &mut File, size: u64, path: &Path) -> Result<u64> {
    let content = size
        .checked_sub(blake3::OUT_LEN as u64)
        .filter(|content| *content > HEADER)
        .ok_or_else(|| damaged(path))?;
    let mut stored = [0; blake3::OUT_LEN];
    read_at(file, content, &mut stored)
        .and_then(|()| file.rewind())
        .context("read it", path)?;
    let found = blake3::Hasher::new()
        .update_reader(file.take(content))
        .context("read it", path)?
        .finalize();
    if found == stored {
        Ok(content)
    } else {
        Err(damaged(path))
    }
}

/// A corpus as word ids. Only its vocabulary is held in memory.
pub struct EncodedCorpus {
    path: PathBuf,
    folder: PathBuf,
    file: RwLock<File>,
    index: Index,
}

impl EncodedCorpus {
    /// Whether `path` is a regular file that starts as an encoded corpus does.
    #[doc(hidden)]
    pub fn is_at(path: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        path.is_file()
            && File::open(path)
                .and_then(|mut file| file.read_exact(&mut start))
                .is_ok()
            && start == *MAGIC
    }

    /// Opens a file that [`encode`](crate::encode) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        Self::from_file(
            File::open(path).context("open it", path)?,
            path,
            path.parent().unwrap_or(path),
        )
    }

    /// Reads an open file, which may have no name on disk; `path` stands for it in errors.
    pub(crate) fn from_file(mut file: File, path: &Path, folder: &Path) -> Result<Self> {
        let size = file.metadata().context("read it", path)?.len();
        let mut header = [0; HEADER as usize];
        if read_at(&mut file, 0, &mut header).is_err() || !header.starts_with(MAGIC) {
            return Err(Error::in_file(
                path,
                "is not an encoded corpus; make one with `phrasemark corpus encode`",
            ));
        }
        let version: u32 = bytemuck::pod_read_unaligned(&header[MAGIC.len()..]);
        if version > VERSION {
            return Err(Error::in_file(
                path,
                format!(
                    "has format {version}, and this release reads {VERSION}; upgrade phrasemark"
                ),
            ));
        }
        let size = if version == 1 {
            size
        } else {
            verify(&mut file, size, path)?
        };
        let mut offset = [0; 8];
        read_at(&mut file, size - 8, &mut offset).context("read it", path)?;
        let offset = u64::from_le_bytes(offset);
        if !(HEADER..size - 8).contains(&offset) {
            return Err(damaged(path));
        }
        let mut json = vec![0; (size - 8 - offset) as usize];
        read_at(&mut file, offset, &mut json).context("read it", path)?;
        let index: Index = serde_json::from_slice(&json).map_err(|_| damaged(path))?;
        let tokens = (offset - HEADER) / 4;
        let whole = index.chunk_ends.is_sorted()
            && index.chunk_ends.last() == Some(&tokens)
            && index.words.len() == index.counts.len()
            && index.counts.iter().rev().is_sorted()
            && index
                .counts
                .iter()
                .try_fold(0_u64, |sum, count| sum.checked_add(*count))
                == Some(tokens);
        if !whole || tokens == 0 {
            return Err(damaged(path));
        }
        Ok(Self {
            path: path.into(),
            folder: Path::new(".").join(folder),
            file: RwLock::new(file),
            index,
        })
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    /// The name that messages use.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Every word, indexed by [`WordId`].
    pub fn words(&self) -> &[String] {
        &self.index.words
    }

    /// How often each word occurs.
    pub fn counts(&self) -> &[u64] {
        &self.index.counts
    }

    /// How many words occur at least `min_count` times.
    pub fn vocabulary_size(&self, min_count: u64) -> usize {
        self.index
            .counts
            .partition_point(|count| *count >= min_count)
    }

    /// How the words were spelled when they were stored.
    pub fn spelling(&self) -> Spelling {
        self.index.spelling
    }

    /// Whether a lexicon's phrases have been made single tokens.
    #[doc(hidden)]
    pub fn is_rewritten(&self) -> bool {
        self.index.rewritten
    }

    /// A folder for large scratch files: the corpus's own if that can be written, since the
    /// system's may be held in memory.
    #[doc(hidden)]
    pub fn scratch_folder(&self) -> PathBuf {
        if tempfile::tempfile_in(&self.folder).is_ok() {
            self.folder.clone()
        } else {
            std::env::temp_dir()
        }
    }

    /// What was read to make this corpus.
    pub fn stats(&self) -> &Stats {
        &self.index.stats
    }

    /// How many tokens there are.
    pub fn tokens(&self) -> u64 {
        self.tokens_before(self.chunks())
    }

    /// How many chunks there are.
    #[doc(hidden)]
    pub fn chunks(&self) -> usize {
        self.index.chunk_ends.len()
    }

    /// How many tokens the chunks before `chunk` hold.
    #[doc(hidden)]
    pub fn tokens_before(&self, chunk: usize) -> u64 {
        chunk
            .checked_sub(1)
            .map_or(0, |last| self.index.chunk_ends[last])
    }

    /// Gives `each` every paragraph, with spaces between its tokens and `[[phrases]]` marked.
    pub fn for_each_line(&self, mut each: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let mut tokens = Vec::new();
        let unit = |unit: &[Token]| {
            let text = Vec::from_iter(
                unit.iter()
                    .map(|token| &*self.words()[token.word().index()]),
            )
            .join(" ");
            if unit.len() > 1 {
                format!("[[{text}]]")
            } else {
                text
            }
        };
        for chunk in 0..self.chunks() {
            self.read_chunk(chunk, &mut tokens)?;
            for paragraph in tokens.chunk_by(|_, next| !next.starts_paragraph()) {
                each(
                    &Vec::from_iter(paragraph.chunk_by(|_, next| next.joined()).map(unit))
                        .join(" "),
                )?;
            }
        }
        Ok(())
    }

    /// A digest of the words, the tokens and the chunks: all that training depends on.
    #[doc(hidden)]
    pub fn digest(&self) -> Result<String> {
        let of_chunk = |tokens: &mut Vec<Token>, chunk| {
            self.read_chunk(chunk, tokens)
                .map(|()| blake3::hash(bytemuck::cast_slice(tokens)))
        };
        let chunks: Vec<blake3::Hash> = (0..self.chunks())
            .into_par_iter()
            .map_init(Vec::new, of_chunk)
            .collect::<Result<_>>()?;
        let mut hasher = blake3::Hasher::new();
        chunks
            .iter()
            .for_each(|chunk| _ = hasher.update(chunk.as_bytes()));
        self.words()
            .chunks(4096)
            .for_each(|words| _ = hasher.update(words.join("\n").as_bytes()).update(b"\n"));
        Ok(hasher.finalize().to_string())
    }

    /// Replaces `tokens` with one chunk's.
    #[doc(hidden)]
    pub fn read_chunk(&self, chunk: usize, tokens: &mut Vec<Token>) -> Result<()> {
        let start = self.tokens_before(chunk);
        tokens.resize((self.index.chunk_ends[chunk] - start) as usize, Token(0));
        let (offset, bytes) = (HEADER + 4 * start, bytemuck::cast_slice_mut(tokens));
        // Threads that took turns at one position in the file would queue there, from about 30 up.
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_exact_at(
            &*self.file.read().unwrap_or_else(PoisonError::into_inner),
            bytes,
            offset,
        );
        #[cfg(not(unix))]
        let read = read_at(
            &mut self.file.write().unwrap_or_else(PoisonError::into_inner),
            offset,
            bytes,
        );
        read.context("read it", &self.path)?;
        if tokens
            .iter()
            .map(|token| token.word().0)
            .max()
            .is_some_and(|id| id as usize >= self.words().len())
        {
            return Err(damaged(&self.path));
        }
        Ok(())
    }
}

fn read_at(file: &mut File, offset: u64, bytes: &mut [u8]) -> std::io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}

fn damaged(path: &Path) -> Error {
    Error::in_file(
        path,
        "is a truncated or damaged encoded corpus; encode the text again",
    )
}
