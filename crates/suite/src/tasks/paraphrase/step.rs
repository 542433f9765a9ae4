//! Fits and tests one paraphrase classifier.

use std::path::PathBuf;

use phrasemark_classify::{Outcome, Pairs, classify_paraphrases, match_paraphrases};
use phrasemark_corpus::Lexicon;
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_vectors::Lookup;

use crate::cache::Step;
use crate::data::Artifact;
use crate::table::Table;
use crate::tasks::Selected;

/// The training and the test pairs: all of them, or those that hold one of a lexicon's phrases.
#[derive(Clone, serde::Serialize)]
pub(super) struct Set {
    #[serde(skip)]
    pub name: String,
    pub files: [Selected; 2],
    pub only_with: Option<Artifact>,
}

fn lexicon(file: Option<&Artifact>) -> Result<Option<Lexicon>> {
    file.map(|file| Lexicon::read(file.lines()?)).transpose()
}

impl Set {
    pub fn read(&self) -> Result<[Pairs; 2]> {
        let read = |table: &Selected| Pairs::read_selected(table.file.lines()?, &table.selection);
        let all = [read(&self.files[0])?, read(&self.files[1])?];
        let lexicon = lexicon(self.only_with.as_ref())?;
        Ok(all.map(|pairs| {
            lexicon
                .as_ref()
                .map(|lexicon| pairs.with_phrases(lexicon))
                .unwrap_or(pairs)
        }))
    }
}

#[derive(serde::Serialize)]
pub(super) struct Classify {
    pub table: Table,
    pub set: Set,
    #[serde(skip)]
    pub export: Option<PathBuf>,
}

impl Step for Classify {
    const KIND: &str = "paraphrase";
    const CODE: &[&str] = &[
        phrasemark_classify::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        phrasemark_corpus::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const PARALLEL: bool = false;
    type Output = Outcome;

    fn exports(&self) -> bool {
        self.export.is_some()
    }

    fn label(&self) -> String {
        format!(
            "paraphrases in {} with {}",
            self.set.name,
            self.table.label()
        )
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Outcome> {
        let (sets, vectors, lexicon) = (
            self.set.read()?,
            self.table.load()?,
            lexicon(self.table.lexicon.as_ref())?,
        );
        classify_paraphrases(
            sets.each_ref(),
            &Lookup::new(&vectors),
            lexicon.as_ref(),
            self.export.as_deref(),
        )
    }
}

/// The classifier that matches the sentences' parts.
#[derive(serde::Serialize)]
pub(super) struct Match {
    pub table: Option<Table>,
    pub set: Set,
    #[serde(skip)]
    pub export: Option<PathBuf>,
}

impl Step for Match {
    const KIND: &str = "matching";
    const CODE: &[&str] = Classify::CODE;
    const PARALLEL: bool = false;
    type Output = Outcome;

    fn exports(&self) -> bool {
        self.export.is_some()
    }

    fn label(&self) -> String {
        format!(
            "match pairs with {}",
            self.table
                .as_ref()
                .map_or("no vectors".into(), Table::label)
        )
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Outcome> {
        let vectors = self.table.as_ref().map(Table::load).transpose()?;
        match_paraphrases(
            self.set.read()?.each_ref(),
            vectors.as_ref().map(Lookup::new).as_ref(),
            self.export.as_deref(),
        )
    }
}
