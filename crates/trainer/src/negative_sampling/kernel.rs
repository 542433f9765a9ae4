//! Negative sampling (Mikolov et al. 2013) on one block of pairs.
//!
//! A pair (t, c) with negatives n has the loss −ln σ(t·c) − Σ ln σ(−t·n). Eight pairs share their
//! negatives, so a negative's row is loaded once for all eight.
//!
//! In this file a column is one SIMD register's worth of a row.

use std::cell::Cell;

use phrasemark_simd::internal::{Kernel, Lanes, Simd, prefetch};

use crate::pairs::Pair;
use crate::summary::Loss;

/// The pairs in a batch, which share their negatives.
pub(super) const BATCH: usize = 8;
/// The negatives in one pass over a batch. More negatives take more passes.
const NEGATIVES: usize = 5;
/// The scores of a pair in one pass: its context's, then its negatives'.
const SCORES: usize = 1 + NEGATIVES;
/// The loss is only reported, so it is measured on one batch in this many.
const LOSS_EVERY: usize = 64;
/// The rows that a pass prefetches, two at a time: the next targets, contexts and negatives.
const PREFETCHED_ROWS: usize = (2 * BATCH + NEGATIVES).next_multiple_of(2);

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
        // The common sizes are compiled as constants, which unrolls loops and removes bounds
        // checks.
        match (self.dim, self.stride) {
            (100, 112) => self.update(simd, 100, 112),
            (200, 208) => self.update(simd, 200, 208),
            (300, 304) => self.update(simd, 300, 304),
            (dim, stride) => self.update(simd, dim, stride),
        }
    }
}

impl BlockUpdate<'_> {
    #[inline(always)]
    fn update<S: Lanes>(self, simd: S, dim: usize, stride: usize) -> Loss {
        let targets = Shard::<S>::new(self.targets, dim, stride);
        let contexts = Shard::<S>::new(self.contexts, dim, stride);
        let columns = targets.columns;
        let batches = self.pairs.len().div_ceil(BATCH);
        let negatives_per_batch = self.negatives.len() / batches.max(1);
        let mut loss = Loss::default();
        for batch in 0..batches {
            let pairs_left = &self.pairs[batch * BATCH..];
            let (pairs, later_pairs) = pairs_left.split_at(BATCH.min(pairs_left.len()));
            let negatives_left = &self.negatives[batch * negatives_per_batch..];
            let (negatives, later_negatives) = negatives_left.split_at(negatives_per_batch);
            // The last batch is measured too, so that divergence shows in the block where it
            // happens.
            let is_measured = batch % LOSS_EVERY == LOSS_EVERY - 1 || later_pairs.is_empty();

            for (number, negatives) in negatives.chunks(NEGATIVES).enumerate() {
                let mut pass = Pass::new(&targets, &contexts, pairs, negatives, number);
                for (at, pair) in later_pairs.iter().take(BATCH).enumerate() {
                    pass.upcoming[at] = targets.row(pair.target).as_ptr();
                    pass.upcoming[BATCH + at] = contexts.row(pair.context).as_ptr();
                }
                let next_negatives = later_negatives.iter().skip(number * NEGATIVES);
                for (at, row) in next_negatives.take(NEGATIVES).enumerate() {
                    pass.upcoming[2 * BATCH + at] = contexts.row(*row).as_ptr();
                }

                let scores = pass.scores(simd, columns);
                if is_measured {
                    loss.sum += pass.loss(&scores);
                }
                pass.step(simd, columns, &scores, self.rate);
            }
            if is_measured {
                loss.pairs += pairs.len() as u64;
            }
        }
        loss
    }
}

/// A row, as registers. A batch may name a row twice, which cells allow and `&mut` would not.
type Row<'a, S> = &'a [Cell<<S as Simd>::f32s>];

/// A shard, viewed as rows of registers.
struct Shard<'a, S: Lanes> {
    cells: &'a [Cell<S::f32s>],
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
    fn row(&self, row: u32) -> Row<'a, S> {
        &self.cells[row as usize * self.stride..][..self.columns]
    }
}

/// A number for each score of each pair, at `[score * BATCH + pair]`.
type PerScore = [f32; SCORES * BATCH];

