//! Finds what one system covers, and classifies with it.

use std::path::PathBuf;

use phrasemark_classify::{Coreference, Markable, Outcome, Representation, classify_animacy};
use phrasemark_io::{AtomicFile, Error, Progress, Result};
use phrasemark_report::internal::Method;
use phrasemark_vectors::Lookup;
use serde::Serialize;

use crate::cache::{Step, Threads};
use crate::data::Artifact;
use crate::systems::SystemVectors;

const CODE: &[&str] = &[
    phrasemark_classify::internal::SOURCE_DIGEST,
    phrasemark_vectors::internal::SOURCE_DIGEST,
    phrasemark_corpus::internal::SOURCE_DIGEST,
    include_str!("step.rs"),
];

pub(super) fn read_markables(corpus: &Artifact) -> Result<Vec<Markable>> {
    Ok(Coreference::read(&corpus.path)?.markables())
}

/// The items for which `kept` is true.
pub(super) fn only_kept<T: Clone>(items: &[T], kept: &[bool]) -> Vec<T> {
    let pairs = items.iter().zip(kept);
    pairs
        .filter(|(_, kept)| **kept)
        .map(|(item, _)| item.clone())
        .collect()
}

/// The markables of one corpus that every system is trained and tested on.
#[derive(Clone, Serialize)]
pub(super) struct Rows {
    #[serde(skip)]
    pub name: String,
    pub corpus: Artifact,
    /// Whether each of the corpus's markables is among them.
    pub kept: Vec<bool>,
}

impl Rows {
    pub fn read(&self) -> Result<Vec<Markable>> {
        Ok(only_kept(&read_markables(&self.corpus)?, &self.kept))
    }
}

/// Finds the markables whose contexts a system has vectors for.
#[derive(Serialize)]
pub(super) struct Cover {
    pub table: SystemVectors,
    pub corpora: Vec<Artifact>,
}

impl Step for Cover {
    const KIND: &str = "animacy-coverage";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::One;
    /// For each markable of each corpus.
    type Output = Vec<Vec<bool>>;

    fn label(&self) -> String {
        format!("markables covered by {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let vectors = self.table.load()?;
        let lookup = Lookup::new(&vectors);
        let representation = Representation::of(&lookup);
        let mut covered = Vec::new();
        for corpus in &self.corpora {
            let markables = read_markables(corpus)?;
            covered.push(
                markables
                    .iter()
                    .map(|markable| representation.covers(markable))
                    .collect(),
            );
        }
        Ok(covered)
    }
}

#[derive(Serialize)]
pub(super) struct Classify {
    /// `None` for one-hot features.
    pub table: Option<SystemVectors>,
    pub rows: Rows,
    pub folds: usize,
    #[serde(skip)]
    pub export: Option<PathBuf>,
}

/// What progress and exported files call the features of a [`Classify`].
pub(super) fn features_label(table: Option<&SystemVectors>) -> String {
    table.map_or(Method::OneHot.name().into(), SystemVectors::label)
}

impl Step for Classify {
    const KIND: &str = "animacy";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::One;
    type Output = Outcome;

    fn exports(&self) -> bool {
        self.export.is_some()
    }

    fn label(&self) -> String {
        let features = features_label(self.table.as_ref());
        format!("animacy in {} with {features}", self.rows.name)
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Outcome> {
        let vectors = self.table.as_ref().map(SystemVectors::load).transpose()?;
        let lookup = vectors.as_deref().map(Lookup::new);
        let representation = match &lookup {
            Some(lookup) => Representation::of(lookup),
            None => Representation::OneHot,
        };
        let markables = self.rows.read()?;
        let path = &self.rows.corpus.path;
        classify_animacy(
            &markables,
            representation,
            self.folds,
            path,
            self.export.as_deref(),
        )
    }
}

/// Features that cover every markable: words alone, or words with the skip-bigram.
#[derive(Clone, Copy, Serialize)]
pub(crate) enum Combination {
    /// The word on each side.
    TwoWords,
    /// The skip-bigram, or else its two words.
    BackOff,
    /// The skip-bigram and the two words.
    Combined,
    /// Three words on each side.
    SixWords,
    /// The skip-bigram and the six words.
    Wide,
}

impl Combination {
    pub const ALL: [Self; 5] = [
        Self::TwoWords,
        Self::BackOff,
        Self::Combined,
        Self::SixWords,
        Self::Wide,
    ];

    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::TwoWords => "two-words",
            Self::BackOff => "back-off",
            Self::Combined => "combined",
            Self::SixWords => "six-words",
            Self::Wide => "combined-wide",
        }
    }

    /// The one that it differs from in one thing. So a skip-bigram is held against plain words that
    /// see as much of the text, and are trained and tuned on the same rows.
    pub fn rival(self) -> Option<Self> {
        match self {
            Self::TwoWords => None,
            Self::BackOff | Self::Combined | Self::SixWords => Some(Self::TwoWords),
            Self::Wide => Some(Self::SixWords),
        }
    }
}

/// Classifies every markable of a corpus with a [`Combination`].
#[derive(Serialize)]
pub(super) struct Combine {
    pub skip_bigrams: SystemVectors,
    pub words: SystemVectors,
    pub combination: Combination,
    pub corpus: Artifact,
    pub folds: usize,
}

impl Step for Combine {
    const KIND: &str = "animacy-combined";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::One;
    type Output = Outcome;

    fn label(&self) -> String {
        let name = self.combination.name();
        format!("animacy, {name}, with {}", self.skip_bigrams.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Outcome> {
        let skip_bigram_vectors = self.skip_bigrams.load()?;
        let word_vectors = self.words.load()?;
        if !skip_bigram_vectors.has_skip_bigrams() {
            return Err(Error::Settings(format!(
                "{} has no skip-bigrams to combine; train them with --model skipb",
                self.skip_bigrams.name()
            )));
        }
        let skip_bigrams = Lookup::new(&skip_bigram_vectors);
        let words = Lookup::new(&word_vectors);
        let representation = match self.combination {
            Combination::TwoWords => Representation::Words(&words),
            Combination::SixWords => Representation::WideWords(&words),
            Combination::BackOff => Representation::BackOff(&skip_bigrams),
            Combination::Combined => Representation::Combined([&skip_bigrams, &words]),
            Combination::Wide => Representation::Wide([&skip_bigrams, &words]),
        };
        let markables = read_markables(&self.corpus)?;
        classify_animacy(
            &markables,
            representation,
            self.folds,
            &self.corpus.path,
            None,
        )
    }
}
