//! What a tagger remembers of its training.

use phrasemark_labels::Scheme;
use serde::{Deserialize, Serialize};

use crate::settings::Settings;

/// The loss and the score after one epoch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The mean loss of a training sentence.
    pub loss: f64,
    /// F1 on the development set, in percent.
    pub dev_f1: f64,
}

/// How a tagger was trained. These are fields of its file's header.
#[derive(Deserialize)]
pub(crate) struct TrainingRecord {
    pub settings: Settings,
    /// The tag scheme of the training file.
    pub scheme: Scheme,
    pub epochs: Vec<Epoch>,
}
