//! The weights of the softmax model, and one step of training them.

use phrasemark_simd::Level;

use super::adam::{self, AdamMatrix, Clock, MAX_STEPS_BEHIND};
use super::batch::Batch;
use super::candidates::Candidates;
use super::dense::Dense;
use super::gradient::Workspace;
use crate::pairs::Pair;

/// The target and context embeddings, each of shape `[words, width]`.
///
/// A context's last column is its bias. A target's is always 1, so a dot product includes the bias.
pub(super) struct SoftmaxModel {
    targets: AdamMatrix,
    contexts: AdamMatrix,
    /// The rows of each that the current step uses.
    step_targets: Dense,
    step_contexts: Dense,
    words: usize,
    /// The length of a vector, plus one.
    pub width: usize,
    level: Level,
    pub clock: Clock,
}

impl SoftmaxModel {
    /// The targets start at random values, and the contexts at zero.
    pub fn new(
        words: usize,
        dim: usize,
        level: Level,
        mut initializer: impl FnMut() -> f32,
    ) -> Self {
        let width = dim + 1;
        let mut targets = vec![1.0; words * width];
        for row in targets.chunks_mut(width) {
            row[..dim].fill_with(&mut initializer);
        }
        Self {
            targets: AdamMatrix::new(targets, width),
            contexts: AdamMatrix::new(vec![0.0; words * width], width),
            step_targets: Dense::new(width),
            step_contexts: Dense::new(width),
            words,
            width,
            level,
            clock: Clock::default(),
        }
    }

    /// Takes one step on the mean loss of `pairs`, and returns the sum of their losses.
    pub fn step(
        &mut self,
        pairs: &[Pair],
        candidates: &Candidates,
        workspace: &mut Workspace,
    ) -> f64 {
        if self.clock.recent == MAX_STEPS_BEHIND {
            self.catch_up();
        }
        let batch = Batch::new(pairs, &candidates.words, self.words);
        let catch_ups = self.clock.catch_ups();
        let mut target_rows = self.targets.rows(&batch.targets.words);
        let mut context_rows = self.contexts.rows(&batch.contexts.words);
        for (rows, copies) in [
            (&mut target_rows, &mut self.step_targets),
            (&mut context_rows, &mut self.step_contexts),
        ] {
            adam::catch_up(rows, &catch_ups, self.level);
            copies.gather(rows.len(), |index| rows[index].weights);
        }
        let gradient =
            workspace.gradient(&batch, &self.step_targets, &self.step_contexts, candidates);

        self.clock.tick();
        adam::step(
            &mut target_rows,
            &gradient.targets.values,
            pairs.len(),
            self.clock,
            self.level,
        );
        adam::step(
            &mut context_rows,
            &gradient.contexts.values,
            pairs.len(),
            self.clock,
            self.level,
        );
        gradient.loss
    }

    /// Brings every row up to date. Do so before the weights are read, or the learning rate changes.
    pub fn catch_up(&mut self) {
        let catch_ups = self.clock.catch_ups();
        self.targets.catch_up_all(&catch_ups, self.level);
        self.contexts.catch_up_all(&catch_ups, self.level);
        self.clock.recent = 0;
    }

    /// The matrices that a checkpoint holds, in its order.
    pub fn matrices(&mut self) -> [&mut [f32]; 6] {
        let [targets, target_firsts, target_seconds] = self.targets.matrices();
        let [contexts, context_firsts, context_seconds] = self.contexts.matrices();
        [
            targets,
            contexts,
            target_firsts,
            context_firsts,
            target_seconds,
            context_seconds,
        ]
    }

    pub fn target_weights(&self) -> &[f32] {
        &self.targets.weights
    }

    /// The targets without their last column: `[words, dim]`.
    pub fn word_vectors(&self) -> Vec<f32> {
        let dim = self.width - 1;
        let mut vectors = Vec::with_capacity(self.words * dim);
        for row in self.targets.weights.chunks(self.width) {
            vectors.extend_from_slice(&row[..dim]);
        }
        vectors
    }
}
