//! Trains a tagger on a user's labels.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use phrasemark_io::{AtomicFile, Checkpoint, Error, Result};
use phrasemark_labels::internal::warn_of_new_kinds;
use phrasemark_labels::{Columns, Dataset};
use phrasemark_ner::internal::{percent_in_base, settings_of_full_tagger};
use phrasemark_ner::{CompactSettings, CompactTraining, SetScore, Settings, Tagger, Training};
use phrasemark_vectors::{Lookup, Vectors};

use super::inputs::{LabelsInput, TaggerInput};
use crate::systems::VectorsInput;
use crate::workflows::DEFAULT_SEED;
use crate::workflows::checkpoints::CheckpointOptions;
use crate::workflows::environment::Environment;

/// A request to train a tagger on any entity types.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainTagger {
    /// The labels to learn.
    pub train: LabelsInput,
    /// The labels on which its scores are tuned and calibrated. The default is a tenth of `train`.
    pub dev: Option<LabelsInput>,
    /// Labels to score once, at the end.
    pub test: Option<LabelsInput>,
    /// How to read those from files.
    pub columns: Columns,
    /// Word vectors to use beside the English base. The tagger keeps a compact copy of each table.
    pub vectors: Vec<VectorsInput>,
    /// A tagger to add these labels to.
    pub from: Option<TaggerInput>,
    /// The network's size, features and training.
    pub settings: CompactSettings,
    /// With these in place of `settings`, the tagger has no base, and keeps one table of vectors whole.
    pub whole_vectors: Option<Settings>,
    /// The seed of all randomness.
    pub seed: u64,
    /// A file to save the tagger in, or `-` for standard output.
    pub output: Option<PathBuf>,
    /// How the checkpoint beside `output` is kept.
    pub checkpoints: CheckpointOptions,
}

/// The outcome of [`TrainTagger`].
#[non_exhaustive]
pub struct TrainedTagger {
    /// The tagger, as it is read back from its bytes.
    pub tagger: Tagger,
    /// The number of sentences that it was trained on.
    pub sentences: usize,
    /// The percent of their tokens that have one of the request's vectors, or else one of the base's.
    pub percent_with_vector: f64,
    /// How long the training took, without reading or scoring.
    pub training_time: Duration,
    /// The score on the development set.
    pub dev: SetScore,
    /// The score on the test set, if there is one.
    pub test: Option<SetScore>,
}

/// All that a request names, in memory.
struct Inputs {
    train: Dataset,
    dev: Dataset,
    test: Option<Dataset>,
    vectors: Vec<Arc<Vectors>>,
    start: Option<Tagger>,
}

/// An output file that has been checked and started.
struct Output {
    file: AtomicFile,
    checkpoint: Option<Checkpoint>,
}

impl TrainTagger {
    /// A request with the default settings. The tagger is returned, and not saved.
    pub fn new(train: impl Into<LabelsInput>) -> Self {
        Self {
            train: train.into(),
            dev: None,
            test: None,
            columns: Columns::default(),
            vectors: Vec::new(),
            from: None,
            settings: CompactSettings::default(),
            whole_vectors: None,
            seed: DEFAULT_SEED,
            output: None,
            checkpoints: CheckpointOptions::default(),
        }
    }

    /// Trains and scores the tagger. With an output, a run that was stopped resumes from its checkpoint.
    pub fn run(&self, environment: &Environment) -> Result<TrainedTagger> {
        environment.install(|| self.train(environment))
    }

    fn train(&self, environment: &Environment) -> Result<TrainedTagger> {
        self.check()?;
        let output = self.start_output(environment)?;
        let checkpoint = output.as_ref().and_then(|output| output.checkpoint.clone());
        let inputs = self.read_inputs(environment)?;

        self.checkpoints.apply_restart(checkpoint.as_ref());
        let start = Instant::now();
        let tagger = self.fit(&inputs, checkpoint.as_ref(), environment)?;
        let training_time = start.elapsed();

        if let Some(mut output) = output {
            tagger.write(&mut output.file)?;
            output.file.commit()?;
        }
        if let Some(checkpoint) = checkpoint {
            checkpoint.remove();
        }

        let score = |set: &Dataset| SetScore::of(&tagger, &inputs.train, set);
        Ok(TrainedTagger {
            sentences: inputs.train.sentences.len(),
            percent_with_vector: percent_with_vector(&inputs, &tagger),
            training_time,
            dev: score(&inputs.dev)?,
            test: inputs.test.as_ref().map(score).transpose()?,
            tagger,
        })
    }

