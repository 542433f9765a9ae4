//! Simulates the paired test on data with a comparison's own noise, and no true difference.

use std::collections::HashMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::estimate::{ALPHA, critical_value};
use super::paired::Paired;

/// This many trials measure a rate of 5% to within one point.
const TRIALS: usize = 2000;
const POWER: f64 = 0.8;
/// Beyond this, Student's t is close enough to the normal distribution.
const MAX_DEGREES_OF_FREEDOM: f64 = 100.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Calibration {
    /// The percent of trials that call equal systems different, before correction.
    pub false_alarms: f64,
    /// The least true difference that four trials in five would find, after correction.
    pub detectable: f64,
}

impl Calibration {
    /// `family_size` is the number of claims that p-values are corrected for.
    pub fn of(observed: &Paired, family_size: usize) -> Self {
        let model = NullModel::fit(observed);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut critical_values = CriticalValues {
            alpha: ALPHA / family_size as f64,
            by_tenths: HashMap::new(),
        };

        let mut trial = observed.clone();
        let mut false_alarms = 0;
        let mut needed_differences = Vec::with_capacity(TRIALS);
        for _ in 0..TRIALS {
            model.sample(&mut trial, &mut rng);
            let estimate = trial.estimate();
            if estimate.p() < ALPHA {
                false_alarms += 1;
            }
            // A true difference moves the estimate and leaves its error alone.
            let margin = critical_values.get(estimate.degrees_of_freedom) * estimate.standard_error;
            needed_differences.push(margin - estimate.difference);
        }
        needed_differences.sort_by(f64::total_cmp);
        Self {
            false_alarms: 100.0 * f64::from(false_alarms) / TRIALS as f64,
            detectable: needed_differences[(POWER * TRIALS as f64) as usize],
        }
    }
}

/// The noise of an observed comparison, without its difference.
struct NullModel {
    /// The standard deviation of a seed's effect.
    seed_deviation: f64,
    /// Each document's effect.
    document_effects: Vec<f64>,
    /// For each seed, its deviation from each document's mean.
    interactions: Vec<Vec<f64>>,
}

impl NullModel {
    fn fit(observed: &Paired) -> Self {
        let variances = observed.variances();
        let seeds = observed.seeds() as f64;
        // Observed means hold some of the interaction, and observed deviations lack some.
        let shrink = (1.0 - variances.interaction / variances.documents)
            .max(0.0)
            .sqrt();
        let stretch = (seeds / (seeds - 1.0).max(1.0)).sqrt();

        let means: Vec<f64> = (0..observed.documents())
            .map(|document| observed.mean_influence(document))
            .collect();
        let mut interactions = Vec::new();
        for seed in &observed.differences {
            let pairs = seed.influences.iter().zip(&means);
            interactions.push(pairs.map(|(own, mean)| (own - mean) * stretch).collect());
        }
        Self {
            seed_deviation: (seeds * (variances.seeds - variances.interaction).max(0.0)).sqrt(),
            document_effects: means.iter().map(|mean| mean * shrink).collect(),
            interactions,
        }
    }

    /// Overwrites `trial` with a random sign for each effect and interaction, and new seed effects.
    fn sample(&self, trial: &mut Paired, rng: &mut Xoshiro256PlusPlus) {
        let effects: Vec<f64> = self
            .document_effects
            .iter()
            .map(|effect| with_random_sign(*effect, rng))
            .collect();
        for (seed, interactions) in trial.differences.iter_mut().zip(&self.interactions) {
            for (document, influence) in seed.influences.iter_mut().enumerate() {
                *influence = effects[document] + with_random_sign(interactions[document], rng);
            }
            seed.total = seed.influences.iter().sum();
            let mean = seed.total / effects.len() as f64;
            for influence in &mut seed.influences {
                *influence -= mean;
            }
        }
        for seed in &mut trial.differences {
            seed.total += self.seed_deviation * rng.sample::<f64, _>(StandardNormal);
        }
    }
}

/// Flips the sign bit directly, since a branch on a random bit is mispredicted half the time.
fn with_random_sign(value: f64, rng: &mut Xoshiro256PlusPlus) -> f64 {
    const SIGN_BIT: u64 = 1 << 63;
    f64::from_bits(value.to_bits() ^ (rng.random::<u64>() & SIGN_BIT))
}

/// A cache of quantiles, which are slow. Degrees of freedom are rounded down to a tenth.
struct CriticalValues {
    alpha: f64,
    by_tenths: HashMap<u32, f64>,
}

impl CriticalValues {
    fn get(&mut self, degrees_of_freedom: f64) -> f64 {
        let tenths = (degrees_of_freedom.min(MAX_DEGREES_OF_FREEDOM) * 10.0) as u32;
        let compute = || critical_value(f64::from(tenths) / 10.0, self.alpha);
        *self.by_tenths.entry(tenths).or_insert_with(compute)
    }
}
