//! The work of a step that lies between its matrix products.

use phrasemark_simd::internal::{Kernel, Lanes};

use super::batch::Batch;
use super::dense::Dense;
use crate::rows::{add_scaled, dot};

/// A step's pairs, and the current weights of their words.
pub(super) struct StepInputs<'a> {
    pub batch: &'a Batch<'a>,
    /// A row for each of the batch's targets. Its last column is always 1.
    pub targets: &'a Dense,
    /// A row for each of the batch's contexts. Its last column is the bias.
    pub contexts: &'a Dense,
    /// One for each of the batch's contexts.
    pub samplings: Vec<Sampling>,
}

/// How the sampling of candidates bears on one context.
#[derive(Clone, Copy)]
pub(super) struct Sampling {
    /// The logarithm of how often it is expected among the candidates.
    pub log_expected_count: f32,
    pub is_candidate: bool,
}

#[derive(Clone, Copy)]
pub(super) struct PairTerm {
    pub loss: f32,
    /// The gradient of the context's logit, apart from any that it gets as a candidate.
    pub d_logit: f32,
}

/// Normalises the softmax of one target's pairs.
pub(super) struct Normalise<'a> {
    pub inputs: &'a StepInputs<'a>,
    /// The target's index in the batch.
    pub target: usize,
    /// The candidates' logits, padded to whole registers with a very low value. Each is replaced by
    /// exp(logit − the greatest logit).
    pub logits: &'a mut [f32],
    /// The part of the target's gradient that comes from the pairs' own contexts is added to this.
    pub d_target: &'a mut [f32],
    /// Each pair's term is added to this.
    pub terms: &'a mut Vec<PairTerm>,
}

impl Kernel for Normalise<'_> {
    /// The factor that turns the exponentials into the gradients of the candidates' logits.
    type Output = f32;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> f32 {
        let StepInputs {
            batch,
            targets,
            contexts,
            ..
        } = *self.inputs;
        let max_logit = maximum(simd, self.logits);
        let candidate_sum = f64::from(exponentiate(simd, self.logits, max_logit));
        let log_candidate_sum = candidate_sum.ln();
        let target = targets.row(self.target);

        // A candidate's gradient is the sum of its probabilities over the pairs.
        let mut inverse_normalizers = 0.0;
        for &position in batch.targets.positions(self.target..self.target + 1) {
            let index = batch.contexts.index(batch.pairs[position as usize].context);
            let context = contexts.row(index);
            let sampling = self.inputs.samplings[index];
            let logit =
                f64::from(dot(simd, target, context) - sampling.log_expected_count - max_logit);
            let mut normalizer = candidate_sum;
            let mut log_normalizer = log_candidate_sum;
            // A context that is also a candidate is already in the sum.
            if !sampling.is_candidate {
                normalizer += logit.exp();
                log_normalizer = normalizer.ln();
            }
            let d_logit = (-candidate_sum / normalizer) as f32;
            inverse_normalizers += normalizer.recip();
            add_scaled(self.d_target, d_logit, context);
            self.terms.push(PairTerm {
                loss: (log_normalizer - logit) as f32,
                d_logit,
            });
        }
        inverse_normalizers as f32
    }
}

#[inline(always)]
fn maximum<S: Lanes>(simd: S, values: &[f32]) -> f32 {
    // Two chains, so that neither waits for its last result.
    let mut maxima = [simd.splat_f32s(f32::MIN); 2];
    for registers in values.chunks(2 * S::F32_LANES) {
        for (maxima, register) in maxima.iter_mut().zip(registers.chunks_exact(S::F32_LANES)) {
            *maxima = simd.max_f32s(*maxima, simd.load(register));
        }
    }
    simd.reduce_max_f32s(simd.max_f32s(maxima[0], maxima[1]))
}

/// Replaces each value by exp(value − `shift`), and returns their sum.
#[inline(always)]
fn exponentiate<S: Lanes>(simd: S, values: &mut [f32], shift: f32) -> f32 {
    let mut sums = simd.splat_f32s(0.0);
    for register in values.chunks_exact_mut(S::F32_LANES) {
        let exponential = simd.exp(simd.sub_f32s(simd.load(register), simd.splat_f32s(shift)));
        simd.store(register, exponential);
        sums = simd.add_f32s(sums, exponential);
    }
    simd.reduce_sum_f32s(sums)
}

/// Adds to some contexts' gradients the part that comes from their own pairs.
pub(super) struct OwnPairsGradient<'a> {
    pub inputs: &'a StepInputs<'a>,
    /// The gradient of the context's logit, for each position in the batch.
    pub d_logits: &'a [f32],
    /// The index of the first context.
    pub first: usize,
    pub d_contexts: &'a mut [f32],
}

impl Kernel for OwnPairsGradient<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) {
        let StepInputs { batch, targets, .. } = *self.inputs;
        for (index, d_context) in (self.first..).zip(self.d_contexts.chunks_mut(targets.stride)) {
            for &position in batch.contexts.positions(index..index + 1) {
                let target = batch.targets.index(batch.pairs[position as usize].target);
                add_scaled(
                    d_context,
                    self.d_logits[position as usize],
                    targets.row(target),
                );
            }
        }
    }
}
