//! Negative sampling (Mikolov et al. 2013) on one block of pairs.
//!
//! A pair (t, c) with negatives n has the loss −ln σ(t·c) − Σ ln σ(−t·n). The pairs of a batch share
//! their negatives, which makes the negatives' part three small matrix products: the scores, the
//! negatives' changes, and the targets' changes. Each has a loop of its own, whose sums or steps
//! stay in registers. None is compiled for a particular dimension.
//!
//! In this file a column is one SIMD register's worth of a row.

use std::cell::Cell;

use phrasemark_simd::internal::{Kernel, Lanes, Simd, prefetch};

use crate::pairs::Pair;
use crate::rows::CACHE_LINE;
use crate::summary::Loss;

/// The pairs in a batch, which share their negatives.
pub(super) const BATCH: usize = 16;
/// The negatives in one pass over a batch. More negatives take more passes.
const NEGATIVES: usize = 5;
/// The scores of a pair in one pass: its context's, then its negatives'.
const SCORES: usize = 1 + NEGATIVES;
/// The loss is only reported, so it is measured on one batch in this many.
const LOSS_EVERY: usize = 64;

/// The work of one task: a target shard, a context shard, and the pairs that lie in both.
pub(super) struct BlockUpdate<'a> {
    pub targets: &'a mut [f32],
    pub contexts: &'a mut [f32],
    pub dim: usize,
    /// The values from the start of one row to the next.
    pub stride: usize,
    pub pairs: &'a [Pair],
    /// Rows of `contexts`: an equal number for each batch of `pairs`.
    pub negatives: &'a [u32],
    pub rate: f32,
}

impl Kernel for BlockUpdate<'_> {
    type Output = Loss;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Loss {
        let targets = Shard::<S>::new(self.targets, self.dim, self.stride);
        let contexts = Shard::<S>::new(self.contexts, self.dim, self.stride);
        let mut old_negatives = vec![[simd.splat_f32s(0.0); NEGATIVES]; targets.columns];
        let batches = self.pairs.len().div_ceil(BATCH);
        let negatives_per_batch = self.negatives.len() / batches.max(1);
        let mut loss = Loss::default();
        for (batch, pairs) in self.pairs.chunks(BATCH).enumerate() {
            let later_pairs = &self.pairs[batch * BATCH + pairs.len()..];
            // The last batch is measured too, so that divergence shows in the block where it
            // happens.
            let is_measured = batch % LOSS_EVERY == LOSS_EVERY - 1 || later_pairs.is_empty();
            let pairs = Padded::new(pairs);
            let next_pairs = later_pairs.first_chunk().unwrap_or(&pairs.items);

            let start = batch * negatives_per_batch;
            let end = start + negatives_per_batch;
            for first in (start..end).step_by(NEGATIVES) {
                let (negatives, later_negatives) =
                    self.negatives[first..].split_at(NEGATIVES.min(end - first));
                let negatives = Padded::new(negatives);
                let pass = Pass {
                    targets: &targets,
                    contexts: &contexts,
                    pairs: &pairs.items,
                    negatives: contexts.rows(negatives.items),
                    next_pairs,
                    next_negatives: later_negatives.first_chunk().unwrap_or(&negatives.items),
                };
                let mut mask = mask(&pairs, &negatives);
                if first > start {
                    // Only the first pass trains the pairs' own contexts.
                    mask[0] = [0.0; BATCH];
                }

                let scores = pass.scores(simd);
                if is_measured {
                    loss.sum += batch_loss(&scores, &mask);
                }
                let steps = steps(simd, &scores, &mask, self.rate);
                pass.update_negatives(simd, &steps, &mut old_negatives);
                pass.update_pairs(simd, &steps, &old_negatives);
            }
            if is_measured {
                loss.pairs += pairs.count as u64;
            }
        }
        loss
    }
}

/// A batch of pairs, or a pass's negatives. A short list is filled up with repeats of its first item.
struct Padded<T, const N: usize> {
    items: [T; N],
    /// How many of the items are real.
    count: usize,
}

