//! A compact tagger's settings.

use phrasemark_io::Result;
use phrasemark_runtime::Feature;
use phrasemark_runtime::internal::compact::Precision;

use crate::settings::Settings;

/// How to train a compact tagger. The defaults were chosen on development data, and suit any labels.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompactSettings {
    /// Passes over the training set. By default a smaller set gets more.
    pub epochs: Option<u32>,
    /// LSTM units in each direction. By default there are more if the base cannot do much of the work.
    pub hidden: Option<usize>,
    /// Sentences in a step. By default a smaller set has smaller steps.
    pub batch: Option<usize>,
    /// The share of the LSTM's outputs dropped in training. Somewhat fewer of its inputs are.
    pub dropout: f64,
    /// Adam's initial learning rate, which decays linearly to 0.
    pub learning_rate: f64,
    /// A gradient with a greater norm is scaled down to this norm.
    pub clip: f64,
    /// What it looks at. The default is everything.
    pub features: Vec<Feature>,
    /// Whether to build on the English base, if that covers the text.
    pub base: bool,
    /// Whether training also sees the text in other cases, as lone sentences and with other names.
    pub augmentation: bool,
    /// Whether to keep what is learnt, and any word vectors, whole and in floating point.
    pub full_precision: bool,
}

impl Default for CompactSettings {
    fn default() -> Self {
        Self {
            epochs: None,
            hidden: None,
            batch: None,
            dropout: 0.45,
            learning_rate: 0.004,
            clip: 5.0,
            features: vec![
                Feature::Case,
                Feature::Characters,
                Feature::Tuning,
                Feature::Names,
                Feature::Document,
            ],
            base: true,
            augmentation: true,
            full_precision: false,
        }
    }
}

impl CompactSettings {
    /// The same with some features added, and then some left out.
    pub fn with_features(self, added: &[Feature], left_out: &[Feature]) -> Self {
        let features = self
            .for_full_tagger()
            .with_features(added, left_out)
            .features;
        Self { features, ..self }
    }

    /// Refuses values that are out of range.
    pub fn check(&self) -> Result<()> {
        self.for_full_tagger().check()
    }

    pub(crate) fn precision(&self) -> Precision {
        match self.full_precision {
            true => Precision::Full,
            false => Precision::Quantised,
        }
    }

    pub(crate) fn uses(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// The settings that the two kinds of tagger share.
    fn for_full_tagger(&self) -> Settings {
        let default = Settings::default();
        Settings {
            epochs: self.epochs.unwrap_or(default.epochs),
            hidden: self.hidden.unwrap_or(default.hidden),
            batch: self.batch.unwrap_or(default.batch),
            dropout: self.dropout,
            learning_rate: self.learning_rate,
            clip: self.clip,
            features: self.features.clone(),
            ..default
        }
    }
}
