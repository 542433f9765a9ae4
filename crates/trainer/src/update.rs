//! Negative sampling (Mikolov et al. 2013) on one block of pairs.
//!
//! A pair (t, c) with negatives n has the loss −ln σ(t·c) − Σ ln σ(−t·n). Eight pairs share their
//! negatives, so a negative's row is loaded once for all eight.

use std::cell::Cell;

use phrasemark_simd::{Kernel, Lanes, prefetch};

use crate::pairs::Pair;

/// Pairs that share negatives.
pub(crate) const BATCH: usize = 8;
/// Negatives in one pass over a batch. Asking for more takes more passes.
const PASS: usize = 5;
/// Scores of a pair in one pass: its context's, then its negatives'.
const SCORES: usize = 1 + PASS;
/// The loss is for people to read, so one batch in this many is enough.
const LOSS_EVERY: usize = 64;
const NEXT: usize = (2 * BATCH + PASS).next_multiple_of(2);

pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    sum.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += scale * value);
}

/// A sum of pairs' losses.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Loss {
    pub sum: f64,
    pub pairs: u64,
}

impl Loss {
    pub fn plus(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            pairs: self.pairs + other.pairs,
        }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.pairs.max(1) as f64
    }
}

/// The work of one task: a shard of each table, and the pairs that lie in both.
pub(crate) struct Block<'a> {
    pub targets: &'a mut [f32],
    pub contexts: &'a mut [f32],
    pub dim: usize,
    pub stride: usize,
    pub pairs: &'a [Pair],
    /// Rows of `contexts`: an equal number for each batch of `pairs`.
    pub negatives: &'a [u32],
    pub rate: f32,
}

/// A shard as registers. A batch may name a row twice, which cells allow and `&mut` would not.
struct Rows<'a, S: Lanes> {
    cells: &'a [Cell<S::f32s>],
    stride: usize,
    used: usize,
}

impl<'a, S: Lanes> Rows<'a, S> {
    #[inline(always)]
    fn new(values: &'a mut [f32], dim: usize, stride: usize) -> Self {
        let cells = Cell::from_mut(bytemuck::cast_slice_mut(values)).as_slice_of_cells();
        Self {
            cells,
            stride: stride / S::F32_LANES,
            used: dim.div_ceil(S::F32_LANES),
        }
    }

    #[inline(always)]
    fn get(&self, row: u32) -> &'a [Cell<S::f32s>] {
        &self.cells[row as usize * self.stride..][..self.used]
    }
}

impl Kernel for Block<'_> {
    type Output = Loss;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Loss {
        // With the size a constant, loops unroll and bounds checks go.
        match (self.dim, self.stride) {
            (100, 112) => self.update(simd, 100, 112),
            (200, 208) => self.update(simd, 200, 208),
            (300, 304) => self.update(simd, 300, 304),
            (dim, stride) => self.update(simd, dim, stride),
        }
    }
}

impl Block<'_> {
    #[inline(always)]
    fn update<S: Lanes>(self, simd: S, dim: usize, stride: usize) -> Loss {
        let (targets, contexts) = (
            Rows::<S>::new(self.targets, dim, stride),
            Rows::<S>::new(self.contexts, dim, stride),
        );
        let batches = self.pairs.len().div_ceil(BATCH);
        let each = self.negatives.len() / batches.max(1);
        let mut loss = Loss::default();
        for at in 0..batches {
            let (pairs, later) =
                self.pairs[at * BATCH..].split_at(BATCH.min(self.pairs.len() - at * BATCH));
            let (negatives, later_negatives) = self.negatives[at * each..].split_at(each);
            // The last batch is measured too, so that a blow-up shows in the block where it happens.
            let measured = at % LOSS_EVERY == LOSS_EVERY - 1 || later.is_empty();
            for (pass, negatives) in negatives.chunks(PASS).enumerate() {
                let mut batch = Batch::new(&targets, &contexts, pairs, negatives, pass == 0);
                for (at, pair) in later.iter().take(BATCH).enumerate() {
                    (batch.next[at], batch.next[BATCH + at]) = (
                        targets.get(pair.target).as_ptr(),
                        contexts.get(pair.context).as_ptr(),
                    );
                }
                for (at, row) in later_negatives
                    .iter()
                    .skip(pass * PASS)
                    .take(PASS)
                    .enumerate()
                {
                    batch.next[2 * BATCH + at] = contexts.get(*row).as_ptr();
                }
                let scores = batch.scores(simd, targets.used);

                if measured {
                    loss.sum += batch.loss(&scores);
                }

                batch.step(simd, targets.used, &scores, self.rate);
            }
            loss.pairs += if measured { pairs.len() as u64 } else { 0 };
        }
        loss
    }
}

