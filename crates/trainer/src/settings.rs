//! The models, and the settings that they share.

use std::fmt;
use std::str::FromStr;

use phrasemark_io::{Error, Result};

/// A way to make (target, context) pairs. A unit is a phrase or a lone word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Model {
    /// Skip-gram: the window counts words, and phrases are ignored.
    Word2vec,
    /// The window counts units, and a context unit gives all its words.
    Sphrase,
    /// The window counts units, and a context unit gives one of its words at random.
    SphraseR,
    /// The window counts words, outwards from the edges of the target's unit.
    SphraseNu,
    /// [`SphraseR`](Self::SphraseR) on spans of the same number and lengths, placed at random.
    Placebo,
}

impl Model {
    /// Every model.
    pub const ALL: &[Self] = &[Self::Word2vec, Self::Sphrase, Self::SphraseR, Self::SphraseNu, Self::Placebo];

    /// The name in flags, profiles and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Word2vec => "word2vec",
            Self::Sphrase => "sphrase",
            Self::SphraseR => "sphrase-r",
            Self::SphraseNu => "sphrase-nu",
            Self::Placebo => "placebo",
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Model {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|model| model.name() == name).ok_or_else(|| {
            format!("the models are {}", Self::ALL.iter().map(|model| model.name()).collect::<Vec<_>>().join(", "))
        })
    }
}

/// How to train. The defaults are word2vec's, but for stronger subsampling.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The length of a vector.
    pub dim: usize,
    /// The widest window; each target draws its own from 1 to this.
    pub window: usize,
    /// Passes over the corpus.
    pub epochs: u32,
    /// Rarer words are dropped.
    pub min_count: u64,
    /// Negative samples for each pair.
    pub negative: usize,
    /// The share of the corpus above which a word is thinned out; 0 keeps every token.
    pub sample: f64,
    /// The first learning rate, which falls in a line to nearly 0.
    pub learning_rate: f64,
    /// The most shards, a power of two, and so the most threads that can update at once. Like the
    /// seed, it changes the result. A small vocabulary gets fewer.
    pub shards: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dim: 100,
            window: 5,
            epochs: 5,
            min_count: 5,
            negative: 5,
            sample: 1e-4,
            learning_rate: 0.025,
            shards: 32,
        }
    }
}

impl Settings {
    /// Refuses values that make no sense.
    pub fn check(&self) -> Result<()> {
        Error::unless_within("dim", self.dim, 1..=10_000)?;
        Error::unless_within("window", self.window, 1..=100)?;
        Error::unless_within("epochs", self.epochs, 1..=100_000)?;
        Error::unless_within("min-count", self.min_count, 1..=u64::from(u32::MAX))?;
        Error::unless_within("negative", self.negative, 1..=100)?;
        Error::unless_within("sample", self.sample, 0.0..=1.0)?;
        if !(self.learning_rate > 0.0 && self.learning_rate.is_finite()) {
            return Err(Error::Settings(format!("learning-rate is {}, but must be above 0", self.learning_rate)));
        }
        if !self.shards.is_power_of_two() || self.shards > 256 {
            return Err(Error::Settings(format!("shards is {}, but must be a power of two up to 256", self.shards)));
        }
        Ok(())
    }
}
