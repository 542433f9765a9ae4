//! The loss and gradient of one batch.
//!
//! For a target t, a word w has the logit t·w + bias(w) − ln E(w), where E(w) is how often w is
//! expected among the candidates. A pair's loss is −ln of its context's softmax among the
//! candidates and itself. The candidates' logits depend only on the target, so they are computed
//! once for each distinct target of a batch. That is about a tenth of the work of once for each
//! pair.
//!
//! A name that starts with `d_` is the gradient of the loss with respect to that value.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, Matrix, add_product, run_kernel};
use rayon::prelude::*;

use super::candidates::Candidates;
use super::weights::Weights;
use crate::arithmetic::add_scaled;
use crate::pairs::Pair;

/// The rows of a product that one task computes.
const ROWS_PER_TASK: usize = 48;

/// Adds the gradient of the sum of the pairs' losses to `gradient`, and returns that sum.
pub(super) fn add_gradient(
    weights: &Weights,
    pairs: &mut [Pair],
    candidates: &Candidates,
    gradient: &mut Weights,
    level: Level,
) -> f64 {
    pairs.sort_by_key(|pair| pair.target);
    let batch = Batch::new(weights, pairs, candidates, level);
    let backward = batch.backward();
    let d_candidates = batch.candidate_gradients(&backward.d_logits);

    let width = weights.width;
    for (&word, d_candidate) in candidates.words.iter().zip(d_candidates.chunks(width)) {
        add_scaled(gradient.context_mut(word), 1.0, d_candidate);
    }
    for (group, d_target) in batch.groups.iter().zip(backward.d_targets.chunks(width)) {
        // A target's last column is a constant.
        add_scaled(
            gradient.target_mut(group[0].target),
            1.0,
            &d_target[..width - 1],
        );
    }
    for (pair, term) in pairs.iter().zip(&backward.pair_terms) {
        let target = weights.target(pair.target);
        add_scaled(gradient.context_mut(pair.context), term.d_logit, target);
    }
    backward.pair_terms.iter().map(|term| term.loss).sum()
}

/// A batch, with the rows that it uses gathered into dense matrices.
struct Batch<'a> {
    weights: &'a Weights,
    candidates: &'a Candidates,
    level: Level,
    /// The pairs of each distinct target.
    groups: Vec<&'a [Pair]>,
    /// The shape is `[groups, width]`.
    target_rows: Vec<f32>,
    /// The shape is `[candidates, width]`.
    candidate_rows: Vec<f32>,
    /// The transpose of `candidate_rows`.
    candidate_columns: Vec<f32>,
}

struct Backward {
    /// The shape is `[groups, candidates]`.
    d_logits: Vec<f32>,
    /// The shape is `[groups, width]`.
    d_targets: Vec<f32>,
    /// One term for each pair, in order.
    pair_terms: Vec<PairTerm>,
}

struct PairTerm {
    loss: f64,
    /// The gradient of the context's logit, apart from any that it gets as a candidate.
    d_logit: f32,
}

