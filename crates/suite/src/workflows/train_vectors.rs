//! Trains word vectors.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use phrasemark_io::internal::scratch_folder;
use phrasemark_io::{AtomicFile, Checkpoint, Error, Result};
use phrasemark_trainer::{Model, Objective, Settings, Subwords, Summary, Training};
use phrasemark_vectors::Format;

use super::DEFAULT_SEED;
use super::checkpoints::CheckpointOptions;
use super::checks::Requirement;
use super::corpus::Corpus;
use super::environment::Environment;
use super::model_choice::ModelChoice;
use super::vector_files::{declare_lexicon, declare_words};
use crate::systems::VectorModel;

/// A request to train word vectors. An option that is `None` takes the default in [`Settings`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainVectors {
    /// The text.
    pub corpus: Corpus,
    /// The model.
    pub model: ModelChoice,
    /// The length of a vector.
    pub dim: usize,
    /// The widest window.
    pub window: usize,
    /// The number of passes over the corpus.
    pub epochs: u32,
    /// Words that occur less often are dropped.
    pub min_count: u64,
    /// Words above this share of the corpus are subsampled; 0 keeps every token.
    pub sample: f64,
    /// The initial learning rate. The default depends on the objective.
    pub learning_rate: Option<f64>,
    /// The most shards of the vocabulary, and so the most threads that update at once.
    pub shards: usize,
    /// Also train fastText's character n-grams, which give unknown words a vector.
    pub subwords: bool,
    /// With `subwords`: the number of rows that n-grams are hashed into.
    pub buckets: Option<usize>,
    /// The training objective.
    pub objective: Objective,
    /// For negative sampling: the negative samples of each pair.
    pub negative: Option<usize>,
    /// For sampled softmax: the pairs in a step.
    pub batch: Option<usize>,
    /// For sampled softmax: the tokens of text in a step, in place of `batch`.
    pub batch_tokens: Option<usize>,
    /// For SPhrase: whether a phrase's words stay each other's context.
    pub within_phrases: bool,
    /// For sampled softmax: the candidates that a step's pairs share.
    pub candidates: Option<usize>,
    /// For skip-bigrams: the most that get a vector.
    pub max_skip_bigrams: Option<usize>,
    /// For skip-bigrams: the MiB to count them in before spilling to disk.
    pub count_memory: Option<usize>,
    /// The seed of all randomness.
    pub seed: u64,
    /// A file to save the vectors in, or `-` for standard output.
    pub output: Option<PathBuf>,
    /// The format of `output`. By default its extension chooses one.
    pub to: Option<Format>,
    /// How the checkpoint beside `output` is kept.
    pub checkpoints: CheckpointOptions,
}

/// The outcome of [`TrainVectors`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainedVectors {
    /// The vectors, with the lexicon model's lexicon.
    pub model: VectorModel,
    /// The tokens of the corpus.
    pub tokens: u64,
    /// The number of pairs, and each epoch's loss.
    pub summary: Summary,
    /// How long the training took, without reading the corpus or saving.
    pub training_time: Duration,
}

/// An output file that has been checked and started.
struct Output<'a> {
    path: &'a Path,
    file: AtomicFile,
    checkpoint: Option<Checkpoint>,
}

impl TrainVectors {
    /// A request for word2vec with the default settings. The vectors are returned, and not saved.
    pub fn new(corpus: Corpus) -> Self {
        let defaults = Settings::default();
        Self {
            corpus,
            model: ModelChoice::default(),
            dim: defaults.dim,
            window: defaults.window,
            epochs: defaults.epochs,
            min_count: defaults.min_count,
            sample: defaults.sample,
            learning_rate: None,
            shards: defaults.shards,
            subwords: false,
            buckets: None,
            objective: defaults.objective,
            negative: None,
            batch: None,
            batch_tokens: None,
            within_phrases: false,
            candidates: None,
            max_skip_bigrams: None,
            count_memory: None,
            seed: DEFAULT_SEED,
            output: None,
            to: None,
            checkpoints: CheckpointOptions::default(),
        }
    }

    /// Trains the vectors. With an output, a run that was stopped resumes from its checkpoint.
    pub fn run(&self, environment: &Environment) -> Result<TrainedVectors> {
        environment.install(|| self.train(environment))
    }

