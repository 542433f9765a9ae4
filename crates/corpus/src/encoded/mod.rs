//! The encoded corpus: word ids that are read a chunk at a time.

mod layout;
mod storage;
mod token;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use phrasemark_io::Result;
use phrasemark_io::internal::Context;
use rayon::prelude::*;

pub(crate) use self::layout::{CorpusWriter, Index};
pub(crate) use self::storage::{Scratch, Storage};
pub(crate) use self::token::paragraphs;
pub use self::token::{Token, WordId};
use crate::spelling::Spelling;
use crate::stats::Stats;

/// A chunk ends with the paragraph that brings it to this many tokens. Its pairs then fit in a
/// second-level cache while they are sorted.
pub const CHUNK_TOKENS: u64 = 1 << 15;

/// A corpus as word ids.
///
/// Only its vocabulary is held in memory, unless it was made by [`in_memory`](Self::in_memory).
pub struct EncodedCorpus {
    path: PathBuf,
    /// Where the corpus is, and so where corpora that are derived from it go.
    location: Scratch,
    storage: Storage,
    index: Index,
}

impl EncodedCorpus {
    /// Whether `path` is a regular file that starts as an encoded corpus does.
    pub fn is_at(path: &Path) -> bool {
        if !path.is_file() {
            return false;
        }
        let Ok(mut file) = File::open(path) else {
            return false;
        };
        let mut start = [0; layout::MAGIC.len()];
        file.read_exact(&mut start).is_ok() && start == *layout::MAGIC
    }

    /// Opens a file that [`encode`](crate::encode()) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).context("open it", path)?;
        // The parent of a bare file name is the empty path, which is not a folder.
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        Self::from_storage(Storage::from_file(file), path, Scratch::Folder(folder))
    }

    /// Reads a corpus that may have no name on disk. Errors call it `name`.
    pub(crate) fn from_storage(storage: Storage, name: &Path, location: Scratch) -> Result<Self> {
        let index = layout::read_index(&storage, name)?;
        Ok(Self {
            path: name.into(),
            location,
            storage,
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

    /// Every word, from the most frequent down. A word's position is its id.
    pub fn words(&self) -> &[String] {
        &self.index.words
    }

    /// How often each word occurs.
    pub fn counts(&self) -> &[u64] {
        &self.index.counts
    }

    /// How many words occur at least `min_count` times.
    pub fn vocabulary_size(&self, min_count: u64) -> usize {
        self.counts().partition_point(|count| *count >= min_count)
    }

    /// How the words were spelled when they were stored.
    pub fn spelling(&self) -> Spelling {
        self.index.spelling
    }

    /// Whether a [`Lexicon`](crate::Lexicon) has made its phrases single tokens.
    pub fn is_rewritten(&self) -> bool {
        self.index.rewritten
    }

    /// What was read to make this corpus.
    pub fn stats(&self) -> &Stats {
        &self.index.stats
    }

    /// How many tokens there are.
    pub fn tokens(&self) -> u64 {
        self.tokens_before(self.chunks())
    }

    /// Gives `each` every paragraph, with spaces between its tokens and `[[phrases]]` marked.
    pub fn for_each_line(&self, mut each: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let mut tokens = Vec::new();
        let mut line = String::new();
        for chunk in 0..self.chunks() {
            self.read_chunk(chunk, &mut tokens)?;
            for paragraph in paragraphs(&tokens) {
                line.clear();
                self.write_paragraph(paragraph, &mut line);
                each(&line)?;
            }
        }
        Ok(())
    }

    fn write_paragraph(&self, paragraph: &[Token], line: &mut String) {
        for unit in paragraph.chunk_by(|_, next| next.joined()) {
            let is_phrase = unit.len() > 1;
            if !line.is_empty() {
                line.push(' ');
            }
            if is_phrase {
                line.push_str("[[");
            }
            for (position, token) in unit.iter().enumerate() {
                if position > 0 {
                    line.push(' ');
                }
                line.push_str(&self.words()[token.word().index()]);
            }
            if is_phrase {
                line.push_str("]]");
            }
        }
    }

    /// A hexadecimal digest of all that training depends on: the words, the tokens and their
    /// chunks.
    pub fn digest(&self) -> Result<String> {
        let digest_chunk = |tokens: &mut Vec<Token>, chunk| {
            self.read_chunk(chunk, tokens)?;
            Ok(blake3::hash(bytemuck::cast_slice(tokens)))
        };
        let chunk_digests: Vec<blake3::Hash> = (0..self.chunks())
            .into_par_iter()
            .map_init(Vec::new, digest_chunk)
            .collect::<Result<_>>()?;
        let mut hasher = blake3::Hasher::new();
        for digest in &chunk_digests {
            hasher.update(digest.as_bytes());
        }
        // BLAKE3 is much faster on long inputs than on single words.
        for words in self.words().chunks(4096) {
            hasher.update(words.join("\n").as_bytes());
            hasher.update(b"\n");
        }
        Ok(hasher.finalize().to_string())
    }

    /// Where to keep a corpus that is derived from this one.
    pub(crate) fn scratch(&self) -> Scratch {
        match self.location {
            Scratch::Folder(_) => Scratch::Folder(self.scratch_folder()),
            Scratch::Memory => Scratch::Memory,
        }
    }

    /// The corpus's own folder if that is writable, or else the system's temporary folder.
    pub(crate) fn scratch_folder(&self) -> PathBuf {
        match &self.location {
            Scratch::Folder(folder) if tempfile::tempfile_in(folder).is_ok() => folder.clone(),
            _ => std::env::temp_dir(),
        }
    }

    /// How many chunks there are.
    pub(crate) fn chunks(&self) -> usize {
        self.index.chunk_ends.len()
    }

    /// How many tokens the chunks before `chunk` hold.
    pub(crate) fn tokens_before(&self, chunk: usize) -> u64 {
        match chunk {
            0 => 0,
            _ => self.index.chunk_ends[chunk - 1],
        }
    }

    /// Replaces `tokens` with one chunk's.
    pub(crate) fn read_chunk(&self, chunk: usize, tokens: &mut Vec<Token>) -> Result<()> {
        let start = self.tokens_before(chunk);
        let length = self.index.chunk_ends[chunk] - start;
        tokens.resize(length as usize, Token::new(WordId(0)));
        let offset = layout::token_offset(start);
        self.storage
            .read_at(offset, bytemuck::cast_slice_mut(tokens))
            .context("read it", &self.path)?;

        let highest_id = tokens.iter().map(|token| token.word().0).max();
        if highest_id.is_some_and(|id| id as usize >= self.words().len()) {
            return Err(layout::damaged(&self.path));
        }
        Ok(())
    }
}
