//! The tagger's settings.

use phrasemark_io::{Error, Result};

/// What a tagger may use beyond each word's frozen vector.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Feature {
    /// A word's shape, and how common it is with and without a capital.
    Case,
    /// Its affixes and character trigrams.
    Characters,
    /// A learnt change to its vector.
    Tuning,
    /// The name that it lies in, among the table's entries such as `New_York`, and that name's vector.
    Names,
    /// The document's topic, and the word's other mentions in it.
    Document,
}

impl std::str::FromStr for Feature {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let named = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name);
        serde::Deserialize::deserialize(named).map_err(|error| error.to_string())
    }
}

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
    /// Adam's first learning rate, which falls in a line to 0.
    pub learning_rate: f64,
    /// A longer gradient is scaled down to this length.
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
    /// The best tagger that we know, as chosen on CoNLL-2003's development set. Tuning added nothing there.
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

    /// Refuses values that make no sense.
    pub fn check(&self) -> Result<()> {
        Error::unless_within("the tagger's hidden", self.hidden, 1..=4096)?;
        Error::unless_within("the tagger's epochs", self.epochs, 1..=10_000)?;
        Error::unless_within("the tagger's batch", self.batch, 1..=4096)?;
        Error::unless_within("the tagger's dropout", self.dropout, 0.0..=0.95)?;
        Error::unless_within(
            "the tagger's learning-rate",
            self.learning_rate,
            1e-8..=10.0,
        )?;
        Error::unless_within("the tagger's clip", self.clip, 1e-3..=1e9)
    }
}