    fn train(&self, environment: &Environment) -> Result<TrainedVectors> {
        let settings = self.settings()?;
        self.corpus.check()?;
        let output = self.start_output(environment)?;
        let checkpoint = output.as_ref().and_then(|output| output.checkpoint.clone());
        let scratch = match &output {
            Some(output) => scratch_folder(&output.file),
            None => std::env::temp_dir(),
        };
        let corpus = self.corpus.encode(&scratch, environment)?;
        let prepared = self.model.prepare(corpus, environment)?;

        self.checkpoints.apply_restart(checkpoint.as_ref());
        let start = Instant::now();
        let model = self.model.model;
        let trained = Training::new(
            &prepared.corpus,
            model,
            &settings,
            self.seed,
            environment.simd(),
        )
        .with_checkpoint(checkpoint.as_ref())
        .run(&*environment.begin("train"))?;
        let training_time = start.elapsed();

        let mut model = VectorModel::new(trained.vectors);
        model.lexicon = prepared.lexicon.map(Arc::new);
        if let Some(output) = output {
            model.write(output.file, output.path, self.to)?;
        }
        if let Some(checkpoint) = checkpoint {
            checkpoint.remove();
        }
        Ok(TrainedVectors {
            model,
            tokens: prepared.corpus.tokens(),
            summary: trained.summary,
            training_time,
        })
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = self.model.settings()?;
        settings.dim = self.dim;
        settings.window = self.window;
        settings.epochs = self.epochs;
        settings.min_count = self.min_count;
        settings.sample = self.sample;
        settings.learning_rate = self.learning_rate;
        settings.shards = self.shards;
        self.set_objective(&mut settings)?;

        let skip_bigrams = self.model.skip_bigrams();
        let most = &mut settings.max_skip_bigrams;
        skip_bigrams.apply("--max-skip-bigrams", self.max_skip_bigrams, most)?;
        skip_bigrams.apply(
            "--count-memory",
            self.count_memory,
            &mut settings.count_memory,
        )?;

        let sphrase = Requirement {
            description: "an SPhrase model, such as --model sphrase-r",
            is_met: matches!(
                self.model.model,
                Model::Sphrase | Model::SphraseR | Model::SphraseNu | Model::Placebo
            ),
        };
        sphrase.apply(
            "--within-phrases",
            self.within_phrases.then_some(true),
            &mut settings.within_phrases,
        )?;

        let with_subwords = Requirement {
            description: "--subwords",
            is_met: self.subwords,
        };
        let mut subwords = Subwords::default();
        with_subwords.apply("--buckets", self.buckets, &mut subwords.buckets)?;
        settings.subwords = self.subwords.then_some(subwords);

        settings.check()?;
        Ok(settings)
    }

    fn set_objective(&self, settings: &mut Settings) -> Result<()> {
        settings.objective = self.objective;
        let negative_sampling = Requirement {
            description: "--objective negative-sampling",
            is_met: self.objective == Objective::NegativeSampling,
        };
        negative_sampling.apply("--negative", self.negative, &mut settings.negative)?;
        let softmax = Requirement {
            description: "--objective sampled-softmax",
            is_met: self.objective == Objective::SampledSoftmax,
        };
        softmax.apply("--batch", self.batch, &mut settings.batch)?;
        softmax.check("--batch-tokens", self.batch_tokens)?;
        if self.batch.is_some() && self.batch_tokens.is_some() {
            return Err(Error::Settings(
                "give --batch or --batch-tokens, and not both".into(),
            ));
        }
        settings.batch_tokens = self.batch_tokens;
        softmax.apply("--candidates", self.candidates, &mut settings.candidates)
    }

    /// Checks all that the training will read and write, and starts its output if it has one.
    fn start_output(&self, environment: &Environment) -> Result<Option<Output<'_>>> {
        let with_output = Requirement {
            description: "--output",
            is_met: self.output.is_some(),
        };
        with_output.check("--to", self.to)?;
        let Some(path) = &self.output else {
            return Ok(None);
        };
        let mut gate = environment.gate([self.corpus.inputs(), self.model.inputs()].concat())?;
        declare_words(&mut gate, path, self.to)?;
        if self.model.model == Model::Lexicon {
            declare_lexicon(&mut gate, path);
        }
        let checkpoint = self.checkpoints.declare(&mut gate, path);
        Ok(Some(Output {
            path,
            file: gate.create(path)?,
            checkpoint,
        }))
    }
}
