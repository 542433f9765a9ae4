//! Character n-grams (Bojanowski et al. 2017) on top of the block scheme.
//!
//! An n-gram belongs to words in every shard, so no block can own it. Instead, episodes are short.
//! Before one, each of its targets is set to the mean of its word's row and its n-grams' rows.
//! After it, the target's change is added to each of those rows, as fastText adds its gradient.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, run_kernel};
use phrasemark_vectors::internal::for_each_ngram_hash;
use rayon::prelude::*;

use super::embeddings::ShardedEmbeddings;
use crate::pairs::Pair;
use crate::rows::{add_scaled, prefetch_row, select_rows};
use crate::settings::Subwords;

/// The chunks in an episode, when there are subwords.
pub(super) const EPISODE_CHUNKS: usize = 16;
/// The words that share an n-gram are updated independently, so the sum of their changes would
/// overshoot. It is scaled down to the worth of this many words.
const MAX_WORDS_PER_UPDATE: f32 = 8.0;
const WORDS_PER_TASK: usize = 256;
/// The rows of n-grams lie all over memory, so each is fetched this many uses ahead.
const PREFETCH_DISTANCE: usize = 6;

pub(super) struct SubwordEmbeddings {
    dim: usize,
    level: Level,
    ngrams: Ngrams,
    /// Each word's own row: `[words, dim]`.
    pub word_rows: Vec<f32>,
    /// The n-grams' rows: `[buckets, dim]`.
    pub bucket_rows: Vec<f32>,
    /// Whether each word is a target in the coming episode.
    is_target: Vec<AtomicBool>,
    /// The current episode's targets, rising.
    targets: Vec<u32>,
    /// Their vectors at the episode's start, and then their changes: `[targets, dim]`.
    target_vectors: Vec<f32>,
    /// One for each range of buckets that a task updates.
    scratch: Vec<BucketScratch>,
}

/// The buckets that each word's n-grams hash to.
struct Ngrams {
    buckets: Vec<u32>,
    /// Where each word's start in `buckets`, and then where the last one's end.
    starts: Vec<usize>,
}

impl Ngrams {
    fn new(names: &[String], subwords: Subwords) -> Self {
        let mut buckets = Vec::new();
        let mut starts = vec![0];
        for name in names {
            for_each_ngram_hash(name.as_bytes(), subwords.ngram_lengths(), |hash| {
                buckets.push(hash % subwords.buckets as u32);
            });
            starts.push(buckets.len());
        }
        Self { buckets, starts }
    }

    #[inline(always)]
    fn of(&self, word: u32) -> &[u32] {
        &self.buckets[self.starts[word as usize]..self.starts[word as usize + 1]]
    }
}

