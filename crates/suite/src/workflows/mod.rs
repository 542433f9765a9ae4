//! The workflows: each is a request with public fields, and a `run` method that returns its outcome.
//!
//! A request's `new` takes what has no default. Every default and every check lives here, so the
//! command line, Python and a Rust program get the same result from the same request.

mod changes;
mod checkpoints;
mod checks;
pub(crate) mod classifier;
mod compare;
mod corpus;
pub(crate) mod corpus_tools;
mod environment;
mod evaluate;
mod model_choice;
mod model_info;
pub(crate) mod plans;
mod reproduce;
mod scores;
mod tagger;
mod task_options;
mod train_vectors;
pub(crate) mod vector_files;
mod verdicts;

pub use self::changes::ProfileChoice;
pub use self::checkpoints::CheckpointOptions;
pub use self::classifier::{
    ClassifierInfo, ClassifierScore, ClassifyFile, LabelPredictions, PredictionFormat, ScoreLabels,
    TextsInput, TrainClassifier, TrainedClassifier, read_classifier,
};
pub use self::compare::Compare;
pub use self::corpus::{Corpus, CorpusOptions};
pub use self::environment::{Environment, EnvironmentOptions};
pub use self::evaluate::Evaluate;
pub use self::model_choice::ModelChoice;
pub use self::model_info::ModelInfo;
pub use self::reproduce::{Experiment, Reproduce};
pub use self::scores::Scores;
pub use self::tagger::{
    LabelsInput, Predictions, ScoreTags, SetScore, TagFile, TagTexts, TagTokens, TaggerInput,
    TestTagger, TestedTagger, TrainTagger, TrainedTagger,
};
pub use self::task_options::{
    AnalogyOptions, AnimacyOptions, NerOptions, ParaphraseOptions, PhrasesOptions,
    SimilarityOptions, TaskOptions,
};
pub use self::train_vectors::{TrainVectors, TrainedVectors};
pub use self::verdicts::{CompareLabels, CompareTags, SystemRuns, TagsInput};

/// The seed of a training that is given none.
pub const DEFAULT_SEED: u64 = 1;