impl<T: Copy, const N: usize> Padded<T, N> {
    #[inline(always)]
    fn new(real: &[T]) -> Self {
        let items = real.try_into().unwrap_or_else(|_| {
            let mut items = [real[0]; N];
            items[..real.len()].copy_from_slice(real);
            items
        });
        Self {
            items,
            count: real.len(),
        }
    }
}

/// A number for each score of each pair.
type PerScore = [[f32; BATCH]; SCORES];

/// 1 for each score that counts, and 0 for one that does not, such as padding.
#[inline(always)]
fn mask(pairs: &Padded<Pair, BATCH>, negatives: &Padded<u32, NEGATIVES>) -> PerScore {
    let mut mask = [[1.0; BATCH]; SCORES];
    // A context is not its own negative, as in word2vec. Here that matters: with P shards, its own
    // shard would draw it P times too often.
    for (mask, negative) in mask[1..].iter_mut().zip(negatives.items) {
        for (mask, pair) in mask.iter_mut().zip(&pairs.items) {
            *mask = if pair.context == negative { 0.0 } else { 1.0 };
        }
    }
    if pairs.count < BATCH || negatives.count < NEGATIVES {
        for (score, mask) in mask.iter_mut().enumerate() {
            let real = if score <= negatives.count {
                pairs.count
            } else {
                0
            };
            mask[real..].fill(0.0);
        }
    }
    mask
}

fn batch_loss(scores: &PerScore, mask: &PerScore) -> f64 {
    let mut loss = 0.0;
    for k in 0..SCORES {
        for (&score, mask) in scores[k].iter().zip(mask[k]) {
            let signed = if k == 0 { -score } else { score };
            loss += f64::from(softplus(signed)) * f64::from(mask);
        }
    }
    loss
}

/// ln(1 + eˣ), which equals x to the precision of an `f32` once x is over 20.
fn softplus(x: f32) -> f32 {
    if x > 20.0 { x } else { x.exp().ln_1p() }
}

/// For each score, rate × (label − σ(score)). That times each of its two rows is added to the other.
#[inline(always)]
fn steps<S: Lanes>(simd: S, scores: &PerScore, mask: &PerScore, rate: f32) -> PerScore {
    // Each step starts as its label, which is 1 for a context and 0 for a negative.
    let mut steps = [[0.0; BATCH]; SCORES];
    steps[0] = [1.0; BATCH];
    let flat_steps = steps.as_flattened_mut();
    for register in 0..SCORES * BATCH / S::F32_LANES {
        let at = register * S::F32_LANES;
        let probability = simd.sigmoid(simd.load(&scores.as_flattened()[at..]));
        let error = simd.sub_f32s(simd.load(&flat_steps[at..]), probability);
        let scale = simd.mul_f32s(simd.load(&mask.as_flattened()[at..]), simd.splat_f32s(rate));
        simd.store(&mut flat_steps[at..], simd.mul_f32s(error, scale));
    }
    steps
}

/// A column of a row. A batch may name a row twice, which cells allow and `&mut` would not.
type Column<S> = Cell<<S as Simd>::f32s>;

/// A shard, viewed as rows of registers.
struct Shard<'a, S: Lanes> {
    cells: &'a [Column<S>],
    /// The registers from the start of one row to the next.
    stride: usize,
    /// The registers of a row that hold any of its vector.
    columns: usize,
}

impl<'a, S: Lanes> Shard<'a, S> {
    #[inline(always)]
    fn new(values: &'a mut [f32], dim: usize, stride: usize) -> Self {
        let cells = Cell::from_mut(bytemuck::cast_slice_mut(values)).as_slice_of_cells();
        Self {
            cells,
            stride: stride / S::F32_LANES,
            columns: dim.div_ceil(S::F32_LANES),
        }
    }

