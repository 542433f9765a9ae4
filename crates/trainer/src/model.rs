//! The models, by name. The module `pairs` implements them.

use std::fmt;
use std::str::FromStr;

/// A way to make (target, context) pairs. A unit is a phrase or a single word.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
    /// Each skip-bigram `a*c` pairs with the words between its two, both ways.
    Skipb,
    /// Skip-gram on a corpus in which a lexicon's phrases have been made single tokens.
    Lexicon,
    /// Skip-gram with each frequent phrase in its words' place, as after word2phrase.
    Joined,
    /// Skip-gram on the words, and on each frequent phrase beside them: vectors for both.
    Joint,
}

impl Model {
    /// Every model.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Whether the corpus's marked phrases change what it learns.
    pub(crate) fn uses_marked_phrases(self) -> bool {
        matches!(
            self,
            Self::Sphrase
                | Self::SphraseR
                | Self::SphraseNu
                | Self::Placebo
                | Self::Joined
                | Self::Joint
        )
    }

    /// The name in flags, profiles and results.
    pub fn name(self) -> &'static str {
        self.into()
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
        if let Some(model) = Self::ALL.iter().find(|model| model.name() == name) {
            return Ok(*model);
        }
        let names: Vec<&str> = Self::ALL.iter().map(|model| model.name()).collect();
        Err(format!("the models are {}", names.join(", ")))
    }
}
