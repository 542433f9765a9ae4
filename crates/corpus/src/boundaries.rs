//! Where a corpus's phrases come from.

use crate::finder::Finder;

/// A source of phrases.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Boundaries {
    /// The text's own links or marks, and any listed phrases.
    #[default]
    Marked,
    /// Those, their later mentions in the article, and its title:
    /// [`ReadOptions::carry`](crate::ReadOptions::carry).
    Carried,
    /// Counts alone, by normalised PMI.
    Npmi,
    /// Counts alone, by word2phrase's score.
    Word2phrase,
}

impl Boundaries {
    /// The finder for phrases that come from counts. With no `threshold`, it has its default one.
    pub fn finder(self, threshold: Option<f64>) -> Option<Finder> {
        match self {
            Self::Marked | Self::Carried => None,
            Self::Npmi => Some(threshold.map_or(Finder::NPMI, Finder::Npmi)),
            Self::Word2phrase => Some(threshold.map_or(Finder::WORD2PHRASE, Finder::Word2phrase)),
        }
    }
}

impl std::str::FromStr for Boundaries {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        serde_json::from_value(name.into()).map_err(|error| error.to_string())
    }
}
