//! How the test behaves on data with a comparison's own noise, and no true difference.

use std::collections::HashMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::{Paired, Variances, critical};

/// Enough to tell a rate of 5% to within one point.
const TRIALS: usize = 2000;
const POWER: f64 = 0.8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Calibration {
    /// Percent of trials that call equal systems different, at 5% and before correction.
    pub false_alarms: f64,
    /// The least true difference that four trials in five would find, after correction.
    pub detectable: f64,
}

impl Calibration {
    /// Each trial draws new seed effects, and flips the sign of each document's observed effect and
    /// of each seed's departure from it. `claims` is the number that p-values are corrected for.
    pub fn of(observed: &Paired, claims: usize) -> Self {
        let (
            Variances {
                seeds,
                documents,
                interaction,
            },
            count,
        ) = (observed.variances(), observed.seeds() as f64);
        let seed_deviation = (count * (seeds - interaction).max(0.0)).sqrt();
        // Observed means hold some of the interaction, and observed departures lack some.
        let (shrink, stretch) = (
            (1.0 - interaction / documents).max(0.0).sqrt(),
            (count / (count - 1.0).max(1.0)).sqrt(),
        );
        let means: Vec<f64> = (0..observed.documents())
            .map(|document| observed.mean_pull(document))
            .collect();
        let (mut rng, mut trial, mut criticals) = (
            Xoshiro256PlusPlus::seed_from_u64(1),
            observed.clone(),
            HashMap::new(),
        );
        let (mut alarms, mut needed) = (0, Vec::new());
        for _ in 0..TRIALS {
            let mut flip =
                |value: f64| f64::from_bits(value.to_bits() ^ (rng.random::<u64>() & 1 << 63));
            let effects: Vec<f64> = means.iter().map(|mean| flip(mean * shrink)).collect();
            for ((total, pulls), seen) in trial
                .totals
                .iter_mut()
                .zip(&mut trial.pulls)
                .zip(&observed.pulls)
            {
                (0..means.len()).for_each(|at| {
                    pulls[at] = effects[at] + flip((seen[at] - means[at]) * stretch)
                });
                *total = pulls.iter().sum();
                pulls
                    .iter_mut()
                    .for_each(|pull| *pull -= *total / means.len() as f64);
            }
            trial
                .totals
                .iter_mut()
                .for_each(|total| *total += seed_deviation * rng.sample::<f64, _>(StandardNormal));
            let estimate = trial.estimate();
            alarms += usize::from(estimate.p() < 0.05);
            // A true difference moves the estimate and leaves its error alone. Quantiles are slow,
            // so the degrees of freedom are rounded down to a tenth, and held to 100.
            let tenths = (estimate.freedom.min(100.0) * 10.0) as u32;
            let reach = *criticals
                .entry(tenths)
                .or_insert_with(|| critical(f64::from(tenths) / 10.0, 0.05 / claims as f64));
            needed.push(reach * estimate.error - estimate.difference);
        }
        needed.sort_by(f64::total_cmp);
        Self {
            false_alarms: 100.0 * alarms as f64 / TRIALS as f64,
            detectable: needed[(POWER * TRIALS as f64) as usize],
        }
    }
}
