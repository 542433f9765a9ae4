//! Train word vectors, entity taggers and text classifiers, score them, and find out whether a gain is noise.
//!
//! Each command of the `phrasemark` program is a workflow here: a request with public fields, whose
//! `run` method returns a typed outcome. The same request gives the same bytes from Rust, from Python
//! and from the command line. A program that only runs a model needs just `phrasemark-runtime`.
//!
//! | Request | Command | Outcome |
//! |---|---|---|
//! | [`TrainVectors`] | `train` | [`TrainedVectors`] |
//! | [`Evaluate`], [`Compare`], [`Reproduce`] | `eval`, `compare`, `reproduce` | [`Scores`] |
//! | [`TrainTagger`] | `ner train` | [`TrainedTagger`] |
//! | [`TagTexts`], [`TagTokens`], [`TagFile`] | `ner tag` | entities |
//! | [`TestTagger`] | `ner errors` | [`TestedTagger`] |
//! | [`ScoreTags`] | `ner score` | [`labels::Evaluation`] |
//! | [`TrainClassifier`] | `classify train` | [`TrainedClassifier`] |
//! | [`ClassifyFile`] | `classify predict` | rows with labels |
//! | [`ScoreLabels`] | `classify score` | [`texts::Evaluation`] |
//! | [`CompareTags`], [`CompareLabels`] | `ner compare`, `classify compare` | [`report::PredictionComparison`] |
//!
//! Every request runs in an [`Environment`], which holds the threads, the cache and the progress
//! observer. Notes and warnings go to the `log` crate. An error names an option as the command line
//! spells it, so `--min-count` is the field `min_count`. Any path may name a dataset, as `data:NAME`;
//! the examples use the built-in sample, which is made up.
//!
//! # Training and scoring vectors
//!
//! ```
//! use phrasemark::{Corpus, EnvironmentOptions, Evaluate, Model, ProfileChoice, Task, TrainVectors};
//!
//! let mut options = EnvironmentOptions::default();
//! options.threads = Some(2);
//! # let folder = tempfile::tempdir()?;
//! # options.cache = Some(folder.path().into());
//! let environment = phrasemark::environment(options)?;
//!
//! let mut request = TrainVectors::new(Corpus::from_paths(["data:sample/corpus.txt"]));
//! request.model = Model::SphraseR.into();
//! request.dim = 16;
//! let trained = request.run(&environment)?;
//! assert_eq!(trained.model.vectors.dim(), 16);
//!
//! let mut request = Evaluate::new(trained.model, Task::Similarity);
//! request.profile = ProfileChoice::named("sample");
//! let scores = request.run(&environment)?;
//! assert_eq!(scores.results.rows[0].key.metric, "spearman");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Sentences can come from memory, each with its phrases as ranges of tokens:
//!
//! ```
//! use phrasemark::{Corpus, Sentences, TrainVectors};
//!
//! let mut sentences = Sentences::new("flights");
//! for _ in 0..10 {
//!     sentences.push(&["from", "New", "York", "to", "Las", "Vegas"], &[1..3, 4..6])?;
//! }
//! let environment = phrasemark::environment(Default::default())?;
//! let trained = TrainVectors::new(Corpus::from_sentences(sentences)).run(&environment)?;
//! assert_eq!(trained.model.vectors.len(), 6);
//! # Ok::<(), phrasemark::Error>(())
//! ```
//!
//! # Comparing systems
//!
//! ```
//! use phrasemark::{Compare, Corpus, ProfileChoice, System, Task, TrainVectors};
//! # let folder = tempfile::tempdir()?;
//! # let mut options = phrasemark::EnvironmentOptions::default();
//! # options.cache = Some(folder.path().into());
//! # let environment = phrasemark::environment(options)?;
//!
//! let mut systems = Vec::new();
//! for window in [2, 8] {
//!     let mut request = TrainVectors::new(Corpus::from_paths(["data:sample/corpus.txt"]));
//!     request.window = window;
//!     let vectors = request.run(&environment)?.model;
//!     systems.push(System::of_seeds(Some(format!("window {window}")), vec![vectors.into()]));
//! }
//! let mut request = Compare::new(systems);
//! request.only = vec![Task::Analogy];
//! request.profile = ProfileChoice::named("sample");
//! let verdicts = request.run(&environment)?.results.verdicts();
//! assert_eq!(verdicts[0].rival, "window 8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Reproducing the papers
//!
//! ```
//! use phrasemark::{ProfileChoice, Reproduce, Task};
//! # let folder = tempfile::tempdir()?;
//! # let mut options = phrasemark::EnvironmentOptions::default();
//! # options.cache = Some(folder.path().join("cache"));
//! # let environment = phrasemark::environment(options)?;
//! # let report = folder.path().join("report");
//!
//! let mut request = Reproduce::default();
//! request.experiment.profile = ProfileChoice::named("sample");
//! request.experiment.profile.set.push("sphrase.seeds = 2".into());
//! request.experiment.only = vec![Task::Analogy];
//! request.out = Some(report.clone());
//! request.run(&environment)?;
//! assert!(report.join("index.html").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Training, running and scoring a tagger
//!
//! ```
//! use phrasemark::{Predictions, ScoreTags, TagFile, TagTexts, TrainTagger};
//! # let folder = tempfile::tempdir()?;
//! # let mut options = phrasemark::EnvironmentOptions::default();
//! # options.cache = Some(folder.path().into());
//! # let environment = phrasemark::environment(options)?;
//! # let tagged = folder.path().join("tagged.conll");
//!
//! let mut request = TrainTagger::new("data:sample/ner-train.conll");
//! request.settings.epochs = Some(8);
//! let tagger = request.run(&environment)?.tagger;
//!
//! let entities = TagTexts::new(["Jane Eyre sailed to Oslo."]).run(&tagger, &environment)?;
//! assert_eq!(entities[0][0].text, "Jane Eyre");
//!
//! let mut file = std::fs::File::create(&tagged)?;
//! TagFile::new("data:sample/ner-test.conll").run(&tagger, &mut file, &environment)?;
//! let evaluation = ScoreTags::new(Predictions::WithGold(tagged)).run(&environment)?;
//! assert!(evaluation.score.total().f1() > 50.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Training and running a classifier
//!
//! ```
//! use phrasemark::TrainClassifier;
//! use phrasemark::texts::{Example, LabelledTexts};
//!
//! let rows = [("Will it rain today?", "weather"), ("Play some jazz", "music")];
//! let examples = rows.map(|(text, label)| Example::new([text], [label]));
//! let request = TrainClassifier::new(LabelledTexts::new("requests", examples.into()));
//! let classifier = request.run(&phrasemark::environment(Default::default())?)?.classifier;
//! assert_eq!(classifier.predict("Is it going to rain?")?.label(), Some("weather"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;

