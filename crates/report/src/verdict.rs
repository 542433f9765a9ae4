//! Decides each claim.

use crate::description::{Claim, Contrast};
use crate::experiment::Experiment;
use crate::inference::{ALPHA, Estimate, Paired, holm};
use crate::results::Results;
use crate::row::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Holds,
    Reversed,
    Unclear,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Reversed => "reversed",
            Self::Unclear => "no clear difference",
        }
    }
}

/// A claim that was tested.
pub(crate) struct Verdict {
    pub claim: Claim,
    pub contrast: Contrast,
    pub paired: Paired,
    pub estimate: Estimate,
    /// The p-value after Holm's correction for the claim's family.
    pub p: f64,
    /// The number of claims in that family, including those that the run could not test.
    pub family_size: usize,
}

impl Verdict {
    pub fn outcome(&self) -> Outcome {
        let is_significant = self.p < ALPHA;
        if !is_significant {
            Outcome::Unclear
        } else if self.estimate.difference > 0.0 {
            Outcome::Holds
        } else {
            Outcome::Reversed
        }
    }

    /// The system that is claimed to score higher.
    pub fn system(&self) -> &str {
        &self.contrast.key.system
    }
}

/// The verdict on each claim that the run has the rows and the seeds to test.
pub(crate) fn verdicts(experiment: &Experiment) -> Vec<Verdict> {
    let claims = &experiment.description.claims;
    claims
        .chunk_by(|a, b| a.family == b.family)
        .flat_map(|family| decide_family(experiment.results, family))
        .collect()
}

fn decide_family(results: &Results, family: &[Claim]) -> Vec<Verdict> {
    let mut verdicts: Vec<Verdict> = family
        .iter()
        .filter_map(|claim| uncorrected(results, claim, family.len()))
        .collect();
    // An untested claim counts as a p-value of 1, so that running fewer tasks eases no test.
    let mut p_values: Vec<f64> = verdicts.iter().map(|verdict| verdict.p).collect();
    p_values.resize(family.len(), 1.0);
    for (verdict, p) in verdicts.iter_mut().zip(holm(&p_values)) {
        verdict.p = p;
    }
    verdicts
}

fn uncorrected(results: &Results, claim: &Claim, family_size: usize) -> Option<Verdict> {
    let contrast = claim.contrast.clone()?;
    let paired = Paired::of(results, &contrast.key, &contrast.rival_key())?;
    let estimate = paired.estimate();
    Some(Verdict {
        claim: claim.clone(),
        contrast,
        paired,
        estimate,
        p: estimate.p(),
        family_size,
    })
}

/// A verdict, as other programs read it.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Conclusion {
    /// The claim, in words.
    pub claim: String,
    /// The row that is claimed to score higher.
    #[serde(flatten)]
    pub key: Key,
    /// The system that it is compared with.
    pub rival: String,
    /// `holds`, `reversed` or `no clear difference`.
    pub verdict: &'static str,
    /// The row's mean score less the rival's, in points.
    pub difference: f64,
    /// The lower end of the difference's 95% confidence interval.
    pub low: f64,
    /// The upper end of that interval.
    pub high: f64,
    /// The p-value, after Holm's correction.
    pub p: f64,
}

impl Conclusion {
    fn of(verdict: Verdict) -> Self {
        let outcome = verdict.outcome();
        let interval = verdict.estimate.interval();
        Self {
            claim: verdict.claim.text,
            key: verdict.contrast.key,
            rival: verdict.contrast.rival,
            verdict: outcome.name(),
            difference: verdict.estimate.difference,
            low: interval.low,
            high: interval.high,
            p: verdict.p,
        }
    }
}

impl Results {
    /// The report's verdicts.
    pub fn verdicts(&self) -> Vec<Conclusion> {
        let verdicts = verdicts(&Experiment::new(self));
        verdicts.into_iter().map(Conclusion::of).collect()
    }
}
