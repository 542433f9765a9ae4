//! What a classifier remembers of its training.

use phrasemark_runtime::Classifier;
use phrasemark_runtime::internal::classifier::model_of;
use phrasemark_texts::internal::Hints;
use serde::{Deserialize, Serialize};

use super::settings::ClassifierSettings;

/// How the chosen settings did on rows that were held out from their fits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeldOut {
    /// The number of those rows.
    pub rows: usize,
    /// The percent of them that were right.
    pub accuracy: f64,
    /// The percent that have the commonest answer among them.
    pub majority_accuracy: f64,
}

/// The header of a classifier's file. It names no file, so that the bytes do not depend on names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The settings that were asked for.
    pub settings: ClassifierSettings,
    /// The seed.
    pub seed: u64,
    /// The rows that were learnt from.
    pub rows: usize,
    /// The C that was used.
    pub cost: f64,
    /// Whether the held-out rows were a development set, and not folds of the training set.
    pub has_dev: bool,
    /// The score on those rows, if any could be held out.
    pub held_out: Option<HeldOut>,
    /// How the training file was read.
    pub hints: Hints,
}

impl Record {
    /// A classifier's record, or `None` if its header is not one.
    pub fn of(classifier: &Classifier) -> Option<Self> {
        serde_json::from_slice(&model_of(classifier).header).ok()
    }
}
