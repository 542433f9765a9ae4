//! The part of `results.json` that is not scores. It never holds a dataset's text.

use serde::{Deserialize, Serialize};

use crate::Run;

/// What plots and tests need beyond the scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// The text that the vectors were trained on.
    pub corpus: Option<CorpusFacts>,
    /// Each training of vectors.
    pub training: Vec<Training>,
    /// Each tagger's progress.
    pub curves: Vec<Curve>,
}

/// What the training text holds, and what was left out of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CorpusFacts {
    /// Documents read.
    pub documents: u64,
    /// Tokens kept.
    pub tokens: u64,
    /// Phrases by length, from 2 tokens up.
    pub phrases_by_length: Vec<u64>,
    /// Links too long to be phrases.
    pub long_phrases: u64,
    /// Paragraphs dropped as repeats.
    pub repeated_paragraphs: u64,
    /// Articles dropped for sharing text with an evaluation document.
    pub overlapping: u64,
}

/// One training of vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// The system.
    pub system: String,
    /// The window, for a cell of the grid of windows.
    pub window: Option<usize>,
    /// The seed.
    pub vector_seed: u64,
    /// Rows in the table of vectors.
    pub words: u64,
    /// Pairs trained on, over all epochs.
    pub pairs: u64,
    /// The mean loss in each epoch.
    pub losses: Vec<f64>,
}

/// One tagger's F1 on the development set after each epoch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// The system.
    pub system: String,
    /// The seeds.
    pub run: Run,
    /// In percent.
    pub dev_f1: Vec<f64>,
}
