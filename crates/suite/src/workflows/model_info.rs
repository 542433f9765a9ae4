//! What a trained model says of itself.

use phrasemark_io::Result;
use phrasemark_ner::{Card, Tagger};

/// A model's description, as `model info` prints it.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct ModelInfo {
    /// What it does, such as `tagger`.
    pub kind: &'static str,
    /// The number of its file's format.
    pub format: u32,
    /// The labels that it can give.
    pub labels: Vec<String>,
    /// The size of its file, without any compression.
    pub bytes: u64,
    /// Its data, licence, credits, scores and weak spots.
    #[serde(flatten)]
    pub card: Card,
    /// The settings that it was trained with.
    pub settings: serde_json::Value,
}

impl ModelInfo {
    /// Describes a tagger.
    pub fn of_tagger(tagger: &Tagger) -> Result<Self> {
        Ok(Self {
            kind: "tagger",
            format: tagger.format(),
            labels: tagger.kinds().into(),
            bytes: tagger.to_bytes()?.len() as u64,
            card: tagger.card().clone(),
            settings: tagger.settings().clone(),
        })
    }
}