/// One pass over a batch. A short batch or list of negatives is padded with repeats.
struct Pass<'a, S: Lanes> {
    targets: [Row<'a, S>; BATCH],
    contexts: [Row<'a, S>; BATCH],
    negatives: [Row<'a, S>; NEGATIVES],
    /// This is 1 for a score that counts, and 0 for one that does not, such as padding.
    mask: PerScore,
    /// The rows of the next batch, to be prefetched.
    upcoming: [*const Cell<S::f32s>; PREFETCHED_ROWS],
}

impl<'a, S: Lanes> Pass<'a, S> {
    /// Only the pass whose `number` is 0 trains the pairs' own contexts.
    #[inline(always)]
    fn new(
        targets: &Shard<'a, S>,
        contexts: &Shard<'a, S>,
        pairs: &[Pair],
        negatives: &[u32],
        number: usize,
    ) -> Self {
        let placeholder = targets.row(0);
        let mut pass = Self {
            targets: [placeholder; BATCH],
            contexts: [placeholder; BATCH],
            negatives: [placeholder; NEGATIVES],
            mask: [0.0; _],
            upcoming: [placeholder.as_ptr(); _],
        };
        let mut context_rows = [0; BATCH];
        let mut pair_mask = [0.0; BATCH];
        for at in 0..BATCH {
            let pair = pairs[at.min(pairs.len() - 1)];
            pass.targets[at] = targets.row(pair.target);
            pass.contexts[at] = contexts.row(pair.context);
            context_rows[at] = pair.context;
            pair_mask[at] = f32::from(at < pairs.len());
            pass.mask[at] = if number == 0 { pair_mask[at] } else { 0.0 };
        }
        for k in 0..NEGATIVES {
            let row = negatives[k.min(negatives.len() - 1)];
            pass.negatives[k] = contexts.row(row);
            // A context is not its own negative, as in word2vec. Here that matters: with P shards,
            // its own shard would draw it P times too often.
            for at in 0..BATCH {
                let counts = (k < negatives.len()) & (row != context_rows[at]);
                pass.mask[(1 + k) * BATCH + at] = if counts { pair_mask[at] } else { 0.0 };
            }
        }
        pass
    }

    /// Prefetches one column of the upcoming rows `first` and `first + 1`.
    ///
    /// These calls are spread through the arithmetic so that they overlap with it. Made all at
    /// once, they would queue and stall it.
    #[inline(always)]
    fn prefetch_two_rows(&self, first: usize, column: usize) {
        if S::F32_LANES >= 16 {
            prefetch(self.upcoming[first].wrapping_add(column));
            prefetch(self.upcoming[first + 1].wrapping_add(column));
        } else {
            // A cache line holds two columns or more, so the rows take turns.
            prefetch(self.upcoming[first + column % 2].wrapping_add(column));
        }
    }

    /// The 48 dot products.
    #[inline(always)]
    fn scores(&self, simd: S, columns: usize) -> PerScore {
        // The calls are written out so that each has a constant offset. A letter is one pair.
        let [a, b] = self.partial_scores(simd, columns, 0);
        let [c, d] = self.partial_scores(simd, columns, 2);
        let [e, f] = self.partial_scores(simd, columns, 4);
        let [g, h] = self.partial_scores(simd, columns, 6);
        let mut scores = [0.0; _];
        for (k, scores) in scores.chunks_exact_mut(BATCH).enumerate() {
            scores.copy_from_slice(&simd.sums([a[k], b[k], c[k], d[k], e[k], f[k], g[k], h[k]]));
        }
        scores
    }

    /// The dot products of the pairs `first` and `first + 1`, before their lanes are added up.
    /// Two pairs make 12 sums, which fit AVX2's 16 registers.
    #[inline(always)]
    fn partial_scores(&self, simd: S, columns: usize, first: usize) -> [[S::f32s; SCORES]; 2] {
        let mut sums = [[simd.splat_f32s(0.0); SCORES]; 2];
        for column in 0..columns {
            self.prefetch_two_rows(first, column);
            for (at, sums) in sums.iter_mut().enumerate() {
                let target = self.targets[first + at][column].get();
                let context = self.contexts[first + at][column].get();
                sums[0] = simd.mul_add_e_f32s(target, context, sums[0]);
                for k in 0..NEGATIVES {
                    let negative = self.negatives[k][column].get();
                    sums[1 + k] = simd.mul_add_e_f32s(target, negative, sums[1 + k]);
                }
            }
        }
        sums
    }

    fn loss(&self, scores: &PerScore) -> f64 {
        let mut loss = 0.0;
        for (at, (&score, mask)) in scores.iter().zip(self.mask).enumerate() {
            let is_context = at < BATCH;
            let signed = if is_context { -score } else { score };
            loss += f64::from(softplus(signed)) * f64::from(mask);
        }
        loss
    }

    /// For each score, adds rate × (label − σ(score)) × each of its two rows to the other.
    #[inline(always)]
    fn step(&self, simd: S, columns: usize, scores: &PerScore, rate: f32) {
        // Each step starts as its label, which is 1 for a context and 0 for a negative.
        let mut steps: PerScore = [0.0; _];
        steps[..BATCH].fill(1.0);
        for register in 0..SCORES * BATCH / S::F32_LANES {
            let at = register * S::F32_LANES;
            let label = simd.load(&steps[at..]);
            let error = simd.sub_f32s(label, simd.sigmoid(simd.load(&scores[at..])));
            let scale = simd.mul_f32s(simd.load(&self.mask[at..]), simd.splat_f32s(rate));
            simd.store(&mut steps[at..], simd.mul_f32s(error, scale));
        }
        // Two columns share the load of each step, if there are enough registers for both.
        let double_columns = if S::REGISTER_COUNT >= 32 {
            columns / 2
        } else {
            0
        };
        for double in 0..double_columns {
            self.update_columns::<2>(simd, 2 * double, &steps);
        }
        for column in 2 * double_columns..columns {
            self.update_columns::<1>(simd, column, &steps);
        }
    }

    /// Applies the steps to `N` columns of every row, from column `first`.
    ///
    /// Targets and contexts are updated pair by pair. The negatives' changes are summed in
    /// registers, and applied at the end.
    #[inline(always)]
    fn update_columns<const N: usize>(&self, simd: S, first: usize, steps: &PerScore) {
        // The compiler would otherwise widen all 48 steps once, and spill them across cache lines.
        let steps = std::hint::black_box(steps);
        let zeros = [simd.splat_f32s(0.0); N];
        let mut negatives = [zeros; NEGATIVES];
        for (values, row) in negatives.iter_mut().zip(&self.negatives) {
            for n in 0..N {
                values[n] = row[first + n].get();
            }
        }
        let mut negative_changes = [zeros; NEGATIVES];
        for at in 0..BATCH {
            let mut old_target = zeros;
            let mut new_target = zeros;
            let step = simd.splat_f32s(steps[at]);
            for n in 0..N {
                // `scores` has prefetched the first `BATCH` upcoming rows.
                if BATCH + 2 * at < PREFETCHED_ROWS {
                    self.prefetch_two_rows(BATCH + 2 * at, first + n);
                }
                let context = &self.contexts[at][first + n];
                old_target[n] = self.targets[at][first + n].get();
                new_target[n] = simd.mul_add_e_f32s(step, context.get(), old_target[n]);
                context.set(simd.mul_add_e_f32s(step, old_target[n], context.get()));
            }
            for k in 0..NEGATIVES {
                let step = simd.splat_f32s(steps[(1 + k) * BATCH + at]);
                let change = &mut negative_changes[k];
                for n in 0..N {
                    new_target[n] = simd.mul_add_e_f32s(step, negatives[k][n], new_target[n]);
                    change[n] = simd.mul_add_e_f32s(step, old_target[n], change[n]);
                }
            }
            for (n, value) in new_target.into_iter().enumerate() {
                self.targets[at][first + n].set(value);
            }
        }
        for (row, change) in self.negatives.iter().zip(negative_changes) {
            for n in 0..N {
                row[first + n].set(simd.add_f32s(row[first + n].get(), change[n]));
            }
        }
    }
}

/// ln(1 + eˣ), which equals x to the precision of an `f32` once x is over 20.
fn softplus(x: f32) -> f32 {
    if x > 20.0 { x } else { x.exp().ln_1p() }
}

#[cfg(test)]
mod tests;
