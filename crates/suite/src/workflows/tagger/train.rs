//! Trains a tagger on a user's labels.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use phrasemark_io::{AtomicFile, Checkpoint, Result};
use phrasemark_labels::internal::brat_partner;
use phrasemark_labels::internal::warn_of_new_kinds;
use phrasemark_labels::{Columns, Dataset, NameList, Score};
use phrasemark_ner::{Settings, Tagger, Training};
use phrasemark_vectors::Lookup;

use crate::systems::VectorsInput;
use crate::workflows::DEFAULT_SEED;
use crate::workflows::checkpoints::CheckpointOptions;
use crate::workflows::environment::Environment;

/// A request to train a tagger on any entity types.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainTagger {
    /// A file of labels in any layout, or a folder of brat's files.
    pub train: PathBuf,
    /// A file of labels that picks the best epoch. The default is a tenth of `train`.
    pub dev: Option<PathBuf>,
    /// A file of labels to score once, at the end.
    pub test: Option<PathBuf>,
    /// How to read those files.
    pub columns: Columns,
    /// The word vectors. The tagger keeps a copy.
    pub vectors: VectorsInput,
    /// The network's size, features and training. The default is [`Settings::strong`].
    pub settings: Settings,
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
    /// The tagger, as it was after its best epoch.
    pub tagger: Tagger,
    /// The number of sentences that it was trained on.
    pub sentences: usize,
    /// The percent of their tokens that have a vector.
    pub percent_with_vector: f64,
    /// How long the training took, without reading or scoring.
    pub training_time: Duration,
    /// The score on the development set.
    pub dev: SetScore,
    /// The score on the test set, if there is one.
    pub test: Option<SetScore>,
}

/// A tagger's score on one set, beside the trivial baseline's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SetScore {
    /// The tagger's.
    pub tagger: Score,
    /// That of a list of the names in the training set.
    pub name_list: Score,
}

struct Splits {
    train: Dataset,
    dev: Dataset,
    test: Option<Dataset>,
}

/// An output file that has been checked and started.
struct Output {
    file: AtomicFile,
    checkpoint: Option<Checkpoint>,
}

impl TrainTagger {
    /// A request with the default settings. The tagger is returned, and not saved.
    pub fn new(train: impl Into<PathBuf>, vectors: impl Into<VectorsInput>) -> Self {
        Self {
            train: train.into(),
            dev: None,
            test: None,
            columns: Columns::default(),
            vectors: vectors.into(),
            settings: Settings::strong(),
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
        self.settings.check()?;
        let output = self.start_output(environment)?;
        let checkpoint = output.as_ref().and_then(|output| output.checkpoint.clone());
        let Splits { train, dev, test } = self.read_splits(environment)?;
        let vectors = self.vectors.load()?;
        let lookup = Lookup::new(&vectors);
        let known = train.tokens().filter_map(|token| lookup.vector(token));
        let percent_with_vector = 100.0 * known.count() as f64 / train.tokens().count() as f64;

        self.checkpoints.apply_restart(checkpoint.as_ref());
        let start = Instant::now();
        let tagger = Training::new(
            [&train, &dev],
            &self.settings,
            self.seed,
            environment.simd(),
        )
        .with_checkpoint(checkpoint.as_ref())
        .run(vectors, &*environment.begin("train"))?;
        let training_time = start.elapsed();

        if let Some(mut output) = output {
            tagger.write(&mut output.file)?;
            output.file.commit()?;
        }
        if let Some(checkpoint) = checkpoint {
            checkpoint.remove();
        }

        let names = NameList::new(&train);
        let score = |set: &Dataset| SetScore::of(set, &tagger, &names);
        Ok(TrainedTagger {
            sentences: train.sentences.len(),
            percent_with_vector,
            training_time,
            dev: score(&dev)?,
            test: test.as_ref().map(score).transpose()?,
            tagger,
        })
    }

    /// Checks all that the training will read and write, and starts its output if it has one.
    fn start_output(&self, environment: &Environment) -> Result<Option<Output>> {
        let Some(path) = &self.output else {
            return Ok(None);
        };
        let mut inputs = self.vectors.files();
        for file in [&self.train].into_iter().chain(&self.dev).chain(&self.test) {
            inputs.push(file.clone());
            inputs.extend(brat_partner(file));
        }
        let mut gate = environment.gate(inputs)?;
        let checkpoint = self.checkpoints.declare(&mut gate, path);
        Ok(Some(Output {
            file: gate.create(path)?,
            checkpoint,
        }))
    }

    fn read_splits(&self, environment: &Environment) -> Result<Splits> {
        let read = |name: &Path| Dataset::open(&environment.path(name)?, &self.columns);
        let [train, dev] = match &self.dev {
            Some(dev) => [read(&self.train)?, read(dev)?],
            None => read(&self.train)?.split_dev()?,
        };
        if self.dev.is_none() {
            let sentences = dev.sentences.len();
            log::info!("{sentences} sentences are split off to pick the best epoch");
        }
        let test = self.test.as_deref().map(read).transpose()?;
        warn_of_new_kinds(&dev, &train);
        if let Some(test) = &test {
            warn_of_new_kinds(test, &train);
        }
        Ok(Splits { train, dev, test })
    }
}

impl SetScore {
    fn of(set: &Dataset, tagger: &Tagger, names: &NameList) -> Result<Self> {
        let listed: Vec<_> = set
            .sentences
            .iter()
            .map(|sentence| names.tag(&sentence.tokens))
            .collect();
        Ok(Self {
            tagger: Score::of(set, &tagger.tag(set.by_document())?),
            name_list: Score::of(set, &listed),
        })
    }
}
