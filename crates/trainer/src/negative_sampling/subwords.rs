//! Character n-grams (Bojanowski et al. 2017) on top of the block scheme.
//!
//! An n-gram belongs to words in every shard, so no block can own it. Instead, episodes are short.
//! Before one, each of its targets is set to the mean of its word's row and its n-grams' rows.
//! After it, the target's change is added to each of those rows, as fastText adds its gradient.

use std::sync::atomic::{AtomicBool, Ordering};

use phrasemark_vectors::internal::for_each_ngram_hash;
use rayon::prelude::*;

use super::embeddings::ShardedEmbeddings;
use crate::arithmetic::add_scaled;
use crate::pairs::Pair;
use crate::settings::Subwords;

/// The chunks in an episode, when there are subwords.
pub(super) const EPISODE_CHUNKS: usize = 4;
/// The words that share an n-gram are updated independently, so the sum of their changes would
/// overshoot. It is scaled down to the worth of this many words.
const MAX_WORDS_PER_UPDATE: f32 = 4.0;

pub(super) struct SubwordEmbeddings {
    dim: usize,
    /// For each word, the buckets that its n-grams hash to.
    buckets_of: Vec<Box<[u32]>>,
    /// Each word's own row: `[words, dim]`.
    pub word_rows: Vec<f32>,
    /// The n-grams' rows: `[buckets, dim]`.
    pub bucket_rows: Vec<f32>,
    /// Whether each word is a target in the coming episode.
    is_target: Vec<AtomicBool>,
}

/// An episode's target words, in order of id, with a vector for each.
pub(super) struct TargetVectors {
    words: Vec<u32>,
    /// The shape is `[words, dim]`.
    vectors: Vec<f32>,
}

impl SubwordEmbeddings {
    pub fn new(
        names: &[String],
        dim: usize,
        subwords: Subwords,
        mut initializer: impl FnMut() -> f32,
    ) -> Self {
        let mut random_rows = |rows: usize| (0..rows * dim).map(|_| initializer()).collect();
        let word_rows = random_rows(names.len());
        let bucket_rows = random_rows(subwords.buckets);
        Self {
            dim,
            buckets_of: names
                .par_iter()
                .map(|name| hash_ngrams(name, subwords))
                .collect(),
            word_rows,
            bucket_rows,
            is_target: names.iter().map(|_| AtomicBool::new(false)).collect(),
        }
    }

    /// Records that the targets of `pairs` are in the coming episode.
    pub fn mark_targets(&self, pairs: &[Pair]) {
        for pair in pairs {
            self.is_target[pair.target as usize].store(true, Ordering::Relaxed);
        }
    }

    /// For each of `words`, the mean of its own row and its n-grams' rows: `[words, dim]`.
    pub fn means(&self, words: &[u32]) -> Vec<f32> {
        let mut means = vec![0.0; words.len() * self.dim];
        let tasks = means.par_chunks_mut(self.dim).zip(words);
        tasks.for_each(|(mean, &word)| self.add_mean(mean, word as usize));
        means
    }

    fn add_mean(&self, sum: &mut [f32], word: usize) {
        let buckets = &self.buckets_of[word];
        let weight = (1.0 + buckets.len() as f32).recip();
        add_scaled(sum, weight, &self.word_rows[word * self.dim..]);
        for &bucket in buckets {
            add_scaled(sum, weight, &self.bucket_rows[bucket as usize * self.dim..]);
        }
    }

    /// Starts an episode: sets each marked target to the mean of its rows, and returns those means.
    pub fn compose(&mut self, targets: &mut ShardedEmbeddings) -> TargetVectors {
        let mut words = Vec::new();
        for (word, is_target) in self.is_target.iter_mut().enumerate() {
            if std::mem::take(is_target.get_mut()) {
                words.push(word as u32);
            }
        }
        let vectors = self.means(&words);
        for (&word, mean) in words.iter().zip(vectors.chunks(self.dim)) {
            targets.vector_mut(word).copy_from_slice(mean);
        }
        TargetVectors { words, vectors }
    }

    /// Ends an episode: adds each target's change since `start` to its word's and its n-grams'
    /// rows.
    pub fn propagate(&mut self, start: TargetVectors, targets: &ShardedEmbeddings) {
        let dim = self.dim;
        let mut changes = start;
        for (&word, change) in changes.words.iter().zip(changes.vectors.chunks_mut(dim)) {
            for (value, end) in change.iter_mut().zip(targets.vector(word)) {
                *value = end - *value;
            }
            add_scaled(&mut self.word_rows[word as usize * dim..], 1.0, change);
        }
        // Each task takes a range of buckets. Where the ranges fall changes no bucket's sum.
        let buckets = self.bucket_rows.len() / dim;
        let buckets_per_task = buckets.div_ceil(rayon::current_num_threads());
        let tasks = self.bucket_rows.par_chunks_mut(buckets_per_task * dim);
        tasks.enumerate().for_each(|(task, rows)| {
            let first_bucket = task * buckets_per_task;
            update_buckets(rows, first_bucket, dim, &changes, &self.buckets_of);
        });
    }
}

fn hash_ngrams(name: &str, subwords: Subwords) -> Box<[u32]> {
    let mut buckets = Vec::new();
    for_each_ngram_hash(name.as_bytes(), subwords.ngram_lengths(), |hash| {
        buckets.push(hash % subwords.buckets as u32);
    });
    buckets.into()
}

/// Adds the words' `changes`, in order of word, to `rows`, which are the buckets from
/// `first_bucket`.
fn update_buckets(
    rows: &mut [f32],
    first_bucket: usize,
    dim: usize,
    changes: &TargetVectors,
    buckets_of: &[Box<[u32]>],
) {
    struct Update {
        row: usize,
        /// The word's index in `changes`.
        change: usize,
    }
    let row_count = rows.len() / dim;
    let mut words_per_row = vec![0_u32; row_count];
    let mut updates = Vec::new();
    for (change, &word) in changes.words.iter().enumerate() {
        for &bucket in &buckets_of[word as usize] {
            // An earlier bucket wraps around to a large number, so one test checks both ends.
            let row = (bucket as usize).wrapping_sub(first_bucket);
            if row < row_count {
                words_per_row[row] += 1;
                updates.push(Update { row, change });
            }
        }
    }
    for Update { row, change } in updates {
        let scale = (MAX_WORDS_PER_UPDATE / words_per_row[row] as f32).min(1.0);
        add_scaled(
            &mut rows[row * dim..][..dim],
            scale,
            &changes.vectors[change * dim..],
        );
    }
}