    #[inline(always)]
    fn row(&self, row: u32) -> &'a [Column<S>] {
        &self.cells[row as usize * self.stride..][..self.columns]
    }

    #[inline(always)]
    fn rows<const N: usize>(&self, indexes: [u32; N]) -> [&'a [Column<S>]; N] {
        let mut rows = [&self.cells[..0]; N];
        for (row, index) in rows.iter_mut().zip(indexes) {
            *row = self.row(index);
        }
        rows
    }

    /// Where a row starts, for prefetching.
    #[inline(always)]
    fn address(&self, row: u32) -> *const Column<S> {
        self.cells.as_ptr().wrapping_add(row as usize * self.stride)
    }
}

/// One pass over a batch.
struct Pass<'p, 'a, S: Lanes> {
    targets: &'p Shard<'a, S>,
    contexts: &'p Shard<'a, S>,
    pairs: &'p [Pair; BATCH],
    negatives: [&'a [Column<S>]; NEGATIVES],
    /// The rows of the next pass are prefetched a column at a time from within the arithmetic, so that
    /// the two overlap. Made all at once, the requests would queue and stall it.
    next_pairs: &'p [Pair; BATCH],
    next_negatives: &'p [u32; NEGATIVES],
}

/// The rows of two pairs that are worked on together.
struct TwoPairs<'a, S: Lanes> {
    targets: [&'a [Column<S>]; 2],
    contexts: [&'a [Column<S>]; 2],
}

impl<'a, S: Lanes> Pass<'_, 'a, S> {
    /// The rows of the pairs `first` and `first + 1`.
    #[inline(always)]
    fn two_pairs(&self, first: usize) -> TwoPairs<'a, S> {
        let one = self.pairs[first];
        let other = self.pairs[first + 1];
        TwoPairs {
            targets: self.targets.rows([one.target, other.target]),
            contexts: self.contexts.rows([one.context, other.context]),
        }
    }

    /// The dot products of each target with its context and with each negative.
    #[inline(always)]
    fn scores(&self, simd: S) -> PerScore {
        let mut scores = [[0.0; BATCH]; SCORES];
        // `Lanes::sums` adds up eight registers at once.
        let mut partial = [[simd.splat_f32s(0.0); 8]; SCORES];
        for group in (0..BATCH).step_by(8) {
            for at in (0..8).step_by(2) {
                let sums = self.partial_scores(simd, group + at);
                for k in 0..SCORES {
                    partial[k][at] = sums[0][k];
                    partial[k][at + 1] = sums[1][k];
                }
            }
            for k in 0..SCORES {
                scores[k][group..group + 8].copy_from_slice(&simd.sums(partial[k]));
            }
        }
        scores
    }

    /// The dot products of the pairs `first` and `first + 1`, before their lanes are added up.
    /// Two pairs make 12 sums, which fit AVX2's 16 registers.
    #[inline(always)]
    fn partial_scores(&self, simd: S, first: usize) -> [[S::f32s; SCORES]; 2] {
        let columns = self.targets.columns;
        let TwoPairs { targets, contexts } = self.two_pairs(first);
        let next = [
            self.targets.address(self.next_pairs[first].target),
            self.targets.address(self.next_pairs[first + 1].target),
        ];
        let mut sums = [[simd.splat_f32s(0.0); SCORES]; 2];
        for column in 0..columns {
            let target = [targets[0][column].get(), targets[1][column].get()];
            for at in 0..2 {
                prefetch(next[at].wrapping_add(column));
                sums[at][0] =
                    simd.mul_add_e_f32s(target[at], contexts[at][column].get(), sums[at][0]);
            }
            for k in 0..NEGATIVES {
                let negative = self.negatives[k][column].get();
                for at in 0..2 {
                    sums[at][1 + k] = simd.mul_add_e_f32s(target[at], negative, sums[at][1 + k]);
                }
            }
        }
        sums
    }

