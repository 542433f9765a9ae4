//! The workflows, and the experiments behind them: their data, their profiles and their cached steps.
//!
//! The `phrasemark` crate re-exports the workflows, and has an example of each. [`Suite`] is the layer below:
//!
//! ```
//! use phrasemark_report::Task;
//! use phrasemark_suite::{Assets, Profile, Store, Suite};
//!
//! let folder = tempfile::tempdir()?;
//! let file = |name: &str, text: &str| std::fs::write(folder.path().join(name), text);
//! file("text", &"cats and dogs chase mice\n".repeat(50))?;
//! file("ratings", "cats dogs 8\ncats mice 5\ncats and 1\n")?;
//! file("mine.toml", "corpus.text = ['text']\nsphrase = { models = ['word2vec'], seeds = 2 }\nsimilarity.sets.pets = 'ratings'")?;
//!
//! // `phrasemark::ASSETS` has the built-in profiles and datasets.
//! let assets = Assets::default();
//! let profile = Profile::load(&folder.path().join("mine.toml").to_string_lossy(), &[], &assets)?;
//! let store = Store::new(&assets, Some(folder.path().join("cache")), None, true)?;
//! let results = Suite::new(&store, phrasemark_simd::Level::best(), &()).reproduce(&profile, &[Task::Similarity], None)?;
//! assert_eq!((&*results.rows[0].key.system, results.rows[0].values.len()), ("word2vec", 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A profile names systems and tasks. `training` makes the systems' vectors, each module of `tasks`
//! scores those that offer what it needs, and the scores go into one
//! [`Results`](phrasemark_report::Results). A [`Plan`] cuts the same work into jobs. Nothing here
//! touches the terminal: progress goes to an [`Observer`], and warnings to the `log` crate.

mod applied;
mod assets;
mod cache;
mod compare;
mod data;
mod distinct;
pub mod internal;
mod observer;
mod plan;
mod profile;
mod run;
mod runner;
mod sync;
mod systems;
mod task_data;
mod tasks;
mod training;
mod workflows;

pub use assets::Assets;
pub use cache::Timing;
pub use data::{DataRef, Store};
pub use observer::{Observer, Watcher};
pub use plan::{Forecast, Plan, PlannedStep};
pub use profile::Profile;
pub use run::{Damage, Suite};
pub use systems::{System, VectorModel, VectorsInput};
pub use workflows::{
    AnalogyOptions, AnimacyOptions, CheckpointOptions, ClassifierInfo, ClassifierScore,
    ClassifyFile, Compare, CompareLabels, CompareTags, Corpus, CorpusOptions, DEFAULT_SEED,
    Environment, EnvironmentOptions, Evaluate, Experiment, LabelPredictions, LabelsInput,
    ModelChoice, ModelInfo, NerOptions, ParaphraseOptions, PhrasesOptions, PredictionFormat,
    Predictions, ProfileChoice, Reproduce, ScoreLabels, ScoreTags, Scores, SetScore,
    SimilarityOptions, SystemRuns, TagFile, TagTexts, TagTokens, TaggerInput, TagsInput,
    TaskOptions, TestTagger, TestedTagger, TextsInput, TrainClassifier, TrainTagger, TrainVectors,
    TrainedClassifier, TrainedTagger, TrainedVectors, read_classifier,
};

#[cfg(test)]
mod tests;
