//! Tokenised sentences that are held in memory.

use std::ops::Range;
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Result};

use crate::markup::pretokenised;

/// A block ends with the sentence that brings it to this size. Blocks are parsed in parallel.
const BLOCK_BYTES: usize = 1 << 19;

/// A corpus of sentences that are already split into tokens, each with its phrases.
///
/// The tokens are taken as they are, and each sentence is a paragraph and a document. They take
/// about as much memory as the same text would.
///
/// ```
/// use phrasemark_corpus::{EncodedCorpus, ReadOptions, Sentences, Source, Spelling};
///
/// let mut sentences = Sentences::new("sentences");
/// sentences.push(&["from", "New", "York", "to", "Las", "Vegas"], &[1..3, 4..6])?;
/// sentences.push(&["no", "phrase"], &[])?;
///
/// let sources = [Source::from(sentences)];
/// let options = ReadOptions::default();
/// let corpus = EncodedCorpus::in_memory(&sources, &options, Spelling::default(), &|_, _| Ok(()))?;
/// assert_eq!(corpus.tokens(), 8);
/// assert_eq!(corpus.stats().phrases, 2);
/// # Ok::<(), phrasemark_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sentences {
    name: PathBuf,
    /// Each block holds whole sentences, one on a line.
    blocks: Vec<String>,
    len: usize,
}

impl Sentences {
    /// An empty corpus, which messages call `name`.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            blocks: Vec::new(),
            len: 0,
        }
    }

    /// Adds a sentence. Each of `phrases` is a range of its tokens, and they may come in any order.
    ///
    /// It is an error if a token is empty or holds white space or a control character, or if a
    /// phrase is empty, out of range or overlaps another. Nothing is added then, and the error's
    /// line is the sentence's number, from 1.
    pub fn push(&mut self, tokens: &[impl AsRef<str>], phrases: &[Range<usize>]) -> Result<()> {
        let error = |problem| Error::at_line(&self.name, self.len as u64 + 1, problem);
        pretokenised::check_tokens(tokens).map_err(error)?;
        let mut phrases = phrases.to_vec();
        pretokenised::sort_and_check_phrases(&mut phrases, tokens.len()).map_err(error)?;

        pretokenised::write_line(tokens, &phrases, self.open_block());
        self.len += 1;
        Ok(())
    }

    /// How many sentences there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no sentence.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A hexadecimal digest of the tokens and phrases, for cache keys. The name is no part of it.
    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for block in &self.blocks {
            hasher.update(block.as_bytes());
        }
        hasher.finalize().to_string()
    }

    pub(crate) fn name(&self) -> &Path {
        &self.name
    }

    pub(crate) fn blocks(&self) -> &[String] {
        &self.blocks
    }

    /// The bytes in all the blocks.
    pub(crate) fn size(&self) -> u64 {
        self.blocks.iter().map(|block| block.len() as u64).sum()
    }

    /// The block that the next sentence goes into.
    fn open_block(&mut self) -> &mut String {
        match self.blocks.last_mut() {
            Some(block) if block.len() < BLOCK_BYTES => {}
            Some(full) => {
                full.shrink_to_fit();
                self.blocks.push(String::new());
            }
            None => self.blocks.push(String::new()),
        }
        let last = self.blocks.len() - 1;
        &mut self.blocks[last]
    }
}
