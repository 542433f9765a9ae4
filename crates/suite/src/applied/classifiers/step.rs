//! Trains a classifier, and tests its saved file. This source is part of the cache key.

use phrasemark_classify::ClassifierSettings;
use phrasemark_classify::internal::{TextsUse, Training};
use phrasemark_io::{AtomicFile, Error, Lines, Progress, Result};
use phrasemark_runtime::Classifier;
use phrasemark_simd::Level;
use phrasemark_texts::internal::{Split, Wanted, read_wanted};
use phrasemark_texts::{Example, LabelledTexts, ReadOptions};
use serde::{Deserialize, Serialize};

use super::config::OutOfScope;
use crate::cache::{Step, Threads};
use crate::data::Artifact;

/// A score has four decimals, and is stored as a whole number of them.
pub(super) const SCORE_STEPS: f64 = 10_000.0;

#[derive(Clone, Serialize)]
pub(super) struct Files {
    pub train: Artifact,
    pub dev: Option<Artifact>,
    pub test: Artifact,
    pub out_of_scope: Option<OutOfScope>,
}

pub(super) struct Sets {
    pub train: LabelledTexts,
    pub dev: Option<LabelledTexts>,
    pub test: LabelledTexts,
    pub dev_out_of_scope: Option<LabelledTexts>,
    pub test_out_of_scope: Option<LabelledTexts>,
}

impl Files {
    pub fn read(&self) -> Result<Sets> {
        let train = LabelledTexts::read(Lines::open(&self.train.path)?, &ReadOptions::default())?;
        let read = |file: &Artifact, split, list: Option<&String>| {
            let mut options = ReadOptions::default();
            options.splits.extend(list.cloned());
            read_wanted(
                Lines::open(&file.path)?,
                &options,
                &Wanted {
                    split,
                    ..train.wanted_of_others()
                },
            )
        };
        let dev = self.dev.as_ref();
        let lists = self.out_of_scope.as_ref();
        Ok(Sets {
            dev: dev.map(|file| read(file, Split::Dev, None)).transpose()?,
            test: read(&self.test, Split::Test, None)?,
            dev_out_of_scope: dev
                .zip(lists)
                .map(|(file, lists)| read(file, Split::Dev, Some(&lists.dev_split)))
                .transpose()?,
            test_out_of_scope: lists
                .map(|lists| read(&self.test, Split::Test, Some(&lists.test_split)))
                .transpose()?,
            train,
        })
    }
}

#[derive(Serialize)]
pub(super) struct TestClassifier {
    #[serde(skip)]
    pub label: String,
    pub files: Files,
    pub settings: ClassifierSettings,
    pub seed: u64,
    /// The digest of the built-in base.
    pub english: String,
    /// It changes no result.
    #[serde(skip)]
    pub level: Level,
}

/// The answers for each row of each set. A set that the files lack has none.
#[derive(Serialize, Deserialize)]
pub(super) struct Tested {
    /// The size of the classifier's file.
    pub bytes: usize,
    pub dev: Vec<Answer>,
    pub test: Vec<Answer>,
    pub dev_out_of_scope: Vec<Answer>,
    pub test_out_of_scope: Vec<Answer>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    /// The labels that were given, sorted.
    pub labels: Vec<String>,
    /// The likeliest label's score, in [`SCORE_STEPS`].
    pub score: u32,
}

fn answers(classifier: &Classifier, set: Option<&LabelledTexts>) -> Result<Vec<Answer>> {
    let answer = |example: &Example| {
        let prediction = classifier
            .predict_texts(&example.texts)
            .map_err(|error| Error::Internal(error.to_string()))?;
        let mut labels: Vec<String> = prediction
            .labels()
            .iter()
            .map(|found| found.label.into())
            .collect();
        labels.sort();
        Ok(Answer {
            labels,
            score: (prediction.best().score * SCORE_STEPS).round() as u32,
        })
    };
    set.iter()
        .flat_map(|set| &set.examples)
        .map(answer)
        .collect()
}

impl Step for TestClassifier {
    const KIND: &str = "classifier";
    const CODE: &[&str] = &[
        phrasemark_classify::internal::SOURCE_DIGEST,
        phrasemark_runtime::internal::SOURCE_DIGEST,
        phrasemark_table::internal::SOURCE_DIGEST,
        phrasemark_texts::internal::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const THREADS: Threads = Threads::All;
    type Output = Tested;

    fn label(&self) -> String {
        format!("make and test {}", self.label)
    }

    fn run(&self, _: &mut AtomicFile, progress: Progress) -> Result<Tested> {
        let sets = self.files.read()?;
        let training = Training {
            train: &sets.train,
            dev: sets.dev.as_ref(),
            texts: TextsUse::Content,
            vectors: Vec::new(),
            settings: &self.settings,
            seed: self.seed,
            level: self.level,
        };
        let classifier = training.run(progress)?;
        Ok(Tested {
            bytes: classifier.to_bytes().len(),
            dev: answers(&classifier, sets.dev.as_ref())?,
            test: answers(&classifier, Some(&sets.test))?,
            dev_out_of_scope: answers(&classifier, sets.dev_out_of_scope.as_ref())?,
            test_out_of_scope: answers(&classifier, sets.test_out_of_scope.as_ref())?,
        })
    }
}
