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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
