//! A claim that one system scores above another, as `results.json` stores it.

use serde::{Deserialize, Serialize};

use crate::row::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Paper {
    /// Singh, Weston and Levene, "Supervised Phrase-boundary Embeddings".
    Sphrase,
    /// Yin and Schütze, "An Exploration of Embeddings for Generalized Phrases".
    Generalized,
}

impl Paper {
    pub const BOTH: [Self; 2] = [Self::Sphrase, Self::Generalized];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sphrase => "SPhrase",
            Self::Generalized => "Yin and Schütze",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub text: String,
    /// The paper that makes the claim, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paper: Option<Paper>,
    /// The p-values of a family are corrected together. The claims with none form one family.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    /// `None` if the run lacks a system or the data. The claim still counts in the correction.
    pub contrast: Option<Contrast>,
    /// Why it has no contrast.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub untested: Option<String>,
    /// The gain that its paper reports, in points, if we have that figure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reported: Option<f64>,
    /// What it checks, if it is a control of our own and no one's claim.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control: Option<Control>,
    /// The name of the condition that it is tested under, in a run that has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// What the published run found, if this run is a preview of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<PublishedVerdict>,
}

impl Claim {
    /// Its text, with its condition if it has one.
    pub fn title(&self) -> String {
        match &self.condition {
            Some(condition) => format!("{} ({condition})", self.text),
            None => self.text.clone(),
        }
    }
}

/// What a control is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Control {
    /// It asks whether real phrases do more than random spans.
    Placebo,
    /// Its effect is known to be real, so a sound test finds it.
    Positive,
    /// Its two systems differ only in their seeds, so a sound test finds nothing.
    Negative,
}

/// A row of the published run's table of verdicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PublishedVerdict {
    #[serde(alias = "Verdict")]
    pub verdict: String,
    #[serde(alias = "Difference")]
    pub difference: f64,
}

/// The two rows that decide a claim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contrast {
    /// The row that is claimed to score higher.
    #[serde(flatten)]
    pub key: Key,
    /// The system that is claimed to score lower on the same test.
    pub rival: String,
}

impl Contrast {
    pub fn rival_key(&self) -> Key {
        self.key.with_system(&self.rival)
    }
}
