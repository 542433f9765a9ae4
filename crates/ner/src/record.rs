//! What a tagger remembers of its training.

use phrasemark_io::{Error, Result};
use phrasemark_labels::Scheme;
use serde::{Deserialize, Serialize};

/// The loss and the score after one epoch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The mean loss of a training sentence.
    pub loss: f64,
    /// F1 on the development set, in percent.
    pub dev_f1: f64,
}

impl Epoch {
    pub(crate) fn log(self, number: usize, epochs: u32) {
        let Self { loss, dev_f1 } = self;
        log::info!(
            target: "phrasemark_ner::epochs",
            "epoch {number} of {epochs}, loss {loss:.3}, development F1 {dev_f1:.2}"
        );
    }
}

/// What someone who is given a tagger should know about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Card {
    /// What it learnt from.
    pub data: Vec<String>,
    /// The terms that come with that data, as far as they are known.
    pub licence: Option<String>,
    /// Who made that data.
    pub credits: Vec<String>,
    /// Its scores.
    pub scores: Vec<CardScore>,
    /// Where it is known to fail.
    pub weak_spots: Vec<String>,
}

/// A tagger's score on one set of labels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CardScore {
    /// The set.
    pub set: String,
    /// The tagger's F1, in percent.
    pub f1: f64,
    /// The F1 of a list of the names in its training set.
    pub name_list_f1: f64,
}

/// How a tagger was trained. These are fields of its file's header.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TrainingRecord {
    /// Each kind of tagger has its own settings.
    pub settings: serde_json::Value,
    /// The tag scheme of the training file.
    pub scheme: Scheme,
    pub epochs: Vec<Epoch>,
    #[serde(default)]
    pub card: Card,
}

impl TrainingRecord {
    /// A record with an empty card.
    pub fn new(settings: &impl Serialize, scheme: Scheme, epochs: Vec<Epoch>) -> Result<Self> {
        let settings = serde_json::to_value(settings);
        Ok(Self {
            settings: settings.map_err(|error| Error::Internal(error.to_string()))?,
            scheme,
            epochs,
            card: Card::default(),
        })
    }
}
