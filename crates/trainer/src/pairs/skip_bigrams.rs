//! Skip-bigrams (Yin and Schütze 2014, section 2).
//!
//! The paper rewrites its corpus as two-token sentences, each a skip-bigram and a word between its
//! two, and runs word2vec on them. These are the pairs that word2vec would make from those.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use phrasemark_corpus::{EncodedCorpus, Tally, Token};
use phrasemark_io::{Context, Error, Result};

use super::{Pair, PairMaker, Scratch, Thinning, Vocabulary};
use crate::Settings;
use crate::random::{Use, stream};

/// Two word ids. It is a number and not text, so no word can be taken for one.
type Key = u64;

pub(super) struct SkipBigrams<'a> {
    corpus: &'a EncodedCorpus,
    skip: usize,
    seed: u64,
    /// Words and skip-bigrams share one vocabulary; these give each its id there.
    words: Vec<u32>,
    kept: HashMap<Key, u32>,
    thinning: Thinning,
}

/// Each skip-bigram of a chunk, with the tokens between its words.
fn occurrences(tokens: &[Token], skip: usize, mut each: impl FnMut(Key, &[Token])) {
    for paragraph in tokens.chunk_by(|_, next| !next.starts_paragraph()) {
        for (left, token) in paragraph.iter().enumerate() {
            for right in left + 2..paragraph.len().min(left + skip + 1) {
                each(
                    u64::from(token.word().0) << 32 | u64::from(paragraph[right].word().0),
                    &paragraph[left + 1..right],
                );
            }
        }
    }
}

/// The most frequent skip-bigrams, each with the number of two-token sentences that it is in.
fn most_frequent(corpus: &EncodedCorpus, settings: &Settings) -> Result<Vec<(Key, u64)>> {
    let folder = corpus.scratch_folder();
    let capacity =
        (settings.count_memory << 17).min(corpus.tokens() as usize * (settings.skip - 1));
    let (mut tally, mut tokens, mut keys) = (Tally::new(capacity, &folder), Vec::new(), Vec::new());
    for chunk in 0..corpus.chunks() {
        corpus.read_chunk(chunk, &mut tokens)?;
        // The lowest bit tells the two distances apart, and leaves them next to each other when sorted.
        occurrences(&tokens, settings.skip, |key, between| {
            keys.push(key << 1 | (between.len() as u64 - 1))
        });
        keys.drain(..)
            .try_for_each(|key| tally.add(key))
            .context("write in it", &folder)?;
    }
    // The heap's top is the first to go: the rarest, and of equals the one with the rarer words.
    let mut best = BinaryHeap::new();
    let mut offer = |entry: (Reverse<u64>, Key, u64)| {
        if entry.0.0 >= settings.min_count {
            best.push(entry);
        }
        if best.len() > settings.max_skip_bigrams {
            best.pop();
        }
    };
    let mut current = (Reverse(0), 0, 0);
    let add = |key: u64, count: u64| {
        if key >> 1 != current.1 {
            offer(std::mem::replace(&mut current, (Reverse(0), key >> 1, 0)));
        }
        current.0.0 += count;
        current.2 += count * (1 + (key & 1));
    };
    tally.finish(add).context("read in it", &folder)?;
    offer(current);
    Ok(best
        .into_iter()
        .map(|(_, key, sentences)| (key, sentences))
        .collect())
}

impl<'a> SkipBigrams<'a> {
    pub fn new(
        corpus: &'a EncodedCorpus,
        settings: &Settings,
        seed: u64,
    ) -> Result<(Vocabulary, Self)> {
        let frequent = most_frequent(corpus, settings)?;
        if frequent.is_empty() {
            let problem = format!(
                "no skip-bigram occurs {} times; lower --min-count or give more text",
                settings.min_count
            );
            return Err(Error::in_file(corpus.path(), problem));
        }
        // Away from a paragraph's ends, a word is in one sentence at distance 2, and two more at 3.
        let sentences_each = if settings.skip == 2 { 1 } else { 3 };
        let mut words = vec![0; corpus.vocabulary_size(settings.min_count)];
        let of_words = corpus
            .counts()
            .iter()
            .zip(0..words.len() as u64)
            .map(|(count, word)| (Reverse(count * sentences_each), false, word));
        let mut entries: Vec<_> = frequent
            .into_iter()
            .map(|(key, count)| (Reverse(count), true, key))
            .chain(of_words)
            .collect();
        entries.sort_unstable();
        let (mut names, mut kept, name) = (Vec::new(), HashMap::default(), |word: u64| {
            &corpus.words()[word as u32 as usize]
        });
        for (id, &(_, is_pair, key)) in (0..).zip(&entries) {
            // The tokeniser leaves `*` in no longer token, so these names are distinct too.
            if is_pair {
                kept.insert(key, id);
                names.push(format!("{}*{}", name(key >> 32), name(key)));
            } else {
                words[key as usize] = id;
                names.push(name(key).clone());
            }
        }
        let counts: Vec<u64> = entries
            .into_iter()
            .map(|(Reverse(count), ..)| count)
            .collect();
        let thinning = Thinning::new(&counts, settings.sample);
        Ok((
            Vocabulary { names, counts },
            Self {
                corpus,
                skip: settings.skip,
                seed,
                words,
                kept,
                thinning,
            },
        ))
    }
}

impl PairMaker for SkipBigrams<'_> {
    fn make(
        &self,
        epoch: usize,
        chunk: usize,
        Scratch { tokens, pairs, .. }: &mut Scratch,
    ) -> Result<()> {
        self.corpus.read_chunk(chunk, tokens)?;
        let rng = &mut stream(self.seed, Use::Pairs, &[epoch, chunk]);
        pairs.clear();
        occurrences(tokens, self.skip, |key, between| {
            let Some(&outer) = self.kept.get(&key) else {
                return;
            };
            for &inner in between
                .iter()
                .filter_map(|token| self.words.get(token.word().index()))
            {
                if self.thinning.keeps(outer, rng) & self.thinning.keeps(inner, rng) {
                    pairs.extend([
                        Pair {
                            target: outer,
                            context: inner,
                        },
                        Pair {
                            target: inner,
                            context: outer,
                        },
                    ]);
                }
            }
        });
        Ok(())
    }
}
