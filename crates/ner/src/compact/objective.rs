//! The losses that a compact network is trained on.

use candle_core::Result;
use phrasemark_runtime::internal::compact::{BASE_OUTPUTS, ROLES};
use phrasemark_runtime::internal::{Packing, TagSet};

use crate::network::{Gradients, ScorePass, TrainableNetwork, tensor, with_values};

/// A smaller probability is taken as 0, before its products go subnormal and slow.
const NEGLIGIBLE: f32 = 1e-9;

/// A batch that has been given its scores.
pub(super) struct Scored<'a, L> {
    pub pass: ScorePass,
    pub packing: &'a Packing,
    /// Each row's label.
    pub labels: Vec<L>,
}

pub(super) trait Objective: Sync {
    type Label: Copy + Send + Sync;

    /// The number of scores that a token needs.
    fn outputs(&self) -> usize;

    /// The sum of the sentences' losses, and the gradients of that sum times `weight`.
    fn gradients(
        &self,
        network: &TrainableNetwork,
        batch: Scored<Self::Label>,
        weight: f32,
    ) -> Result<(f64, Gradients)>;
}

/// A head's objective: the CRF's likelihood of each token's tag.
impl Objective for TagSet {
    type Label = usize;

    fn outputs(&self) -> usize {
        self.count()
    }

    fn gradients(
        &self,
        network: &TrainableNetwork,
        batch: Scored<usize>,
        weight: f32,
    ) -> Result<(f64, Gradients)> {
        let pass = network.losses(batch.pass, batch.packing, self, batch.labels)?;
        let losses = pass.losses()?;
        let gradients = pass.backward(vec![weight; losses.len()])?;
        Ok((losses.into_iter().map(f64::from).sum(), gradients))
    }
}

/// What a corpus shows of a token. Each field has a bit for each answer that may be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartialLabel {
    /// Its roles in a name.
    pub roles: u32,
    /// Its cases in edited text.
    pub cases: u8,
}

/// A base's objective: the likelihood that each token's role and case are among the possible ones.
pub(super) struct RolesAndCases;

impl Objective for RolesAndCases {
    type Label = PartialLabel;

    fn outputs(&self) -> usize {
        BASE_OUTPUTS
    }

    fn gradients(
        &self,
        _: &TrainableNetwork,
        batch: Scored<PartialLabel>,
        weight: f32,
    ) -> Result<(f64, Gradients)> {
        let scores = batch.pass.scores();
        let mut d_scores = vec![0.0; scores.elem_count()];
        let loss = with_values([scores], |[scores]| {
            let rows = scores
                .chunks(BASE_OUTPUTS)
                .zip(d_scores.chunks_mut(BASE_OUTPUTS));
            let mut loss = 0.0;
            for ((scores, d_scores), label) in rows.zip(&batch.labels) {
                loss += partial_softmax(&scores[..ROLES], label.roles, &mut d_scores[..ROLES]);
                loss +=
                    partial_softmax(&scores[ROLES..], label.cases.into(), &mut d_scores[ROLES..]);
            }
            loss
        })?;
        for slope in &mut d_scores {
            *slope *= weight;
        }
        let d_scores = tensor(d_scores, scores.shape())?;
        Ok((loss, batch.pass.backward(&d_scores)?))
    }
}

/// Returns −ln of the probability of the `allowed` answers together, and writes its gradient.
pub fn partial_softmax(scores: &[f32], allowed: u32, gradient: &mut [f32]) -> f64 {
    let is_allowed = |answer: usize| allowed >> answer & 1 == 1;
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    let mut allowed_total = 0.0;
    for (answer, (factor, score)) in gradient.iter_mut().zip(scores).enumerate() {
        *factor = (score - highest).exp().max(NEGLIGIBLE);
        total += *factor;
        if is_allowed(answer) {
            allowed_total += *factor;
        }
    }
    for (answer, factor) in gradient.iter_mut().enumerate() {
        let given_label = if is_allowed(answer) {
            *factor / allowed_total
        } else {
            0.0
        };
        *factor = *factor / total - given_label;
    }
    f64::from((total / allowed_total).ln())
}
