//! Decides each claim.

use crate::description::{Claim, Contrast};
use crate::experiment::Experiment;
use crate::inference::{ALPHA, Estimate, Paired, holm};
use crate::results::Results;
use crate::row::Key;
use crate::task::Task;

/// The smallest gains that would be worth a change of method, in points. They are the same for every run.
const USEFUL_F1: f64 = 0.5;
const USEFUL_ACCURACY: f64 = 1.0;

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

/// An outcome, with the two kinds of "no clear difference" told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Holds,
    Reversed,
    /// The whole interval lies below the gain at stake.
    RuledOut,
    /// The run can show neither a gain nor that the gain at stake is absent.
    Open,
}

impl Finding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Reversed => "reversed",
            Self::RuledOut => "ruled out",
            Self::Open => "open",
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

    /// The paper's own gain if we have it, or else the smallest useful one.
    pub fn gain_at_stake(&self) -> f64 {
        self.claim.reported.unwrap_or(match self.contrast.key.task {
            Task::Ner => USEFUL_F1,
            _ => USEFUL_ACCURACY,
        })
    }

    fn excludes_gain_at_stake(&self) -> bool {
        self.estimate.interval().high < self.gain_at_stake()
    }

    pub fn finding(&self) -> Finding {
        match self.outcome() {
            Outcome::Holds => Finding::Holds,
            Outcome::Reversed => Finding::Reversed,
            Outcome::Unclear if self.excludes_gain_at_stake() => Finding::RuledOut,
            Outcome::Unclear => Finding::Open,
        }
    }

    /// What the interval says of the gain at stake, where that adds to the outcome.
    pub fn remark(&self) -> Option<String> {
        let is_reported = self.claim.reported.is_some();
        let whose = if is_reported {
            "the paper's"
        } else {
            "a useful"
        };
        let gain = format!("{whose} {:+.1}", self.gain_at_stake());
        match self.finding() {
            Finding::RuledOut => Some(format!("{gain} is ruled out")),
            Finding::Open => Some(format!("{gain} is open")),
            Finding::Holds if self.excludes_gain_at_stake() => Some(format!("less than {gain}")),
            Finding::Holds | Finding::Reversed => None,
        }
    }

    /// The system that is claimed to score higher.
    pub fn system(&self) -> &str {
        &self.contrast.key.system
    }
}

/// Splits a run's verdicts into the families that were corrected together.
pub(crate) fn families(verdicts: &[Verdict]) -> impl Iterator<Item = &[Verdict]> {
    verdicts.chunk_by(|a, b| a.claim.family == b.claim.family)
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
    /// The same as `verdict`, except that no clear difference is `ruled out` if the interval lies below
    /// `gain_at_stake`, and otherwise `open`.
    pub finding: &'static str,
    /// `paper_difference` if there is one, or else the smallest useful gain.
    pub gain_at_stake: f64,
    /// The gain that the claim's paper reports, if we have that figure.
    pub paper_difference: Option<f64>,
    /// Whether it is one of our own controls, and so no one's claim.
    pub is_control: bool,
}

impl Conclusion {
    fn of(verdict: Verdict) -> Self {
        let outcome = verdict.outcome();
        let interval = verdict.estimate.interval();
        Self {
            claim: verdict.claim.title(),
            finding: verdict.finding().name(),
            gain_at_stake: verdict.gain_at_stake(),
            paper_difference: verdict.claim.reported,
            is_control: verdict.claim.control.is_some(),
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
