//! Splits the vocabulary into shards, so that threads can hold disjoint parts of the embeddings.

use rayon::prelude::*;

use super::alias::AliasSampler;
use crate::random::{Rng, below};

/// A shard needs about this many words for its negatives to represent the whole vocabulary's.
const MIN_WORDS_PER_SHARD: usize = 256;

/// The number of shards for a vocabulary: a power of two, up to `max_shards`.
pub(crate) fn shard_count(words: usize, max_shards: usize) -> usize {
    let shards = (words / MIN_WORDS_PER_SHARD).clamp(1, max_shards);
    1 << shards.ilog2()
}

/// Assigns each word to a shard, and to a row within it.
///
/// With P shards, each run of P words in frequency order fills the same row of every shard,
/// starting from a random shard. So all shards get about the same amount of work.
pub(super) struct Partition {
    /// log₂ of the number of shards.
    shard_bits: u32,
    /// For each row, the shard that holds its first word.
    rotations: Vec<u8>,
}

impl Partition {
    pub fn new(words: usize, max_shards: usize, rng: &mut Rng) -> Self {
        let shards = shard_count(words, max_shards);
        let rows = words.div_ceil(shards);
        Self {
            shard_bits: shards.ilog2(),
            rotations: (0..rows).map(|_| below(rng, shards) as u8).collect(),
        }
    }

    #[inline(always)]
    pub fn shards(&self) -> usize {
        1 << self.shard_bits
    }

    pub fn rows_per_shard(&self) -> usize {
        self.rotations.len()
    }

    #[inline(always)]
    pub fn row(&self, word: u32) -> u32 {
        word >> self.shard_bits
    }

    #[inline(always)]
    pub fn shard(&self, word: u32) -> usize {
        let rotation = usize::from(self.rotations[self.row(word) as usize]);
        self.wrap(word as usize + rotation)
    }

    /// The word in a row of a shard. In the last row, it may lie past the vocabulary's end.
    fn word(&self, shard: usize, row: usize) -> usize {
        let rotation = usize::from(self.rotations[row]);
        (row << self.shard_bits) + self.wrap(shard.wrapping_sub(rotation))
    }

    /// How many shards further on the words of `row` are than they were in `earlier`.
    pub fn shift_since(&self, earlier: &Self, row: usize) -> usize {
        let shift = self.rotations[row].wrapping_sub(earlier.rotations[row]);
        self.wrap(shift.into())
    }

    /// `index` modulo the number of shards.
    #[inline(always)]
    fn wrap(&self, index: usize) -> usize {
        index & (self.shards() - 1)
    }

    /// For each shard, a sampler of its rows in proportion to their words' `weights`.
    pub fn samplers(&self, weights: &[f64]) -> Vec<AliasSampler> {
        let shards = (0..self.shards()).into_par_iter();
        shards.map(|shard| self.sampler(shard, weights)).collect()
    }

    fn sampler(&self, shard: usize, weights: &[f64]) -> AliasSampler {
        let weight_of = |row| weights.get(self.word(shard, row)).copied().unwrap_or(0.0);
        AliasSampler::new((0..self.rows_per_shard()).map(weight_of).collect())
    }
}
