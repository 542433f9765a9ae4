//! Skip-bigrams (Yin and Schütze 2014, section 2).
//!
//! The paper rewrites its corpus as two-token sentences, each a skip-bigram and a word between its
//! two, and runs word2vec on them. These are the pairs that word2vec would make from those.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use phrasemark_corpus::EncodedCorpus;
use phrasemark_corpus::internal::{Token, chunk_count, read_chunk, scratch_folder};
use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Result};

use super::maker::{Pair, PairMaker, PairSource, Scratch, Vocabulary, new_tally, paragraphs};
use super::subsampling::Subsampler;
use crate::random::{Purpose, stream};
use crate::settings::Settings;

/// Two word ids, packed with the left one in the high half.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct SkipBigram(u64);

impl SkipBigram {
    fn new(left: Token, right: Token) -> Self {
        Self(u64::from(left.word().0) << 32 | u64::from(right.word().0))
    }

    /// The tokeniser makes `*` a token of its own, so these names are distinct from any word's.
    fn name(self, corpus: &EncodedCorpus) -> String {
        let left = &corpus.words()[(self.0 >> 32) as usize];
        let right = &corpus.words()[self.0 as u32 as usize];
        format!("{left}*{right}")
    }
}

/// A skip-bigram with one or two words between its own.
struct Occurrence {
    bigram: SkipBigram,
    words_between: u64,
}

impl Occurrence {
    /// The gap goes in the lowest bit, so the two keys of a skip-bigram are adjacent when sorted.
    fn to_key(&self) -> u64 {
        self.bigram.0 << 1 | (self.words_between - 1)
    }

    fn from_key(key: u64) -> Self {
        Self {
            bigram: SkipBigram(key >> 1),
            words_between: 1 + (key & 1),
        }
    }
}

/// A counted skip-bigram. In the derived order, the greatest is the first to be dropped: it is the
/// rarest, and among equals the one with the rarer words.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    occurrences: Reverse<u64>,
    bigram: SkipBigram,
    /// The number of two-token sentences that it is in.
    sentences: u64,
}

/// Keeps the most frequent skip-bigrams, from counts that arrive sorted by key.
struct MostFrequent<'a> {
    settings: &'a Settings,
    kept: BinaryHeap<Candidate>,
    /// The skip-bigram whose counts are still arriving.
    current: Option<Candidate>,
}

impl MostFrequent<'_> {
    fn add(&mut self, key: u64, count: u64) {
        let Occurrence {
            bigram,
            words_between,
        } = Occurrence::from_key(key);
        if self
            .current
            .as_ref()
            .is_some_and(|current| current.bigram != bigram)
        {
            self.finish_current();
        }
        let candidate = self.current.get_or_insert(Candidate {
            occurrences: Reverse(0),
            bigram,
            sentences: 0,
        });
        candidate.occurrences.0 += count;
        candidate.sentences += count * words_between;
    }

    fn finish_current(&mut self) {
        if let Some(candidate) = self.current.take()
            && candidate.occurrences.0 >= self.settings.min_count
        {
            self.kept.push(candidate);
        }
        if self.kept.len() > self.settings.max_skip_bigrams {
            self.kept.pop();
        }
    }

    fn finish(mut self) -> Vec<Candidate> {
        self.finish_current();
        self.kept.into_vec()
    }
}

/// An entry of the vocabulary, before it has an id. Ids follow the derived order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    sentences: Reverse<u64>,
    term: Term,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    /// A word, by its index in the corpus's vocabulary.
    Word(usize),
    SkipBigram(SkipBigram),
}

struct SkipBigramPairs<'a> {
    corpus: &'a EncodedCorpus,
    skip: usize,
    seed: u64,
    /// Each frequent word's id in the vocabulary that words and skip-bigrams share.
    word_ids: Vec<u32>,
    /// Each frequent skip-bigram's id in that vocabulary.
    bigram_ids: HashMap<SkipBigram, u32>,
    subsampler: Subsampler,
}