    fn check(&self) -> Result<()> {
        let Some(settings) = &self.whole_vectors else {
            return self.settings.check();
        };
        if self.vectors.len() != 1 || self.from.is_some() {
            return Err(Error::Settings(
                "--whole-vectors takes exactly one --vectors, and no --from".into(),
            ));
        }
        settings.check()
    }

    fn fit(
        &self,
        inputs: &Inputs,
        checkpoint: Option<&Checkpoint>,
        environment: &Environment,
    ) -> Result<Tagger> {
        let sets = [&inputs.train, &inputs.dev];
        let level = environment.simd();
        let progress = &*environment.begin("train");
        if let [vectors] = &inputs.vectors[..]
            && let Some(settings) = self.full_settings(checkpoint)
        {
            let training = Training::new(sets, &settings, self.seed, level);
            return training
                .with_checkpoint(checkpoint)
                .run(Arc::clone(vectors), progress);
        }
        let tagger = CompactTraining::new(sets, &self.settings, self.seed, level)
            .with_vectors(&inputs.vectors)
            .with_start(inputs.start.as_ref())
            .with_checkpoint(checkpoint)
            .run(progress)?;
        // Every score that is reported is then that of the saved file.
        Tagger::from_bytes(&tagger.to_bytes()?, level)
    }

    /// The settings of a tagger with whole vectors, if one is wanted or is half trained.
    fn full_settings(&self, checkpoint: Option<&Checkpoint>) -> Option<Settings> {
        self.whole_vectors.clone().or_else(|| {
            let settings = settings_of_full_tagger(checkpoint?)?;
            log::warn!(
                "the checkpoint is of a tagger that keeps its whole vectors, so that is finished, with \
                 the settings that it began with; pass --restart for a compact tagger"
            );
            Some(settings)
        })
    }

    /// Checks all that the training will read and write, and starts its output if it has one.
    fn start_output(&self, environment: &Environment) -> Result<Option<Output>> {
        let Some(path) = &self.output else {
            return Ok(None);
        };
        let sets = [&self.train].into_iter().chain(&self.dev).chain(&self.test);
        let mut inputs: Vec<PathBuf> = sets.flat_map(LabelsInput::files).collect();
        inputs.extend(self.vectors.iter().flat_map(VectorsInput::files));
        inputs.extend(
            self.from
                .iter()
                .filter_map(TaggerInput::file)
                .map(PathBuf::from),
        );
        let mut gate = environment.gate(inputs)?;
        let checkpoint = self.checkpoints.declare(&mut gate, path);
        Ok(Some(Output {
            file: gate.create(path)?,
            checkpoint,
        }))
    }

    fn read_inputs(&self, environment: &Environment) -> Result<Inputs> {
        let read = |labels: &LabelsInput| labels.load(&self.columns, environment);
        let [train, dev] = match &self.dev {
            Some(dev) => [read(&self.train)?, read(dev)?],
            None => read(&self.train)?.split_dev()?,
        };
        if self.dev.is_none() {
            let sentences = dev.sentences.len();
            log::info!("{sentences} sentences are split off as a development set");
        }
        let test = self.test.as_ref().map(read).transpose()?;
        if self.from.is_none() {
            for set in [&dev].into_iter().chain(&test) {
                warn_of_new_kinds(set, &train);
            }
        }
        Ok(Inputs {
            train,
            dev,
            test,
            vectors: self
                .vectors
                .iter()
                .map(VectorsInput::load)
                .collect::<Result<_>>()?,
            start: self
                .from
                .as_ref()
                .map(|from| from.load(environment))
                .transpose()?,
        })
    }
}

fn percent_with_vector(inputs: &Inputs, tagger: &Tagger) -> f64 {
    if inputs.vectors.is_empty() {
        return percent_in_base(tagger, &inputs.train);
    }
    let lookups: Vec<Lookup> = inputs
        .vectors
        .iter()
        .map(|vectors| Lookup::new(vectors))
        .collect();
    let has_vector = |token: &&str| lookups.iter().any(|lookup| lookup.vector(token).is_some());
    100.0 * inputs.train.tokens().filter(has_vector).count() as f64
        / inputs.train.tokens().count() as f64
}
