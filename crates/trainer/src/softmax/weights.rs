//! The parameters of the softmax model.

use std::ops::Range;

/// The target and context embeddings, each of shape `[words, width]`.
///
/// A context's last column is its bias. A target's is always 1, so a dot product includes the bias.
pub(super) struct Weights {
    pub targets: Vec<f32>,
    pub contexts: Vec<f32>,
    /// The length of a vector, plus one.
    pub width: usize,
}

impl Weights {
    pub fn zeros(words: usize, width: usize) -> Self {
        Self {
            targets: vec![0.0; words * width],
            contexts: vec![0.0; words * width],
            width,
        }
    }

    /// The targets start at random values, and the contexts at zero.
    pub fn initial(words: usize, dim: usize, mut initializer: impl FnMut() -> f32) -> Self {
        let mut weights = Self::zeros(words, dim + 1);
        for row in weights.targets.chunks_mut(dim + 1) {
            row[..dim].fill_with(&mut initializer);
            row[dim] = 1.0;
        }
        weights
    }

    pub fn words(&self) -> usize {
        self.targets.len() / self.width
    }

    pub fn target(&self, word: u32) -> &[f32] {
        &self.targets[self.row(word)]
    }

    pub fn context(&self, word: u32) -> &[f32] {
        &self.contexts[self.row(word)]
    }

    pub fn target_mut(&mut self, word: u32) -> &mut [f32] {
        let row = self.row(word);
        &mut self.targets[row]
    }

    pub fn context_mut(&mut self, word: u32) -> &mut [f32] {
        let row = self.row(word);
        &mut self.contexts[row]
    }

    fn row(&self, word: u32) -> Range<usize> {
        let start = word as usize * self.width;
        start..start + self.width
    }

    /// The targets without their last column: `[words, dim]`.
    pub fn word_vectors(&self) -> Vec<f32> {
        let dim = self.width - 1;
        let mut vectors = Vec::with_capacity(self.words() * dim);
        for row in self.targets.chunks(self.width) {
            vectors.extend_from_slice(&row[..dim]);
        }
        vectors
    }
}
