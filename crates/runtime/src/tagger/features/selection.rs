//! The features that a tagger can be trained with.

use std::str::FromStr;

/// What a tagger may use beyond each word's frozen vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Feature {
    /// A word's shape, and how common it is with and without a capital.
    Case,
    /// Its affixes and character trigrams.
    Characters,
    /// A learnt change to its vector.
    Tuning,
    /// The name that it is part of, among vocabulary entries such as `New_York`, and that name's
    /// vector.
    Names,
    /// The document's topic, and the word's other mentions in it.
    Document,
}

impl Feature {
    const ALL: [Self; 5] = [
        Self::Case,
        Self::Characters,
        Self::Tuning,
        Self::Names,
        Self::Document,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Case => "case",
            Self::Characters => "characters",
            Self::Tuning => "tuning",
            Self::Names => "names",
            Self::Document => "document",
        }
    }

    /// The number of word vectors that it adds to each token.
    fn extra_vectors(self) -> usize {
        match self {
            Self::Characters | Self::Tuning => 0,
            Self::Case | Self::Names => 1,
            Self::Document => 2,
        }
    }
}

impl FromStr for Feature {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|known| known.name() == name);
        found.ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join("`, `");
            format!("unknown feature `{name}`, expected one of `{names}`")
        })
    }
}

/// The number of word vectors that each token gets, its own included.
pub fn vectors_per_token(features: &[Feature]) -> usize {
    let used = Feature::ALL
        .into_iter()
        .filter(|own| features.contains(own));
    1 + used.map(Feature::extra_vectors).sum::<usize>()
}
