//! The list of tasks.
//!
//! A new task needs only a variant here. Its title and main metric come with its results.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A way to test vectors or models.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Task {
    /// Named entities, by a BiLSTM-CRF.
    Ner,
    /// Word analogies.
    Analogy,
    /// Whether a phrase's words lie close together.
    Phrases,
    /// Word similarity.
    Similarity,
    /// Whether a mention is animate.
    Animacy,
    /// Whether two sentences mean the same.
    Paraphrase,
    /// Labels for texts or pairs. Only an applied run has it, since it tests no vectors.
    Classify,
}

impl Task {
    /// Every task.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name in flags, profiles and results.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Task {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if let Some(task) = Self::ALL.iter().find(|task| task.name() == name) {
            return Ok(*task);
        }
        let names: Vec<&str> = Self::ALL.iter().map(|task| task.name()).collect();
        Err(format!("the tasks are {}", names.join(", ")))
    }
}
