//! The workflows of classifiers.

mod info;
mod inputs;
mod output;
mod predict;
mod score;
mod train;

pub use self::info::{ClassifierInfo, ClassifierScore};
pub use self::inputs::{TextsInput, is_classifier, read_classifier};
pub use self::output::PredictionFormat;
pub use self::predict::{ClassifyFile, with_threshold};
pub(super) use self::score::scored_rows;
pub use self::score::{LabelPredictions, ScoreLabels};
pub use self::train::{TrainClassifier, TrainedClassifier};
