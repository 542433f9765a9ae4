//! Character n-grams (Bojanowski et al. 2017) on top of the block scheme.
//!
//! An n-gram belongs to words in every shard, so no block can own it. Instead episodes are short.
//! Before one, each of its targets is set to the mean of its rows. After it, whatever that target
//! moved is added to each of those rows, as fastText adds its gradient, in the order of the words.

use std::sync::atomic::{AtomicBool, Ordering};

use phrasemark_vectors::for_each_hash;
use rayon::prelude::*;

use crate::Subwords;
use crate::pairs::Pair;
use crate::shards::Table;
use crate::update::add_scaled;

/// Chunks in an episode.
pub(crate) const EPISODE: usize = 4;
/// The words that share an n-gram all moved without seeing each other, so their sum would overshoot.
/// It is scaled down to this many words' worth.
const MOST_SHARERS: f32 = 4.0;

pub(crate) struct Parts {
    dim: usize,
    /// Each word's buckets.
    buckets: Vec<Box<[u32]>>,
    pub own: Vec<f32>,
    pub shared: Vec<f32>,
    /// Whether each word is a target in this episode.
    wanted: Vec<AtomicBool>,
    /// Those words, and their vectors at its start.
    active: Vec<u32>,
    held: Vec<f32>,
}

impl Parts {
    pub fn new(
        names: &[String],
        dim: usize,
        subwords: Subwords,
        mut start_value: impl FnMut() -> f32,
    ) -> Self {
        let of_word = |name: &String| {
            let mut buckets = Vec::new();
            for_each_hash(name.as_bytes(), subwords.lengths, |hash| {
                buckets.push(hash % subwords.buckets as u32)
            });
            buckets.into()
        };
        let [own, shared] = [names.len(), subwords.buckets]
            .map(|rows| (0..rows * dim).map(|_| start_value()).collect());
        let wanted = names.iter().map(|_| AtomicBool::new(false)).collect();
        Self {
            dim,
            buckets: names.par_iter().map(of_word).collect(),
            own,
            shared,
            wanted,
            active: Vec::new(),
            held: Vec::new(),
        }
    }

    pub fn want(&self, pairs: &[Pair]) {
        pairs
            .iter()
            .for_each(|pair| self.wanted[pair.target as usize].store(true, Ordering::Relaxed));
    }

    /// The vectors of some words, one after another.
    pub fn means(&self, words: &[u32]) -> Vec<f32> {
        let mut means = vec![0.0; words.len() * self.dim];
        means
            .par_chunks_mut(self.dim)
            .zip(words)
            .for_each(|(mean, &word)| {
                let buckets = &self.buckets[word as usize];
                let share = (1.0 + buckets.len() as f32).recip();
                add_scaled(mean, share, &self.own[word as usize * self.dim..]);
                buckets.iter().for_each(|&bucket| {
                    add_scaled(mean, share, &self.shared[bucket as usize * self.dim..])
                });
            });
        means
    }

    /// Sets each wanted target to the mean of its rows.
    pub fn compose(&mut self, targets: &mut Table) {
        self.active = (0..)
            .zip(&mut self.wanted)
            .filter_map(|(word, wanted)| std::mem::take(wanted.get_mut()).then_some(word))
            .collect();
        self.held = self.means(&self.active);
        self.active
            .iter()
            .zip(self.held.chunks(self.dim))
            .for_each(|(word, mean)| targets.vector_mut(*word)[..self.dim].copy_from_slice(mean));
    }

    /// Hands what those targets have moved since then on to their rows.
    pub fn spread(&mut self, targets: &mut Table) {
        let Self {
            dim,
            buckets,
            own,
            shared,
            active,
            held,
            ..
        } = self;
        for (&word, moved) in active.iter().zip(held.chunks_mut(*dim)) {
            moved
                .iter_mut()
                .zip(targets.vector_mut(word))
                .for_each(|(start, end)| *start = *end - *start);
            add_scaled(&mut own[word as usize * *dim..], 1.0, moved);
        }
        // Each task takes a range of buckets. How they are parted changes no bucket's sum.
        let part = (shared.len() / *dim).div_ceil(rayon::current_num_threads());
        shared
            .par_chunks_mut(part * *dim)
            .enumerate()
            .for_each(|(number, rows)| {
                let (mut sharers, mut moves) = (vec![0_u32; part], Vec::new());
                for (at, &word) in active.iter().enumerate() {
                    let own = buckets[word as usize]
                        .iter()
                        .map(|&bucket| (bucket as usize).wrapping_sub(number * part));
                    moves.extend(
                        own.filter(|row| *row < part)
                            .inspect(|row| sharers[*row] += 1)
                            .map(|row| (row, at)),
                    );
                }

                for (row, at) in moves {
                    add_scaled(
                        &mut rows[row * *dim..][..*dim],
                        (MOST_SHARERS / sharers[row] as f32).min(1.0),
                        &held[at * *dim..],
                    );
                }
            });
    }
}
