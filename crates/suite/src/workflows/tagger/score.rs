//! Scores predicted tags.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_labels::{Evaluation, ScoreOptions};

use crate::workflows::environment::Environment;

/// Where the gold and the predicted tags are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Predictions {
    /// One file holds both, as [`TagFile`](super::TagFile) writes for a labelled file.
    WithGold(PathBuf),
    /// Two files hold the same tokens.
    Apart {
        /// The file of gold tags.
        gold: PathBuf,
        /// The file of predicted tags.
        predicted: PathBuf,
    },
}

/// A request to score predicted entities, as conlleval or seqeval does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScoreTags {
    /// The tags.
    pub predictions: Predictions,
    /// How to read and count them.
    pub options: ScoreOptions,
}

impl ScoreTags {
    /// A request to score as conlleval does.
    pub fn new(predictions: Predictions) -> Self {
        Self {
            predictions,
            options: ScoreOptions::default(),
        }
    }

    /// Reads the files as a stream, and scores them.
    pub fn run(&self, environment: &Environment) -> Result<Evaluation> {
        match &self.predictions {
            Predictions::WithGold(file) => {
                Evaluation::read(environment.lines(file)?, &self.options)
            }
            Predictions::Apart { gold, predicted } => {
                let gold = environment.path(gold)?;
                let predicted = environment.path(predicted)?;
                Evaluation::open_apart(&gold, &predicted, &self.options)
            }
        }
    }
}
