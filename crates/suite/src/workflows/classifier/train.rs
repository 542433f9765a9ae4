//! Trains a classifier on a user's labelled texts.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use phrasemark_classify::internal::{Record, TextsUse, Training};
use phrasemark_classify::{ClassifierSettings, HeldOut};
use phrasemark_io::internal::{Context, thousands};
use phrasemark_io::{AtomicFile, Error, Result};
use phrasemark_ner::internal::{VectorBudget, compress};
use phrasemark_runtime::Classifier;
use phrasemark_runtime::internal::classifier::Tokens;
use phrasemark_runtime::internal::compact::{Key, KeyKind, PART, Precision, WordVectors, fold};
use phrasemark_texts::internal::{Split, Wanted};
use phrasemark_texts::{Evaluation, LabelledTexts, ReadOptions};

use super::inputs::TextsInput;
use super::score::test_classifier;
use crate::systems::VectorsInput;
use crate::workflows::DEFAULT_SEED;
use crate::workflows::environment::Environment;

/// The user's tables of vectors share this part of the file's size.
const VECTOR_SHARE: f64 = 0.25;
/// The bytes that a vector takes in its table's index.
const INDEX_BYTES: usize = 3;

/// A request to train a classifier of texts or of pairs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainClassifier {
    /// The texts and labels to learn.
    pub train: TextsInput,
    /// The rows that choose the regularisation and calibrate the scores. The default is
    /// cross-validation on `train`.
    pub dev: Option<TextsInput>,
    /// Rows to score once, at the end.
    pub test: Option<TextsInput>,
    /// How to read those from files. Its `splits` apply only to `train`.
    pub reading: ReadOptions,
    /// Word vectors to use beside the English base's. The classifier keeps a compact copy of each table.
    pub vectors: Vec<VectorsInput>,
    /// The class weights, the regularisation and the size.
    pub settings: ClassifierSettings,
    /// The seed of all randomness.
    pub seed: u64,
    /// A file to save the classifier in, or `-` for standard output.
    pub output: Option<PathBuf>,
    pub(crate) texts: TextsUse,
}

/// The outcome of [`TrainClassifier`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainedClassifier {
    /// The classifier, as it is read back from its bytes.
    pub classifier: Classifier,
    /// The number of rows that it learnt from.
    pub rows: usize,
    /// The C that was used.
    pub cost: f64,
    /// The size of its file.
    pub bytes: usize,
    /// How long the training took, without reading or scoring.
    pub training_time: Duration,
    /// With no development set, the score of cross-validation, if any row could be held out.
    pub held_out: Option<HeldOut>,
    /// The scores on the development set, if there is one.
    pub dev: Option<Evaluation>,
    /// The scores on the test set, if there is one.
    pub test: Option<Evaluation>,
    /// The number of test rows whose text is in the training set too.
    pub test_rows_in_training: usize,
}

impl TrainClassifier {
    /// A request with the default settings. The classifier is returned, and not saved.
    pub fn new(train: impl Into<TextsInput>) -> Self {
        Self {
            train: train.into(),
            dev: None,
            test: None,
            reading: ReadOptions::default(),
            vectors: Vec::new(),
            settings: ClassifierSettings::default(),
            seed: DEFAULT_SEED,
            output: None,
            texts: TextsUse::Content,
        }
    }

    /// Trains and scores the classifier.
    pub fn run(&self, environment: &Environment) -> Result<TrainedClassifier> {
        environment.install(|| self.train(environment))
    }

