//! Labelled texts and classifiers, as requests take them.

use std::io::Read;
use std::path::{Path, PathBuf};

use phrasemark_classify::internal::Record;
use phrasemark_io::internal::{Context, into_single_file};
use phrasemark_io::{Error, Input, Result};
use phrasemark_runtime::Classifier;
use phrasemark_texts::internal::{Need, Split, Wanted, read_answers, read_wanted};
use phrasemark_texts::{LabelledTexts, ReadOptions};

use crate::workflows::environment::Environment;

/// Texts with their labels, or labels alone where no texts are needed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TextsInput {
    /// A file in any layout, a dataset, or `-` for standard input.
    File(PathBuf),
    /// A set in memory.
    Memory(LabelledTexts),
}

impl From<PathBuf> for TextsInput {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl From<&str> for TextsInput {
    fn from(path: &str) -> Self {
        Self::File(path.into())
    }
}

impl From<LabelledTexts> for TextsInput {
    fn from(set: LabelledTexts) -> Self {
        Self::Memory(set)
    }
}

impl TextsInput {
    /// The file that is read for it.
    pub(super) fn file(&self) -> Option<PathBuf> {
        match self {
            Self::File(path) => Some(path.clone()),
            Self::Memory(_) => None,
        }
    }

    pub(super) fn load(
        &self,
        options: &ReadOptions,
        wanted: &Wanted,
        environment: &Environment,
    ) -> Result<LabelledTexts> {
        match self {
            Self::File(path) => read_wanted(environment.lines(path)?, options, wanted),
            Self::Memory(set) => Ok(set.clone()),
        }
    }

    /// Reads it as the gold labels of a test.
    pub(in crate::workflows) fn load_gold(
        &self,
        options: &ReadOptions,
        environment: &Environment,
    ) -> Result<LabelledTexts> {
        let wanted = Wanted {
            need: Need::Gold,
            split: Split::Test,
            ..Wanted::default()
        };
        let mut options = options.clone();
        options.predicted_column = None;
        self.load(&options, &wanted, environment)
    }

    /// Reads it as a system's labels for each row of `gold`.
    pub(in crate::workflows) fn load_answers(
        &self,
        options: &ReadOptions,
        gold: &LabelledTexts,
        environment: &Environment,
    ) -> Result<Vec<Vec<String>>> {
        match self {
            Self::File(path) => phrasemark_texts::internal::align(
                gold,
                &read_answers(environment.lines(path)?, options, gold)?,
            ),
            Self::Memory(set) => phrasemark_texts::internal::align(gold, set),
        }
    }
}

/// What a classifier expects of a file that it is run on.
pub(super) fn wanted_by(classifier: &Classifier, need: Need) -> Wanted {
    Wanted {
        need,
        split: Split::Test,
        text_count: Some(classifier.text_count()),
        known_labels: classifier.labels().into(),
        hints: Record::of(classifier).unwrap_or_default().hints,
    }
}

/// Whether a file starts as a classifier does, whatever state the rest of it is in.
pub fn is_classifier(path: &Path) -> bool {
    let starts_as_one = |input: Input| {
        let outcome = Classifier::from_bytes(input.head());
        !matches!(outcome, Err(phrasemark_runtime::Error::WrongKind { .. }))
    };
    path.is_file()
        && Input::open(path)
            .and_then(into_single_file)
            .is_ok_and(starts_as_one)
}

/// Reads a classifier's file, which may be compressed, or standard input for `-`.
pub fn read_classifier(path: &Path) -> Result<Classifier> {
    use phrasemark_runtime::Error::{NewerFormat, WrongKind};
    const REMEDY: &str = "make one with `phrasemark classify train`";

    let input = into_single_file(Input::open(path)?)?;
    let path = input.path().to_owned();
    let mut bytes = input.head().to_vec();
    // A large file of another kind is refused by its start.
    if !matches!(Classifier::from_bytes(&bytes), Err(WrongKind { .. })) {
        bytes.clear();
        input
            .into_reader()
            .read_to_end(&mut bytes)
            .context("read it", &path)?;
    }
    Classifier::from_bytes(&bytes).map_err(|error| {
        let problem = match error {
            WrongKind { .. } => format!("is not a classifier; {REMEDY}"),
            NewerFormat { found, supported } => {
                format!(
                    "has format {found}, and this release reads {supported}; upgrade phrasemark"
                )
            }
            _ => format!("is a truncated or damaged classifier; copy it again, or {REMEDY}"),
        };
        Error::in_file(path, problem)
    })
}