pub(super) fn source<'a>(
    corpus: &'a EncodedCorpus,
    settings: &Settings,
    seed: u64,
) -> Result<PairSource<'a>> {
    let mut entries = list_entries(corpus, settings)?;
    entries.sort_unstable();

    let mut vocabulary = Vocabulary::default();
    let mut word_ids = vec![0; corpus.vocabulary_size(settings.min_count)];
    let mut bigram_ids = HashMap::default();
    for entry in entries {
        let count = entry.sentences.0;
        match entry.term {
            Term::Word(word) => {
                word_ids[word] = vocabulary.push(corpus.words()[word].clone(), count)
            }
            Term::SkipBigram(bigram) => {
                let id = vocabulary.push(bigram.name(corpus), count);
                bigram_ids.insert(bigram, id);
            }
        }
    }
    let subsampler = Subsampler::new(&vocabulary.counts, settings.sample);
    let maker = Box::new(SkipBigramPairs {
        corpus,
        skip: settings.skip,
        seed,
        word_ids,
        bigram_ids,
        subsampler,
    });
    Ok(PairSource { vocabulary, maker })
}

/// The skip-bigrams and words that get a vector.
fn list_entries(corpus: &EncodedCorpus, settings: &Settings) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for candidate in count_frequent(corpus, settings)? {
        entries.push(Entry {
            sentences: Reverse(candidate.sentences),
            term: Term::SkipBigram(candidate.bigram),
        });
    }
    if entries.is_empty() {
        let problem = format!(
            "no skip-bigram occurs {} times; lower --min-count or give more text",
            settings.min_count
        );
        return Err(Error::in_file(corpus.path(), problem));
    }
    // Away from a paragraph's ends, a word is in one sentence at distance 2, and two more at 3.
    let sentences_per_token = if settings.skip == 2 { 1 } else { 3 };
    let word_counts = &corpus.counts()[..corpus.vocabulary_size(settings.min_count)];
    for (word, count) in word_counts.iter().enumerate() {
        entries.push(Entry {
            sentences: Reverse(count * sentences_per_token),
            term: Term::Word(word),
        });
    }
    Ok(entries)
}

fn count_frequent(corpus: &EncodedCorpus, settings: &Settings) -> Result<Vec<Candidate>> {
    let folder = scratch_folder(corpus);
    let max_keys = corpus.tokens() as usize * (settings.skip - 1);
    let mut tally = new_tally(corpus, settings, max_keys);
    let mut tokens = Vec::new();
    let mut keys = Vec::new();
    for chunk in 0..chunk_count(corpus) {
        read_chunk(corpus, chunk, &mut tokens)?;
        for_each_skip_bigram(&tokens, settings.skip, |bigram, between| {
            let words_between = between.len() as u64;
            keys.push(
                Occurrence {
                    bigram,
                    words_between,
                }
                .to_key(),
            );
        });
        for key in keys.drain(..) {
            tally.add(key).context("write in it", &folder)?;
        }
    }
    let mut most_frequent = MostFrequent {
        settings,
        kept: BinaryHeap::new(),
        current: None,
    };
    tally
        .finish(|key, count| most_frequent.add(key, count))
        .context("read in it", &folder)?;
    Ok(most_frequent.finish())
}

/// Calls `visit` with each skip-bigram of a chunk, and the tokens between its words.
fn for_each_skip_bigram(
    tokens: &[Token],
    skip: usize,
    mut visit: impl FnMut(SkipBigram, &[Token]),
) {
    for paragraph in paragraphs(tokens) {
        for left in 0..paragraph.len() {
            for right in left + 2..paragraph.len().min(left + skip + 1) {
                let bigram = SkipBigram::new(paragraph[left], paragraph[right]);
                visit(bigram, &paragraph[left + 1..right]);
            }
        }
    }
}

impl PairMaker for SkipBigramPairs<'_> {
    fn make(&self, epoch: usize, chunk: usize, scratch: &mut Scratch) -> Result<()> {
        let Scratch { tokens, pairs, .. } = scratch;
        read_chunk(self.corpus, chunk, tokens)?;
        let rng = &mut stream(self.seed, Purpose::Pairs, &[epoch, chunk]);
        pairs.clear();
        for_each_skip_bigram(tokens, self.skip, |bigram, between| {
            let Some(&outer) = self.bigram_ids.get(&bigram) else {
                return;
            };
            for token in between {
                let Some(&inner) = self.word_ids.get(token.word().index()) else {
                    continue;
                };
                if self.subsampler.keeps(outer, rng) & self.subsampler.keeps(inner, rng) {
                    pairs.push(Pair {
                        target: outer,
                        context: inner,
                    });
                    pairs.push(Pair {
                        target: inner,
                        context: outer,
                    });
                }
            }
        });
        Ok(())
    }
}