    fn train(&self, environment: &Environment) -> Result<TrainedClassifier> {
        self.settings.check()?;
        let output = self.start_output(environment)?;
        let train = self
            .train
            .load(&self.reading, &Wanted::default(), environment)?;
        let dev = self.read_other(self.dev.as_ref(), Split::Dev, &train, environment)?;
        let test = self.read_other(self.test.as_ref(), Split::Test, &train, environment)?;
        if let Some(dev) = &dev {
            count_repeats(dev, &train);
        }
        let test_rows_in_training = test.as_ref().map_or(0, |test| count_repeats(test, &train));

        let start = Instant::now();
        let training = Training {
            train: &train,
            dev: dev.as_ref(),
            texts: self.texts,
            vectors: self.compact_vectors(&train)?,
            settings: &self.settings,
            seed: self.seed,
            level: environment.simd(),
        };
        let classifier = training.run(&*environment.begin("train"))?;
        let training_time = start.elapsed();

        let score = |set: &LabelledTexts| test_classifier(&classifier, set, None);
        let dev = dev.as_ref().map(score).transpose()?;
        let test = test.as_ref().map(score).transpose()?;
        let bytes = classifier.to_bytes();
        if let Some(mut file) = output {
            file.write_all(&bytes).context("write it", file.path())?;
            file.commit()?;
        }
        let record = Record::of(&classifier).unwrap_or_default();
        Ok(TrainedClassifier {
            classifier,
            rows: record.rows,
            cost: record.cost,
            bytes: bytes.len(),
            training_time,
            held_out: record.held_out.filter(|_| dev.is_none()),
            dev,
            test,
            test_rows_in_training,
        })
    }

    /// Checks the output against every input, and starts it.
    fn start_output(&self, environment: &Environment) -> Result<Option<AtomicFile>> {
        let Some(path) = &self.output else {
            return Ok(None);
        };
        let sets = [&self.train].into_iter().chain(&self.dev).chain(&self.test);
        let mut inputs: Vec<PathBuf> = sets.filter_map(TextsInput::file).collect();
        inputs.extend(self.vectors.iter().flat_map(VectorsInput::files));
        environment.gate(inputs)?.create(path).map(Some)
    }

    fn read_other(
        &self,
        input: Option<&TextsInput>,
        split: Split,
        train: &LabelledTexts,
        environment: &Environment,
    ) -> Result<Option<LabelledTexts>> {
        let mut reading = self.reading.clone();
        reading.splits.clear();
        let wanted = Wanted {
            split,
            ..train.wanted_of_others()
        };
        input
            .map(|input| input.load(&reading, &wanted, environment))
            .transpose()
    }

    /// Cuts each table to its share of the file. The training texts' own words are kept first.
    fn compact_vectors(&self, train: &LabelledTexts) -> Result<Vec<WordVectors>> {
        let key = |word: &str| Key::of(KeyKind::Word, fold(word));
        let mut tables = Vec::new();
        for (number, input) in self.vectors.iter().enumerate() {
            let vectors = input.load()?;
            let mut wanted = HashSet::new();
            if self.texts == TextsUse::Context {
                // Skip-bigrams would otherwise be dropped as phrases.
                wanted.extend(vectors.words().map(key));
            }
            for text in train.examples.iter().flat_map(|example| &example.texts) {
                wanted.extend(Tokens::new(text).to_vec().into_iter().map(key));
            }
            let bytes =
                1e6 * self.settings.max_megabytes * VECTOR_SHARE / self.vectors.len() as f64;
            let rows = bytes as usize / (vectors.dim().div_ceil(PART) + INDEX_BYTES);
            let budget = VectorBudget {
                words: (rows - rows / 10).max(1),
                ngrams: rows / 10,
                precision: Precision::Quantised,
            };
            tables.push(compress(&vectors, &wanted, budget).ok_or_else(|| {
                Error::Settings(format!(
                    "table {} of --vectors holds only phrases; give vectors of words",
                    number + 1
                ))
            })?);
        }
        Ok(tables)
    }
}

/// Counts the rows of `set` whose text is in the training set, and warns of them.
fn count_repeats(set: &LabelledTexts, train: &LabelledTexts) -> usize {
    let repeats = set.count_also_in(train);
    if repeats > 0 {
        log::warn!(
            "{}: rows whose text is also in the training set, which may flatter the score: {} of {}",
            set.path.display(),
            thousands(repeats as u64),
            thousands(set.examples.len() as u64)
        );
    }
    repeats
}