impl SubwordEmbeddings {
    pub fn new(
        names: &[String],
        dim: usize,
        subwords: Subwords,
        level: Level,
        mut initializer: impl FnMut() -> f32 + Send,
    ) -> Self {
        let initial_rows = || {
            let mut random_rows = |rows: usize| (0..rows * dim).map(|_| initializer()).collect();
            (random_rows(names.len()), random_rows(subwords.buckets))
        };
        let ((word_rows, bucket_rows), ngrams) =
            rayon::join(initial_rows, || Ngrams::new(names, subwords));
        Self {
            dim,
            level,
            ngrams,
            word_rows,
            bucket_rows,
            is_target: names.iter().map(|_| AtomicBool::new(false)).collect(),
            targets: Vec::new(),
            target_vectors: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Records that the targets of `pairs` are in the coming episode.
    pub fn mark_targets(&self, pairs: &[Pair]) {
        for pair in pairs {
            // Most are already marked, and a store would take their line from the other threads.
            let is_target = &self.is_target[pair.target as usize];
            if !is_target.load(Ordering::Relaxed) {
                is_target.store(true, Ordering::Relaxed);
            }
        }
    }

    /// Fills `means`, of shape `[words, dim]`, with the mean of each word's own row and its n-grams' rows.
    pub fn write_means(&self, words: &[u32], means: &mut [f32]) {
        let tasks = words
            .par_chunks(WORDS_PER_TASK)
            .zip(means.par_chunks_mut(WORDS_PER_TASK * self.dim));
        tasks.for_each(|(words, means)| {
            let kernel = Means {
                subwords: self,
                words,
                means,
            };
            run_kernel(self.level, kernel);
        });
    }

    /// Starts an episode: sets each marked target to the mean of its rows.
    pub fn compose(&mut self, targets: &mut ShardedEmbeddings) {
        self.targets.clear();
        for (word, is_target) in self.is_target.iter_mut().enumerate() {
            if std::mem::take(is_target.get_mut()) {
                self.targets.push(word as u32);
            }
        }
        let mut means = std::mem::take(&mut self.target_vectors);
        means.resize(self.targets.len() * self.dim, 0.0);
        self.write_means(&self.targets, &mut means);
        targets.set_vectors(&self.targets, &means);
        self.target_vectors = means;
    }

    /// Ends an episode: adds each target's change to its word's and its n-grams' rows.
    pub fn propagate(&mut self, targets: &ShardedEmbeddings) {
        let dim = self.dim;
        let word_rows: Vec<_> = select_rows(&mut self.word_rows, dim, &self.targets).collect();
        let words = (
            &self.targets,
            word_rows,
            self.target_vectors.par_chunks_mut(dim),
        );
        words
            .into_par_iter()
            .with_min_len(WORDS_PER_TASK)
            .for_each(|(&word, own_row, change)| {
                for ((change, end), own) in change.iter_mut().zip(targets.vector(word)).zip(own_row)
                {
                    *change = end - *change;
                    *own += *change;
                }
            });

        // Each task takes a range of buckets. Where the ranges fall changes no bucket's sum.
        let tasks = rayon::current_num_threads();
        let buckets_per_task = (self.bucket_rows.len() / dim).div_ceil(tasks);
        self.scratch.resize_with(tasks, BucketScratch::default);
        let ranges = self
            .bucket_rows
            .par_chunks_mut(buckets_per_task * dim)
            .zip(&mut self.scratch);
        ranges.enumerate().for_each(|(task, (rows, scratch))| {
            let first = task * buckets_per_task;
            scratch.list_updates(first..first + rows.len() / dim, &self.targets, &self.ngrams);
            let kernel = UpdateBuckets {
                rows,
                changes: &self.target_vectors,
                dim,
                scratch,
            };
            run_kernel(self.level, kernel);
        });
    }
}

struct Means<'a> {
    subwords: &'a SubwordEmbeddings,
    words: &'a [u32],
    means: &'a mut [f32],
}

impl Kernel for Means<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) {
        let SubwordEmbeddings {
            dim,
            ngrams,
            word_rows,
            bucket_rows,
            ..
        } = self.subwords;
        let dim = *dim;
        // Listing the rows first lets the prefetching run on from one word into the next.
        let mut rows = Vec::new();
        for &word in self.words {
            rows.push(&word_rows[word as usize * dim..][..dim]);
            for &bucket in ngrams.of(word) {
                rows.push(&bucket_rows[bucket as usize * dim..][..dim]);
            }
        }
        let mut first = 0;
        for (&word, mean) in self.words.iter().zip(self.means.chunks_exact_mut(dim)) {
            let count = 1 + ngrams.of(word).len();
            let weight = (count as f32).recip();
            mean.fill(0.0);
            for index in first..first + count {
                if let Some(upcoming) = rows.get(index + PREFETCH_DISTANCE) {
                    prefetch_row(upcoming);
                }
                add_scaled(mean, weight, rows[index]);
            }
            first += count;
        }
    }
}

/// The addition of one target's change to one bucket's row.
#[derive(Clone, Copy, Default)]
struct Update {
    /// The bucket's index within its range.
    row: u32,
    /// The target's index in the episode.
    change: u32,
}

#[derive(Default)]
struct BucketScratch {
    /// An episode's updates of a range of buckets, in the order of the words.
    updates: Vec<Update>,
    /// How many of them each row has.
    words_per_row: Vec<u32>,
}

impl BucketScratch {
    fn list_updates(&mut self, range: Range<usize>, words: &[u32], ngrams: &Ngrams) {
        // A branch on the range would often be mispredicted. So every update is written, and the
        // write position advances only for those in the range.
        let mut count = 0;
        for (change, &word) in (0..).zip(words) {
            let buckets = ngrams.of(word);
            if self.updates.len() < count + buckets.len() {
                self.updates
                    .resize(2 * (count + buckets.len()), Update::default());
            }
            for &bucket in buckets {
                // An earlier bucket wraps around to a large number, so one test checks both ends.
                let row = bucket.wrapping_sub(range.start as u32);
                self.updates[count] = Update { row, change };
                count += usize::from((row as usize) < range.len());
            }
        }
        self.updates.truncate(count);
        self.words_per_row.clear();
        self.words_per_row.resize(range.len(), 0);
        for update in &self.updates {
            self.words_per_row[update.row as usize] += 1;
        }
    }
}

struct UpdateBuckets<'a> {
    rows: &'a mut [f32],
    changes: &'a [f32],
    dim: usize,
    scratch: &'a BucketScratch,
}

impl Kernel for UpdateBuckets<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) {
        let Self {
            rows,
            changes,
            dim,
            scratch,
        } = self;
        for (index, update) in scratch.updates.iter().enumerate() {
            if let Some(upcoming) = scratch.updates.get(index + PREFETCH_DISTANCE) {
                prefetch_row(&rows[upcoming.row as usize * dim..][..dim]);
            }
            let row = update.row as usize;
            let scale = (MAX_WORDS_PER_UPDATE / scratch.words_per_row[row] as f32).min(1.0);
            let change = &changes[update.change as usize * dim..][..dim];
            add_scaled(&mut rows[row * dim..][..dim], scale, change);
        }
    }
}