use std::ffi::OsString;

pub use phrasemark_classify::{ClassWeights, ClassifierSettings, HeldOut};
pub use phrasemark_corpus::{self as corpus, Sentences};
pub use phrasemark_io::{self as io, Error, Result};
pub use phrasemark_labels as labels;
pub use phrasemark_ner::{self as ner, Tagger};
pub use phrasemark_report::{self as report, Results, Task};
pub use phrasemark_runtime::{Classifier, DecidingWord, Prediction, ScoredLabel, WrongTextCount};
pub use phrasemark_simd as simd;
pub use phrasemark_suite::{
    AnalogyOptions, AnimacyOptions, Assets, CheckpointOptions, ClassifierInfo, ClassifierScore,
    ClassifyFile, Compare, CompareLabels, CompareTags, Corpus, CorpusOptions, Damage, Environment,
    EnvironmentOptions, Evaluate, Experiment, Forecast, LabelPredictions, LabelsInput, ModelChoice,
    ModelInfo, NerOptions, Observer, ParaphraseOptions, PhrasesOptions, PredictionFormat,
    Predictions, ProfileChoice, Reproduce, ScoreLabels, ScoreTags, Scores, SetScore,
    SimilarityOptions, System, SystemRuns, TagFile, TagTexts, TagTokens, TaggerInput, TagsInput,
    TaskOptions, TestTagger, TestedTagger, TextsInput, Timing, TrainClassifier, TrainTagger,
    TrainVectors, TrainedClassifier, TrainedTagger, TrainedVectors, VectorModel, VectorsInput,
    Watcher, read_classifier,
};
pub use phrasemark_table as table;
pub use phrasemark_texts as texts;
pub use phrasemark_trainer::{self as trainer, Model};
pub use phrasemark_vectors::{self as vectors, Vectors};

pub use crate::assets::ASSETS;

/// An environment with the built-in datasets and profiles.
pub fn environment(options: EnvironmentOptions) -> Result<Environment> {
    Environment::new(ASSETS, options)
}

/// Runs a command line, whose first item is the program's name, and returns its exit code.
///
/// It acts as a program does: it takes over Ctrl-C, and exits the process on that, on a wrong flag and on `--help`.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    phrasemark_cli::run(&ASSETS, arguments)
}