impl<'a> Batch<'a> {
    /// `pairs` must be sorted by target.
    fn new(
        weights: &'a Weights,
        pairs: &'a [Pair],
        candidates: &'a Candidates,
        level: Level,
    ) -> Self {
        let width = weights.width;
        let groups: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.target == b.target).collect();
        let mut target_rows = Vec::with_capacity(groups.len() * width);
        for group in &groups {
            target_rows.extend_from_slice(weights.target(group[0].target));
        }
        let count = candidates.words.len();
        let mut candidate_rows = Vec::with_capacity(count * width);
        for &word in &candidates.words {
            candidate_rows.extend_from_slice(weights.context(word));
        }
        let candidate_columns = Matrix::new(&candidate_rows, count, width).t().to_vec();
        Self {
            weights,
            candidates,
            level,
            groups,
            target_rows,
            candidate_rows,
            candidate_columns,
        }
    }

    /// Computes the losses, and the gradients of the logits and the targets.
    fn backward(&self) -> Backward {
        let width = self.weights.width;
        let words = &self.candidates.words;
        let corrections: Vec<f32> = words
            .iter()
            .map(|word| -self.candidates.log_expected_count(*word))
            .collect();
        // This matrix is the batch's largest, so the gradients replace the logits in place.
        let mut logits = corrections.repeat(self.groups.len());
        let mut d_targets = vec![0.0; self.target_rows.len()];
        let tasks = (
            self.groups.par_chunks(ROWS_PER_TASK),
            self.target_rows.par_chunks(ROWS_PER_TASK * width),
            logits.par_chunks_mut(ROWS_PER_TASK * words.len()),
            d_targets.par_chunks_mut(ROWS_PER_TASK * width),
        );
        let pair_terms = tasks
            .into_par_iter()
            .flat_map_iter(|(groups, targets, logits, d_targets)| {
                self.backward_rows(groups, targets, logits, d_targets)
            })
            .collect();
        Backward {
            d_logits: logits,
            d_targets,
            pair_terms,
        }
    }

    /// Does one task's rows. `logits` starts as the corrections, and ends as the logits' gradients.
    fn backward_rows(
        &self,
        groups: &[&[Pair]],
        targets: &[f32],
        logits: &mut [f32],
        d_targets: &mut [f32],
    ) -> Vec<PairTerm> {
        let width = self.weights.width;
        let count = self.candidates.words.len();
        let target_rows = Matrix::new(targets, groups.len(), width);
        let candidate_columns = Matrix::new(&self.candidate_columns, width, count);
        add_product(self.level, logits, count, target_rows, candidate_columns);

        let mut terms = Vec::new();
        for (row, group) in groups.iter().enumerate() {
            let target = &targets[row * width..][..width];
            let logits = &mut logits[row * count..][..count];
            let d_target = &mut d_targets[row * width..][..width];
            self.backward_group(group, target, logits, d_target, &mut terms);
        }

        let d_logits = Matrix::new(logits, groups.len(), count);
        let candidate_rows = Matrix::new(&self.candidate_rows, count, width);
        add_product(self.level, d_targets, width, d_logits, candidate_rows);
        terms
    }

    /// Does the pairs of one target. It turns `logits` into their gradients, and adds to `d_target`
    /// the part that comes from the pairs' own contexts.
    fn backward_group(
        &self,
        pairs: &[Pair],
        target: &[f32],
        logits: &mut [f32],
        d_target: &mut [f32],
        terms: &mut Vec<PairTerm>,
    ) {
        let exponentials = run_kernel(self.level, Exponentiate { logits });
        let mut inverse_normalizers = 0.0;
        for pair in pairs {
            let context = self.weights.context(pair.context);
            let product: f32 = target.iter().zip(context).map(|(a, b)| a * b).sum();
            let correction = self.candidates.log_expected_count(pair.context);
            let logit = f64::from(product - correction - exponentials.max_logit);
            // A context that is also a candidate is already in the sum.
            let extra = if self.candidates.contains(pair.context) {
                0.0
            } else {
                logit.exp()
            };
            let normalizer = exponentials.sum + extra;
            let d_logit = (extra / normalizer - 1.0) as f32;
            inverse_normalizers += normalizer.recip();
            add_scaled(d_target, d_logit, context);
            terms.push(PairTerm {
                loss: normalizer.ln() - logit,
                d_logit,
            });
        }
        // A candidate's gradient is the sum of its probabilities over the pairs.
        for exponential in logits {
            *exponential *= inverse_normalizers as f32;
        }
    }

    /// The gradients of the candidates' rows, `d_logits`ᵀ × targets: `[candidates, width]`.
    fn candidate_gradients(&self, d_logits: &[f32]) -> Vec<f32> {
        let width = self.weights.width;
        let count = self.candidates.words.len();
        let groups = self.groups.len();
        let targets = Matrix::new(&self.target_rows, groups, width);
        let mut d_candidates = vec![0.0; self.candidate_rows.len()];
        let tasks = d_candidates.par_chunks_mut(ROWS_PER_TASK * width);
        tasks.enumerate().for_each(|(task, rows)| {
            let first = task * ROWS_PER_TASK;
            let columns = Matrix::strided(&d_logits[first..], groups, rows.len() / width, count);
            add_product(self.level, rows, width, columns.t(), targets);
        });
        d_candidates
    }
}

/// Replaces each logit by exp(logit − the greatest logit).
struct Exponentiate<'a> {
    logits: &'a mut [f32],
}

struct Exponentials {
    max_logit: f32,
    sum: f64,
}

impl Kernel for Exponentiate<'_> {
    type Output = Exponentials;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Exponentials {
        let registers = self.logits.chunks_exact(S::F32_LANES);
        let remainder = registers.remainder();
        let mut maxima = simd.splat_f32s(f32::MIN);
        for logits in registers {
            maxima = simd.max_f32s(maxima, simd.load(logits));
        }
        let mut max_logit = simd.reduce_max_f32s(maxima);
        for &logit in remainder {
            max_logit = max_logit.max(logit);
        }

        let mut sums = simd.splat_f32s(0.0);
        for values in self.logits.chunks_mut(S::F32_LANES) {
            let shifted = simd.sub_f32s(simd.load(values), simd.splat_f32s(max_logit));
            simd.store(values, simd.exp(shifted));
            // Loading the values again zeroes the lanes that lie past the end.
            sums = simd.add_f32s(sums, simd.load(values));
        }
        Exponentials {
            max_logit,
            sum: simd.reduce_sum_f32s(sums).into(),
        }
    }
}
