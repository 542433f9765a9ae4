//! The test between two systems' predictions, each from one run or from several seeds.
//!
//! The runs share their test documents, and so are paired by document. One system's seeds have nothing
//! to do with another's, so each system adds its own variance between seeds, as in Welch's test.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::estimate::{ALPHA, Estimate, critical_value};
use super::paired::{Paired, SeedScore};
use crate::tally::Counts;

/// The chance with which the least detectable difference is found.
const POWER: f64 = 0.8;

/// A system's counts, for each run and each document.
pub(crate) type Runs<'a> = &'a [Vec<Counts>];

/// The test of one system's micro-averaged F1, less another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SystemTest {
    pub estimate: Estimate,
    /// The two-sided p-value, before any correction.
    pub p: f64,
    /// Whether that is from McNemar's exact test, and not from the estimate.
    pub is_exact: bool,
}

impl SystemTest {
    /// Each system has a run or more, and each run the same two documents or more.
    pub fn of(ours: Runs, theirs: Runs) -> Self {
        let estimate = estimate(ours, theirs);
        let exact = match (ours, theirs) {
            ([ours], [theirs]) => mcnemar(ours, theirs),
            _ => None,
        };
        Self {
            estimate,
            p: exact.unwrap_or(estimate.p()),
            is_exact: exact.is_some(),
        }
    }

    /// The least true difference that the strictest of `tests` corrected tests finds four times in five.
    pub fn least_detectable(&self, tests: usize) -> f64 {
        let freedom = self.estimate.degrees_of_freedom;
        let for_power = StudentsT::new(0.0, 1.0, freedom).map_or(0.0, |t| t.inverse_cdf(POWER));
        (critical_value(freedom, ALPHA / tests as f64) + for_power) * self.estimate.standard_error
    }
}

fn estimate(ours: Runs, theirs: Runs) -> Estimate {
    let systems = [ours, theirs].map(|runs| Paired {
        differences: runs.iter().map(|run| SeedScore::of_run(run)).collect(),
    });
    let [our_mean, their_mean] = systems.each_ref().map(Paired::mean);
    let difference = our_mean.minus(&their_mean).unwrap_or(our_mean);
    let total = difference.total;
    let documents = Paired {
        differences: vec![difference],
    }
    .variances()
    .documents;

    // Only the documents on which the systems part say anything. Counting all of them would call four
    // wins in four significant.
    let parts = |document: &usize| {
        ours.iter()
            .chain(theirs)
            .any(|run| run[*document] != ours[0][*document])
    };
    let document_freedom = ((0..ours[0].len()).filter(parts).count() as f64 - 1.0).max(1.0);

    let mut seeds = 0.0;
    let mut interaction = 0.0;
    let mut least_freedom = document_freedom;
    let mut uncertainty = documents.powi(2) / document_freedom;
    for system in systems.iter().filter(|system| system.seeds() > 1) {
        let variances = system.variances();
        let freedom = (system.seeds() - 1) as f64;
        seeds += variances.seeds;
        interaction += variances.interaction;
        least_freedom = least_freedom.min(freedom);
        uncertainty += variances.seeds.powi(2) / freedom;
    }
    // The floor is that of the paired test, for the same reason.
    let variance = (documents + seeds - interaction).max(f64::max(documents, seeds) / 2.0);
    Estimate {
        difference: total,
        standard_error: variance.sqrt(),
        degrees_of_freedom: (variance.powi(2) / uncertainty).max(least_freedom),
    }
}

/// McNemar's exact test, or `None` unless each document is one answer that is right or wrong.
fn mcnemar(ours: &[Counts], theirs: &[Counts]) -> Option<f64> {
    if !ours
        .iter()
        .chain(theirs)
        .all(|counts| counts.gold == 1 && counts.found == 1)
    {
        return None;
    }
    let pairs = || ours.iter().zip(theirs);
    let wins = pairs()
        .filter(|(ours, theirs)| ours.correct > theirs.correct)
        .count() as u64;
    let losses = pairs()
        .filter(|(ours, theirs)| ours.correct < theirs.correct)
        .count() as u64;
    let tail = Binomial::new(0.5, wins + losses)
        .ok()?
        .cdf(wins.min(losses));
    Some((2.0 * tail).min(1.0))
}

#[cfg(test)]
mod tests;
