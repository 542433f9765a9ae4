//! Finds what one system covers, and classifies with it.

use std::path::PathBuf;

use phrasemark_classify::{Coreference, Markable, Outcome, Representation, classify_animacy};
use phrasemark_io::{AtomicFile, Error, Progress, Result};
use phrasemark_vectors::Lookup;
use serde::Serialize;

use crate::cache::Step;
use crate::data::Artifact;
use crate::table::Table;

pub(super) fn only_kept<T>(items: impl IntoIterator<Item = T>, kept: &[bool]) -> Vec<T> {
    items
        .into_iter()
        .zip(kept)
        .filter_map(|(item, kept)| kept.then_some(item))
        .collect()
}

/// The markables of a corpus for which `kept` is true.
pub(super) fn kept_markables(corpus: &Artifact, kept: &[bool]) -> Result<Vec<Markable>> {
    Ok(only_kept(
        Coreference::read(&corpus.path)?.markables(),
        kept,
    ))
}

#[derive(Serialize)]
pub(super) struct Cover {
    pub table: Table,
    pub corpora: Vec<Artifact>,
}

impl Step for Cover {
    const KIND: &str = "animacy-coverage";
    const CODE: &[&str] = &[
        phrasemark_classify::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        phrasemark_corpus::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const PARALLEL: bool = false;
    /// For each markable of each corpus.
    type Output = Vec<Vec<bool>>;

    fn label(&self) -> String {
        format!("markables covered by {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let vectors = self.table.load()?;
        let lookup = Lookup::new(&vectors);
        let system = Representation::of(&lookup);
        self.corpora
            .iter()
            .map(|corpus| {
                Ok(Coreference::read(&corpus.path)?
                    .markables()
                    .iter()
                    .map(|markable| system.covers(markable))
                    .collect())
            })
            .collect()
    }
}

#[derive(Serialize)]
pub(super) struct Classify {
    /// `None` for one-hot features.
    pub table: Option<Table>,
    pub corpus: Artifact,
    pub kept: Vec<bool>,
    pub folds: usize,
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub export: Option<PathBuf>,
}

impl Step for Classify {
    const KIND: &str = "animacy";
    const CODE: &[&str] = Cover::CODE;
    const PARALLEL: bool = false;
    type Output = Outcome;

    fn exports(&self) -> bool {
        self.export.is_some()
    }

    fn label(&self) -> String {
        format!(
            "animacy in {} with {}",
            self.name,
            self.table.as_ref().map_or("one-hot".into(), Table::label)
        )
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Outcome> {
        let vectors = self.table.as_ref().map(Table::load).transpose()?;
        let lookup = vectors.as_ref().map(Lookup::new);
        let system = lookup
            .as_ref()
            .map_or(Representation::OneHot, Representation::of);
        classify_animacy(
            &kept_markables(&self.corpus, &self.kept)?,
            system,
            self.folds,
            &self.corpus.path,
            self.export.as_deref(),
        )
    }
}

/// The ways to use skip-bigrams and words together, each of which builds on the last.
pub(crate) const COMBINATIONS: [&str; 3] = ["back-off", "combined", "combined-wide"];

/// Classifies every markable, with one of the [`COMBINATIONS`].
#[derive(Serialize)]
pub(super) struct Combine {
    /// Skip-bigrams, and words.
    pub tables: [Table; 2],
    pub way: usize,
    pub corpus: Artifact,
    pub folds: usize,
}

impl Step for Combine {
    const KIND: &str = "animacy-combined";
    const CODE: &[&str] = Cover::CODE;
    const PARALLEL: bool = false;
    type Output = Outcome;

    fn label(&self) -> String {
        format!(
            "animacy, {}, with {}",
            COMBINATIONS[self.way],
            self.tables[0].label()
        )
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Outcome> {
        let tables = [self.tables[0].load()?, self.tables[1].load()?];
        if !tables[0].has_skip_bigrams() {
            return Err(Error::Settings(format!(
                "{} has no skip-bigrams to combine; train them with --model skipb",
                self.tables[0].system
            )));
        }
        let [pairs, words] = &tables.each_ref().map(Lookup::new);
        let system = [
            Representation::BackOff(pairs),
            Representation::Combined([pairs, words]),
            Representation::Wide([pairs, words]),
        ][self.way];
        classify_animacy(
            &Coreference::read(&self.corpus.path)?.markables(),
            system,
            self.folds,
            &self.corpus.path,
            None,
        )
    }
}
