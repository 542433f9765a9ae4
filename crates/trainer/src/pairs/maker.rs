//! The interface of a maker of pairs, and what the makers share.

use phrasemark_corpus::EncodedCorpus;
use phrasemark_corpus::internal::{Tally, Token, scratch_folder};
use phrasemark_io::Result;

use crate::random::{Rng, below};
use crate::settings::Settings;

/// A target and a context. They are word ids when made, and rows of their shards once sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Pair {
    pub target: u32,
    pub context: u32,
}

/// One task's buffers.
#[derive(Default)]
pub(crate) struct Scratch {
    pub tokens: Vec<Token>,
    /// The words of a paragraph that were not dropped.
    pub(super) words: Vec<u32>,
    /// Where in `words` each unit starts, and then where the last one ends.
    pub(super) unit_starts: Vec<u32>,
    pub pairs: Vec<Pair>,
}

pub(crate) trait PairMaker: Sync {
    /// Puts one chunk's pairs for one epoch in `scratch.pairs`.
    fn make(&self, epoch: usize, chunk: usize, scratch: &mut Scratch) -> Result<()>;
}

/// The name and count of each id that a model's pairs can hold, by falling count.
#[derive(Default)]
pub(crate) struct Vocabulary {
    pub names: Vec<String>,
    pub counts: Vec<u64>,
}

impl Vocabulary {
    /// Adds an entry, and returns its id.
    pub(super) fn push(&mut self, name: String, count: u64) -> u32 {
        let id = self.names.len() as u32;
        self.names.push(name);
        self.counts.push(count);
        id
    }
}

/// A maker of pairs, with the vocabulary that its ids refer to.
pub(crate) struct PairSource<'a> {
    pub vocabulary: Vocabulary,
    pub maker: Box<dyn PairMaker + 'a>,
}

/// How far the context reaches on each side of a target.
#[derive(Clone, Copy)]
pub(crate) enum Window {
    /// Each target draws its own size from 1 up to this, as in word2vec.
    Dynamic(usize),
    Fixed(usize),
}

impl Window {
    #[inline(always)]
    pub(super) fn size(self, rng: &mut Rng) -> usize {
        match self {
            Self::Dynamic(widest) => 1 + below(rng, widest),
            Self::Fixed(size) => size,
        }
    }
}

#[inline(always)]
pub(super) fn paragraphs(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| !next.starts_paragraph())
}

/// Splits tokens into units, each of which is a phrase or a single word.
#[inline(always)]
pub(super) fn units(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| next.joined())
}

/// Adds a pair of `target` with each of `contexts`.
#[inline(always)]
pub(super) fn add_pairs(pairs: &mut Vec<Pair>, target: u32, contexts: &[u32]) {
    pairs.extend(contexts.iter().map(|&context| Pair { target, context }));
}

/// A counter of up to `max_keys` keys, which spills to disk beyond the setting `count_memory`.
pub(super) fn new_tally(corpus: &EncodedCorpus, settings: &Settings, max_keys: usize) -> Tally {
    let keys_in_memory = settings.count_memory_bytes() as usize / size_of::<u64>();
    Tally::new(keys_in_memory.min(max_keys), &scratch_folder(corpus))
}