    /// Moves the negatives, and leaves each column of them as it was in `old`.
    #[inline(always)]
    fn update_negatives(&self, simd: S, steps: &PerScore, old: &mut [[S::f32s; NEGATIVES]]) {
        let mut first = 0;
        while S::REGISTER_COUNT >= 32 && first + 4 <= self.targets.columns {
            self.update_negative_columns::<4>(simd, first, steps, old);
            first += 4;
        }
        while first + 2 <= self.targets.columns {
            self.update_negative_columns::<2>(simd, first, steps, old);
            first += 2;
        }
        if first < self.targets.columns {
            self.update_negative_columns::<1>(simd, first, steps, old);
        }
    }

    /// Does `N` columns from column `first`, with the changes summed over the batch in registers.
    #[inline(always)]
    fn update_negative_columns<const N: usize>(
        &self,
        simd: S,
        first: usize,
        steps: &PerScore,
        old: &mut [[S::f32s; NEGATIVES]],
    ) {
        // The compiler would otherwise widen all the steps once, and spill them across cache lines.
        let steps = std::hint::black_box(steps);
        let mut changes = [[simd.splat_f32s(0.0); N]; NEGATIVES];
        for (at, pair) in self.pairs.iter().enumerate() {
            let cells = &self.targets.row(pair.target)[first..first + N];
            let mut target = [simd.splat_f32s(0.0); N];
            for n in 0..N {
                target[n] = cells[n].get();
            }
            for k in 0..NEGATIVES {
                let step = simd.splat_f32s(steps[1 + k][at]);
                for n in 0..N {
                    changes[k][n] = simd.mul_add_e_f32s(step, target[n], changes[k][n]);
                }
            }
        }
        let old = &mut old[first..first + N];
        for (k, negative) in self.negatives.iter().enumerate() {
            let cells = &negative[first..first + N];
            for n in 0..N {
                old[n][k] = cells[n].get();
            }
            for n in (0..N).step_by(CACHE_LINE / S::F32_LANES) {
                prefetch(
                    self.contexts
                        .address(self.next_negatives[k])
                        .wrapping_add(first + n),
                );
            }
        }
        for (negative, change) in self.negatives.iter().zip(changes) {
            let cells = &negative[first..first + N];
            for n in 0..N {
                cells[n].set(simd.add_f32s(cells[n].get(), change[n]));
            }
        }
    }

    /// Moves the targets and their contexts, two pairs at a time, whose 12 steps stay in registers.
    #[inline(always)]
    fn update_pairs(&self, simd: S, steps: &PerScore, negatives: &[[S::f32s; NEGATIVES]]) {
        let columns = self.targets.columns;
        let negatives = &negatives[..columns];
        for first in (0..BATCH).step_by(2) {
            let TwoPairs { targets, contexts } = self.two_pairs(first);
            let next = [
                self.contexts.address(self.next_pairs[first].context),
                self.contexts.address(self.next_pairs[first + 1].context),
            ];
            let mut own_steps = [[simd.splat_f32s(0.0); SCORES]; 2];
            for k in 0..SCORES {
                for at in 0..2 {
                    own_steps[at][k] = simd.splat_f32s(steps[k][first + at]);
                }
            }
            for column in 0..columns {
                let negative = &negatives[column];
                let mut changes = [
                    simd.mul_f32s(own_steps[0][1], negative[0]),
                    simd.mul_f32s(own_steps[1][1], negative[0]),
                ];
                for k in 1..NEGATIVES {
                    for at in 0..2 {
                        changes[at] =
                            simd.mul_add_e_f32s(own_steps[at][1 + k], negative[k], changes[at]);
                    }
                }
                // The two pairs may share a row, so each reads its rows only after the last has written.
                for at in 0..2 {
                    prefetch(next[at].wrapping_add(column));
                    let target = targets[at][column].get();
                    let context = contexts[at][column].get();
                    let change = simd.mul_add_e_f32s(own_steps[at][0], context, changes[at]);
                    contexts[at][column].set(simd.mul_add_e_f32s(
                        own_steps[at][0],
                        target,
                        context,
                    ));
                    targets[at][column].set(simd.add_f32s(target, change));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