type Row<'a, S> = &'a [Cell<<S as phrasemark_simd::Simd>::f32s>];
/// A number for each score of each pair: `[score * BATCH + pair]`.
type PerScore = [f32; SCORES * BATCH];

/// One pass. Short batches and passes are filled out with repeats, whose weight is 0.
struct Batch<'a, S: Lanes> {
    targets: [Row<'a, S>; BATCH],
    contexts: [Row<'a, S>; BATCH],
    negatives: [Row<'a, S>; PASS],
    weights: PerScore,
    /// The next batch's rows, made up to an even number.
    next: [*const Cell<S::f32s>; NEXT],
}

impl<'a, S: Lanes> Batch<'a, S> {
    #[inline(always)]
    fn new(
        targets: &Rows<'a, S>,
        contexts: &Rows<'a, S>,
        pairs: &[Pair],
        negatives: &[u32],
        positive: bool,
    ) -> Self {
        let first = targets.get(0);
        let mut batch = Self {
            targets: [first; BATCH],
            contexts: [first; BATCH],
            negatives: [first; PASS],
            weights: [0.0; _],
            next: [first.as_ptr(); _],
        };
        let (mut context_rows, mut real) = ([0; BATCH], [0.0; BATCH]);
        for at in 0..BATCH {
            let pair = pairs[at.min(pairs.len() - 1)];
            (batch.targets[at], batch.contexts[at]) =
                (targets.get(pair.target), contexts.get(pair.context));
            (context_rows[at], real[at]) = (pair.context, f32::from(at < pairs.len()));
            batch.weights[at] = if positive { real[at] } else { 0.0 };
        }
        for k in 0..PASS {
            let row = negatives[k.min(negatives.len() - 1)];
            batch.negatives[k] = contexts.get(row);
            // A context is not its own negative, as in word2vec. Here that matters: its own shard
            // would draw it as many times too often as there are shards.
            for at in 0..BATCH {
                batch.weights[(1 + k) * BATCH + at] =
                    if (k < negatives.len()) & (row != context_rows[at]) {
                        real[at]
                    } else {
                        0.0
                    };
            }
        }
        batch
    }

    /// Asks for one column of two of the next batch's rows. Spread through the arithmetic like this,
    /// the requests overlap with it; made all at once, they would queue and stall it.
    #[inline(always)]
    fn ask_ahead(&self, first: usize, column: usize) {
        if S::F32_LANES >= 16 {
            prefetch(self.next[first].wrapping_add(column));
            prefetch(self.next[first + 1].wrapping_add(column));
        } else {
            // A cache line holds two columns or more, so the rows take turns.
            prefetch(self.next[first + column % 2].wrapping_add(column));
        }
    }

    /// The 48 dot products.
    #[inline(always)]
    fn scores(&self, simd: S, columns: usize) -> PerScore {
        let ([a, b], [c, d]) = (
            self.two_pairs(simd, columns, 0),
            self.two_pairs(simd, columns, 2),
        );
        let ([e, f], [g, h]) = (
            self.two_pairs(simd, columns, 4),
            self.two_pairs(simd, columns, 6),
        );
        let mut scores = [0.0; _];
        for (k, scores) in scores.chunks_exact_mut(BATCH).enumerate() {
            scores.copy_from_slice(&simd.sums([a[k], b[k], c[k], d[k], e[k], f[k], g[k], h[k]]));
        }
        scores
    }

    /// Two pairs' products, lane by lane: 12 sums, which fit AVX2's 16 registers.
    #[inline(always)]
    fn two_pairs(&self, simd: S, columns: usize, first: usize) -> [[S::f32s; SCORES]; 2] {
        let mut sums = [[simd.splat_f32s(0.0); SCORES]; 2];
        for column in 0..columns {
            self.ask_ahead(first, column);
            for (at, sums) in sums.iter_mut().enumerate() {
                let target = self.targets[first + at][column].get();
                sums[0] =
                    simd.mul_add_e_f32s(target, self.contexts[first + at][column].get(), sums[0]);
                for k in 0..PASS {
                    sums[1 + k] =
                        simd.mul_add_e_f32s(target, self.negatives[k][column].get(), sums[1 + k]);
                }
            }
        }
        sums
    }

    fn loss(&self, scores: &PerScore) -> f64 {
        let softplus = |x: f32| f64::from(if x > 20.0 { x } else { x.exp().ln_1p() });
        let signed = scores
            .iter()
            .enumerate()
            .map(|(at, score)| if at < BATCH { -score } else { *score });
        signed
            .zip(self.weights)
            .map(|(score, weight)| softplus(score) * f64::from(weight))
            .sum()
    }

    /// Adds rate × (label − σ(score)) × the other row to each row of each score.
    #[inline(always)]
    fn step(&self, simd: S, columns: usize, scores: &PerScore, rate: f32) {
        let mut steps: PerScore = [0.0; _];
        steps[..BATCH].fill(1.0);
        for at in (0..SCORES * BATCH / S::F32_LANES).map(|register| register * S::F32_LANES) {
            let error = simd.sub_f32s(
                simd.load(&steps[at..]),
                simd.sigmoid(simd.load(&scores[at..])),
            );
            let scale = simd.mul_f32s(simd.load(&self.weights[at..]), simd.splat_f32s(rate));
            simd.store(&mut steps[at..], simd.mul_f32s(error, scale));
        }
        // Two columns share the load of each step, where there are registers for both.
        let couples = if S::REGISTER_COUNT >= 32 {
            columns / 2
        } else {
            0
        };
        for couple in 0..couples {
            self.move_columns::<2>(simd, 2 * couple, &steps);
        }
        for column in 2 * couples..columns {
            self.move_columns::<1>(simd, column, &steps);
        }
    }

    #[inline(always)]
    fn move_columns<const N: usize>(&self, simd: S, first: usize, steps: &PerScore) {
        // The compiler would otherwise widen all 48 steps once, and spill them across cache lines.
        let (steps, zeros) = (std::hint::black_box(steps), [simd.splat_f32s(0.0); N]);
        let (mut negatives, mut changes) = ([zeros; PASS], [zeros; PASS]);
        for (values, row) in negatives.iter_mut().zip(&self.negatives) {
            for n in 0..N {
                values[n] = row[first + n].get();
            }
        }
        for at in 0..BATCH {
            let (mut target, mut moved, step) = (zeros, zeros, simd.splat_f32s(steps[at]));
            for n in 0..N {
                if BATCH + 2 * at < NEXT {
                    self.ask_ahead(BATCH + 2 * at, first + n);
                }
                let context = &self.contexts[at][first + n];
                target[n] = self.targets[at][first + n].get();
                moved[n] = simd.mul_add_e_f32s(step, context.get(), target[n]);
                context.set(simd.mul_add_e_f32s(step, target[n], context.get()));
            }
            for k in 0..PASS {
                let step = simd.splat_f32s(steps[(1 + k) * BATCH + at]);
                for n in 0..N {
                    moved[n] = simd.mul_add_e_f32s(step, negatives[k][n], moved[n]);
                    changes[k][n] = simd.mul_add_e_f32s(step, target[n], changes[k][n]);
                }
            }
            for (n, moved) in moved.into_iter().enumerate() {
                self.targets[at][first + n].set(moved);
            }
        }
        for (row, changes) in self.negatives.iter().zip(changes) {
            for n in 0..N {
                row[first + n].set(simd.add_f32s(row[first + n].get(), changes[n]));
            }
        }
    }
}
