//! word2vec's subsampling of frequent words (Mikolov et al. 2013).

use rand::Rng as _;

use crate::random::Rng;

/// The least threshold, as a count. In a tiny corpus every word is frequent, and the rule alone
/// would leave no pair. At the default `sample`, this matters only under 100,000 tokens.
const MIN_THRESHOLD: f64 = 10.0;

/// Keeps an id of frequency f with probability (√(f/t) + 1) · t/f, where t is the setting `sample`.
#[derive(Debug, PartialEq)]
pub(super) struct Subsampler {
    /// Each id's probability, out of 2³². The last entry is certain, and stands for all rarer ids.
    keep_chances: Vec<u32>,
}

impl Subsampler {
    /// `counts` must be in falling order. A `sample` of 0 keeps everything.
    pub fn new(counts: &[u64], sample: f64) -> Self {
        let total: u64 = counts.iter().sum();
        let threshold = (sample * total as f64).max(MIN_THRESHOLD);
        let mut keep_chances = Vec::new();
        for &count in counts {
            let count = count as f64;
            let chance = ((count / threshold).sqrt() + 1.0) * threshold / count;
            if sample == 0.0 || chance >= 1.0 {
                break;
            }
            keep_chances.push((chance * f64::from(u32::MAX)) as u32);
        }
        keep_chances.push(u32::MAX);
        Self { keep_chances }
    }

    /// Always takes one draw, even for an id that is certain to be kept.
    #[inline(always)]
    pub fn keeps(&self, id: u32, rng: &mut Rng) -> bool {
        let index = (id as usize).min(self.keep_chances.len() - 1);
        rng.next_u32() <= self.keep_chances[index]
    }
}
