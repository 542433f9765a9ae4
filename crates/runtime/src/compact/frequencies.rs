//! How frequent each word was in a head's training, which says what text the head is fit for.

use std::ops::Range;

use super::key::Key;
use super::text::Text;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};

const BUCKETS: usize = 1 << 15;
/// The share of probability that is spread evenly. It is the same for every head, so a word that
/// none has seen favours none.
const SMOOTHING: f32 = 0.2;
/// The steps of a stored surprisal in one nat.
const STEPS: f32 = 16.0;

/// A unigram language model over hashed words.
#[derive(Clone, Debug)]
pub struct WordFrequencies {
    surprisals: Vec<u8>,
}

impl WordFrequencies {
    /// Counts the keys of some tokens' words.
    pub fn count(words: impl Iterator<Item = Key>) -> Self {
        let mut counts = vec![0_u32; BUCKETS];
        for key in words {
            counts[key.bucket(BUCKETS)] += 1;
        }
        let total = counts.iter().sum::<u32>().max(1) as f32;
        let surprisals = counts.into_iter().map(|count| {
            let probability = (1.0 - SMOOTHING) * count as f32 / total + SMOOTHING / BUCKETS as f32;
            (-probability.ln() * STEPS).round() as u8
        });
        Self {
            surprisals: surprisals.collect(),
        }
    }

    /// The mean logarithm of the probabilities of some tokens.
    pub(super) fn log_likelihood(&self, text: &Text, tokens: Range<usize>) -> f32 {
        let count = tokens.len().max(1) as f32;
        let buckets = tokens.map(|token| text.word_of(token).key.bucket(BUCKETS));
        let sum: f32 = buckets
            .map(|bucket| f32::from(self.surprisals[bucket]))
            .sum();
        -sum / STEPS / count
    }
}

impl Stored for WordFrequencies {
    fn write(&self, out: &mut ContainerWriter) {
        out.part(&self.surprisals);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let surprisals = parts.part()?;
        require(surprisals.len() == BUCKETS)?;
        Ok(Self { surprisals })
    }
}
