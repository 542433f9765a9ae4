//! What a user may choose about a classifier's training.

use std::collections::BTreeMap;
use std::str::FromStr;

use phrasemark_io::Result;
use phrasemark_io::internal::check_range;
use serde::{Deserialize, Serialize};

/// How much each class's rows count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ClassWeights {
    /// Every row counts the same.
    #[default]
    None,
    /// Every class counts the same, so a rare one is predicted more often.
    Balanced,
    /// A row of each of these labels counts so many times, and any other row once.
    Given(BTreeMap<String, f64>),
}

impl FromStr for ClassWeights {
    type Err = &'static str;

    /// Reads `none`, `balanced`, or a list such as `spam=5,ham=1`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "none" => return Ok(Self::None),
            "balanced" => return Ok(Self::Balanced),
            _ => {}
        }
        let parse = |item: &str| {
            let (label, weight) = item.rsplit_once('=')?;
            Some((label.trim().to_owned(), weight.trim().parse().ok()?))
        };
        let weights: Option<_> = text.split(',').map(parse).collect();
        weights
            .map(Self::Given)
            .ok_or("give `balanced`, or labels with weights, such as `spam=5,ham=1`")
    }
}

/// The settings of a classifier. The defaults suit any labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ClassifierSettings {
    /// Whether it uses the word vectors of the built-in English base.
    pub base: bool,
    /// How much each class counts.
    pub class_weights: ClassWeights,
    /// The SVM's C; a higher one regularises less. By default it is chosen on held-out texts.
    pub cost: Option<f64>,
    /// Scores each label on its own, even if no training text has several.
    pub multi_label: bool,
    /// The smallest weights are dropped until the file is no larger than this, in millions of bytes.
    pub max_megabytes: f64,
}

impl Default for ClassifierSettings {
    fn default() -> Self {
        Self {
            base: true,
            class_weights: ClassWeights::None,
            cost: None,
            multi_label: false,
            max_megabytes: 12.0,
        }
    }
}

impl ClassifierSettings {
    /// Refuses a value that is out of range.
    pub fn check(&self) -> Result<()> {
        if let Some(cost) = self.cost {
            check_range("--cost", cost, 1e-4..=1e3)?;
        }
        if let ClassWeights::Given(weights) = &self.class_weights {
            for weight in weights.values() {
                check_range("a weight of --class-weights", *weight, 1e-3..=1e4)?;
            }
        }
        check_range("--max-megabytes", self.max_megabytes, 0.01..=4000.0)
    }
}
