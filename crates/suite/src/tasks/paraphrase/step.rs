//! Fits and tests one paraphrase classifier.

use std::path::PathBuf;

use phrasemark_classify::{Outcome, Pairs, classify_paraphrases, match_paraphrases};
use phrasemark_corpus::Lexicon;
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_vectors::Lookup;
use serde::Serialize;

use crate::cache::{Step, Threads};
use crate::systems::{Loadable, SystemVectors};
use crate::task_data::TextTable;

const CODE: &[&str] = &[
    phrasemark_classify::internal::SOURCE_DIGEST,
    phrasemark_vectors::internal::SOURCE_DIGEST,
    phrasemark_corpus::internal::SOURCE_DIGEST,
    include_str!("step.rs"),
];

/// The training and the test pairs: all of them, or those that hold one of a lexicon's phrases.
#[derive(Clone, Serialize)]
pub(super) struct PairFiles {
    #[serde(skip)]
    pub name: String,
    pub train: TextTable,
    pub test: TextTable,
    pub only_with_phrases_of: Option<Loadable<Lexicon>>,
}

pub(super) struct Splits {
    pub train: Pairs,
    pub test: Pairs,
}

impl PairFiles {
    pub fn read(&self) -> Result<Splits> {
        let read = |table: &TextTable| Pairs::read_selected(table.file.lines()?, &table.selection);
        let mut train = read(&self.train)?;
        let mut test = read(&self.test)?;
        if let Some(lexicon) = &self.only_with_phrases_of {
            let lexicon = lexicon.load()?;
            train = train.with_phrases(&lexicon);
            test = test.with_phrases(&lexicon);
        }
        Ok(Splits { train, test })
    }
}

/// The paper's classifier, on sums of vectors.
#[derive(Serialize)]
pub(super) struct Classify {
    pub table: SystemVectors,
    pub files: PairFiles,
    #[serde(skip)]
    pub export: Option<PathBuf>,
}

impl Step for Classify {
    const KIND: &str = "paraphrase";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::One;
    type Output = Outcome;

    fn exports(&self) -> bool {
        self.export.is_some()
    }

    fn label(&self) -> String {
        format!(
            "paraphrases in {} with {}",
            self.files.name,
            self.table.label()
        )
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Outcome> {
        let Splits { train, test } = self.files.read()?;
        let vectors = self.table.load()?;
        let lexicon = self.table.load_lexicon()?;
        let lookup = Lookup::new(&vectors);
        classify_paraphrases(
            [&train, &test],
            &lookup,
            lexicon.as_deref(),
            self.export.as_deref(),
        )
    }
}

/// The classifier that aligns the sentences' parts, with or without vectors.
#[derive(Serialize)]
pub(super) struct Align {
    pub table: Option<SystemVectors>,
    pub files: PairFiles,
    #[serde(skip)]
    pub export: Option<PathBuf>,
}

impl Step for Align {
    const KIND: &str = "matching";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::One;
    type Output = Outcome;

    fn exports(&self) -> bool {
        self.export.is_some()
    }

    fn label(&self) -> String {
        match &self.table {
            Some(table) => format!("match pairs with {}", table.label()),
            None => "match pairs with no vectors".into(),
        }
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Outcome> {
        let Splits { train, test } = self.files.read()?;
        let vectors = self.table.as_ref().map(SystemVectors::load).transpose()?;
        let lookup = vectors.as_deref().map(Lookup::new);
        match_paraphrases([&train, &test], lookup.as_ref(), self.export.as_deref())
    }
}
