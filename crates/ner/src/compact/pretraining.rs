//! Trains a base's network, on labels that may be partial.

use phrasemark_io::Result;
use phrasemark_runtime::internal::compact::{Network, Precision};
use phrasemark_simd::Level;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::chunk::{Chunk, Labelled};
use super::learner::{Learner, LearnerSettings};
use super::objective::{PartialLabel, RolesAndCases};
use super::spelling::{SpellingCounts, SpellingSettings, SpellingTable};

/// The sentences in a step.
const BATCH: usize = 96;

/// A base's network in training.
pub struct Pretraining {
    learner: Learner<RolesAndCases>,
    rng: Xoshiro256PlusPlus,
}

impl Pretraining {
    /// A network with random weights, and a vector for each frequent spelling feature.
    pub fn new(
        counts: SpellingCounts,
        spelling: &SpellingSettings,
        settings: LearnerSettings,
        seed: u64,
        level: Level,
    ) -> Result<Self> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let table = SpellingTable::new(counts, spelling, None);
        let learner = Learner::new(RolesAndCases, table, settings, level, &mut rng)?;
        Ok(Self { learner, rng })
    }

    /// Makes one pass over some text, with the learning rates multiplied by `decay`. Returns the sum
    /// of the losses.
    pub fn learn(&mut self, groups: Vec<Labelled<PartialLabel>>, decay: f64) -> Result<f64> {
        let chunk = Chunk::new(groups, &self.learner.spelling);
        let mut loss = 0.0;
        for batch in chunk.batches(BATCH, &mut self.rng) {
            loss += self.learner.step(&chunk, &batch, decay, &mut self.rng)?;
        }
        Ok(loss)
    }

    /// The network as it is now.
    pub fn to_network(&self, precision: Precision) -> Result<Network> {
        self.learner.to_network(precision)
    }
}
