//! The tagger's settings.

use phrasemark_io::{Error, Result};

/// How to train a tagger.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// LSTM units in each direction.
    pub hidden: usize,
    /// Whether the sentence is also read from right to left.
    pub bidirectional: bool,
    /// Passes over the training set. The best on the development set is kept.
    pub epochs: u32,
    /// Sentences in a step.
    pub batch: usize,
    /// The share of the LSTM's inputs and outputs dropped in training.
    pub dropout: f64,
    /// Adam's first learning rate, which falls in a line to 0.
    pub learning_rate: f64,
    /// A longer gradient is scaled down to this length.
    pub clip: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { hidden: 100, bidirectional: true, epochs: 20, batch: 32, dropout: 0.35, learning_rate: 0.004, clip: 5.0 }
    }
}

impl Settings {
    /// Refuses values that make no sense.
    pub fn check(&self) -> Result<()> {
        Error::unless_within("the tagger's hidden", self.hidden, 1..=4096)?;
        Error::unless_within("the tagger's epochs", self.epochs, 1..=10_000)?;
        Error::unless_within("the tagger's batch", self.batch, 1..=4096)?;
        Error::unless_within("the tagger's dropout", self.dropout, 0.0..=0.95)?;
        Error::unless_within("the tagger's learning-rate", self.learning_rate, 1e-8..=10.0)?;
        Error::unless_within("the tagger's clip", self.clip, 1e-3..=1e9)
    }
}
