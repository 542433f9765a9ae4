//! Samples a step's candidates from the log-uniform distribution over ranks, as TensorFlow does.

use rand::RngExt;

use crate::random::Rng;

/// Distinct words that a batch's contexts compete with.
pub(super) struct Candidates {
    pub words: Vec<u32>,
    /// For each word of the vocabulary, whether it is in `words`.
    is_chosen: Vec<bool>,
    /// The number of draws that it took to find them, repeats included.
    draws: u64,
}

impl Candidates {
    pub fn draw(vocabulary_size: usize, count: usize, rng: &mut Rng) -> Self {
        let mut words = Vec::with_capacity(count);
        let mut is_chosen = vec![false; vocabulary_size];
        let mut draws = 0;
        while words.len() < count {
            let rank = (vocabulary_size as f64 + 1.0).powf(rng.random()) as usize;
            let word = rank.clamp(1, vocabulary_size) - 1;
            draws += 1;
            if !is_chosen[word] {
                is_chosen[word] = true;
                words.push(word as u32);
            }
        }
        Self {
            words,
            is_chosen,
            draws,
        }
    }

    pub fn contains(&self, word: u32) -> bool {
        self.is_chosen[word as usize]
    }

    /// The logarithm of the probability that `word` is among the candidates.
    pub fn log_expected_count(&self, word: u32) -> f32 {
        let rank = f64::from(word) + 1.0;
        let per_draw = rank.recip().ln_1p() / (self.is_chosen.len() as f64 + 1.0).ln();
        // This is 1 − (1 − p)^draws, in a form that stays accurate for a small p.
        let log_never_drawn = self.draws as f64 * (-per_draw.min(1.0)).ln_1p();
        let expected = -log_never_drawn.exp_m1();
        expected.ln() as f32
    }
}
