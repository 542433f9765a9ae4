//! The base's own opinion of each tag, which a head adds to its scores as a product of experts.
//!
//! A head learns its training set's names and habits, and trusts them too far on other text. The
//! base has seen far more, so its advice counts for more the less familiar a passage is.

use std::ops::Range;

use super::base::ROLES;
use super::inputs::{Inputs, Table};
use super::network::Network;
use super::text::Text;

/// Added to each probability, so that the base can never rule a tag out.
const FLOOR: f32 = 0.03;
/// The most that unfamiliar text multiplies the advice's weight by.
const MAX_BOOST: f32 = 8.0;
/// A passage's novelty is taken as if it had this many more words of usual novelty.
const PRIOR_WORDS: f32 = 30.0;

/// How a base's roles map to a head's tags.
#[derive(Clone, Debug)]
pub struct Advice {
    /// For each role, the probability of each tag. It is empty if the head takes no advice.
    pub tags_of_roles: Vec<f32>,
    /// The weight of the advice's logarithm on familiar text.
    pub weight: f32,
    /// The share of words that the head's training did not see, in text like its own.
    pub usual_novelty: f32,
}

/// The words among some tokens, and those of them that a network does not know.
#[derive(Clone, Copy)]
struct Novelty {
    words: f32,
    unknown: f32,
}

impl Advice {
    /// No advice.
    pub const NONE: Self = Self {
        tags_of_roles: Vec::new(),
        weight: 0.0,
        usual_novelty: 1.0,
    };

    /// The share of words in some texts that a network does not know. It is above 0.
    pub fn novelty<'a>(network: &Network, texts: impl Iterator<Item = &'a Text>) -> f32 {
        let mut words = 1.0;
        let mut unknown = 1.0;
        for text in texts {
            let novelty = Novelty::of(network, text, 0..text.tokens.len());
            words += novelty.words;
            unknown += novelty.unknown;
        }
        unknown / words
    }

    /// Adds the advice to each token's `scores`.
    pub(super) fn add_to(&self, network: &Network, inputs: &Inputs, scores: &mut Table) {
        if self.tags_of_roles.is_empty() || self.weight == 0.0 {
            return;
        }
        let text = &inputs.text;
        let mut opinion = vec![0.0; scores.width];
        for passage in &text.passages {
            let tokens = text.tokens_of(passage);
            let weight = self.weight * self.boost(Novelty::of(network, text, tokens.clone()));
            for token in tokens {
                opinion.fill(FLOOR);
                let rows = self.tags_of_roles.chunks(self.tags_of_roles.len() / ROLES);
                for (&role, tags) in inputs.roles(token).iter().zip(rows) {
                    if role > 0.0 {
                        for (sum, tag) in opinion.iter_mut().zip(tags) {
                            *sum += role * tag;
                        }
                    }
                }
                for (score, &probability) in scores.row_mut(token).iter_mut().zip(&opinion) {
                    *score += weight * rough_ln(probability);
                }
            }
        }
    }

    fn boost(&self, novelty: Novelty) -> f32 {
        let unknown = novelty.unknown + PRIOR_WORDS * self.usual_novelty;
        let ratio = unknown / (novelty.words + PRIOR_WORDS) / self.usual_novelty;
        (ratio * ratio).clamp(1.0, MAX_BOOST)
    }
}

impl Novelty {
    fn of(network: &Network, text: &Text, tokens: Range<usize>) -> Self {
        let mut novelty = Self {
            words: 0.0,
            unknown: 0.0,
        };
        for word in tokens.map(|token| text.word_of(token)) {
            if text.folded(word).starts_with(char::is_alphabetic) {
                novelty.words += 1.0;
                novelty.unknown += f32::from(network.spelling.index.row(word.key).is_none());
            }
        }
        novelty
    }
}

/// ln x to within 0.03, from the bits of a positive number: the exponent is its whole logarithm to
/// base 2, and the mantissa interpolates. Unlike `f32::ln`, it is vectorised.
#[inline]
pub(super) fn rough_ln(x: f32) -> f32 {
    const MANTISSA_STEPS: f32 = (1 << 23) as f32;
    /// The exponent's bias, less half the interpolation's greatest error.
    const BIAS: f32 = 126.957;
    (x.to_bits() as i32 as f32 / MANTISSA_STEPS - BIAS) * std::f32::consts::LN_2
}
