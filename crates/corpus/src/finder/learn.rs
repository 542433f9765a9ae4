//! One pass of phrase learning: counts the bigrams of units, and joins those that score well.

use phrasemark_io::Result;
use phrasemark_io::internal::Context;

use super::units::{Bigram, Join, Joins, Unit, for_each_chunk};
use crate::encoded::EncodedCorpus;
use crate::paragraph::MAX_PHRASE;
use crate::tally::Tally;

/// word2phrase's minimum count, which it also takes off each bigram's count.
pub(super) const MIN_COUNT: u64 = 5;
/// How many bigrams are held in memory: 512 MiB of them.
const MAX_BIGRAMS_IN_MEMORY: usize = 1 << 26;

/// The counts from which a bigram is scored.
pub(super) struct BigramCounts {
    pub bigram: f64,
    pub first: f64,
    pub second: f64,
    /// The number of units in the corpus.
    pub total: f64,
}

pub(super) struct Learner<'a> {
    corpus: &'a EncodedCorpus,
    /// For each unit's id, whether it may be part of a phrase. Rare words and punctuation may not.
    is_joinable: Vec<bool>,
    pub passes: Vec<Joins>,
}

impl<'a> Learner<'a> {
    pub fn new(corpus: &'a EncodedCorpus) -> Self {
        let mut is_joinable = Vec::with_capacity(corpus.words().len());
        for (word, count) in corpus.words().iter().zip(corpus.counts()) {
            is_joinable.push(*count >= MIN_COUNT && word.contains(char::is_alphanumeric));
        }
        Self {
            corpus,
            is_joinable,
            passes: Vec::new(),
        }
    }

    /// Learns one more pass. `score` returns `None` for a bigram that is not to be joined.
    pub fn add_pass(&mut self, score: impl Fn(BigramCounts) -> Option<f32>) -> Result<()> {
        let folder = self.corpus.scratch_folder();
        let capacity = MAX_BIGRAMS_IN_MEMORY.min(self.corpus.tokens() as usize);
        let mut bigram_counts = Tally::new(capacity, &folder);
        let mut unit_counts = vec![0_u64; self.is_joinable.len()];
        for_each_chunk(self.corpus, &self.passes, |chunk| {
            for unit in &chunk.units {
                unit_counts[unit.id as usize] += 1;
            }
            for &[first, second] in chunk.units.array_windows() {
                if self.can_join(first, second) {
                    let key = Bigram::new(first, second).to_key();
                    bigram_counts.add(key).context("write in it", &folder)?;
                }
            }
            Ok(())
        })?;

        let total: u64 = unit_counts.iter().sum();
        let mut joins = Joins::default();
        let consider = |key: u64, count: u64| {
            if count < MIN_COUNT {
                return;
            }
            let bigram = Bigram::from_key(key);
            let counts = BigramCounts {
                bigram: count as f64,
                first: unit_counts[bigram.first as usize] as f64,
                second: unit_counts[bigram.second as usize] as f64,
                total: total as f64,
            };
            if let Some(score) = score(counts) {
                let id = self.is_joinable.len() as u32;
                self.is_joinable.push(true);
                joins.insert(bigram, Join { id, score });
            }
        };
        bigram_counts
            .finish(consider)
            .context("read in it", &folder)?;
        self.passes.push(joins);
        Ok(())
    }

    fn can_join(&self, first: Unit, second: Unit) -> bool {
        self.is_joinable[first.id as usize]
            && self.is_joinable[second.id as usize]
            && !second.starts_paragraph
            && usize::from(first.length + second.length) <= MAX_PHRASE
    }
}
