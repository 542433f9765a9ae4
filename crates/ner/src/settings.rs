//! The tagger's settings.

use phrasemark_io::Result;
use phrasemark_io::internal::check_range;
use phrasemark_runtime::Feature;
use phrasemark_runtime::internal::{Direction, LstmShape};

/// How to train a tagger. The default is the SPhrase paper's, which has no features.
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
    /// Adam's initial learning rate, which decays linearly to 0.
    pub learning_rate: f64,
    /// A gradient with a greater norm is scaled down to this norm.
    pub clip: f64,
    /// What it uses beyond the frozen vectors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<Feature>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hidden: 100,
            bidirectional: true,
            epochs: 20,
            batch: 32,
            dropout: 0.35,
            learning_rate: 0.004,
            clip: 5.0,
            features: Vec::new(),
        }
    }
}

impl Settings {
    /// The best tagger that we know, as chosen on CoNLL-2003's development set. Tuning added
    /// nothing there.
    pub fn strong() -> Self {
        let features = vec![
            Feature::Case,
            Feature::Characters,
            Feature::Names,
            Feature::Document,
        ];
        Self {
            hidden: 128,
            epochs: 18,
            dropout: 0.5,
            learning_rate: 0.0025,
            features,
            ..Self::default()
        }
    }

    /// The same with some features added, and then some left out.
    pub fn with_features(mut self, added: &[Feature], left_out: &[Feature]) -> Self {
        self.features.extend(added);
        self.features.retain(|feature| !left_out.contains(feature));
        self.features.sort();
        self.features.dedup();
        self
    }

    /// The sizes of the LSTM, for inputs of this length.
    pub(crate) fn lstm_shape(&self, inputs: usize) -> LstmShape {
        let directions = if self.bidirectional {
            Direction::BOTH
        } else {
            Direction::FORWARD_ONLY
        };
        LstmShape {
            inputs,
            hidden: self.hidden,
            directions,
        }
    }

    /// Refuses values that are out of range.
    pub fn check(&self) -> Result<()> {
        check_range(
            "the tagger's hidden",
            self.hidden,
            1..=LstmShape::MAX_HIDDEN,
        )?;
        check_range("the tagger's epochs", self.epochs, 1..=10_000)?;
        check_range("the tagger's batch", self.batch, 1..=4096)?;
        check_range("the tagger's dropout", self.dropout, 0.0..=0.95)?;
        check_range(
            "the tagger's learning-rate",
            self.learning_rate,
            1e-8..=10.0,
        )?;
        check_range("the tagger's clip", self.clip, 1e-3..=1e9)
    }
}
