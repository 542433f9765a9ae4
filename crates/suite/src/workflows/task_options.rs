//! The options that put a user's own data and settings in place of a profile's.
//!
//! They are shorthands. [`ProfileChoice::set`](super::ProfileChoice::set) reaches every key of every task.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_labels::Columns;
use phrasemark_table::Selection;

use super::changes::{Changes, short_name};
use super::checks::Requirement;

/// Each task's options. Whatever is left at its default comes from the profile.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TaskOptions {
    /// Named entities.
    pub ner: NerOptions,
    /// Word analogies.
    pub analogy: AnalogyOptions,
    /// Word similarity.
    pub similarity: SimilarityOptions,
    /// Phrase similarity.
    pub phrases: PhrasesOptions,
    /// Animacy.
    pub animacy: AnimacyOptions,
    /// Paraphrase identification.
    pub paraphrase: ParaphraseOptions,
}

impl TaskOptions {
    pub(super) fn add_to(&self, changes: &mut Changes) -> Result<()> {
        self.ner.add_to(changes)?;
        self.analogy.add_to(changes)?;
        self.similarity.add_to(changes)?;
        self.phrases.add_to(changes)?;
        self.animacy.add_to(changes)?;
        self.paraphrase.add_to(changes)
    }
}

/// The options of the NER task.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NerOptions {
    /// A file of labels to train on. It needs `test`.
    pub train: Option<PathBuf>,
    /// A file of labels that picks the best epoch. With `train`, the default is a tenth of that.
    pub dev: Option<PathBuf>,
    /// The files of labels to score.
    pub test: Vec<PathBuf>,
    /// How to read those files.
    pub columns: Columns,
    /// The number of taggers to train for each system.
    pub seeds: Option<u64>,
    /// The epochs of each tagger.
    pub epochs: Option<u32>,
}

impl NerOptions {
    fn add_to(&self, changes: &mut Changes) -> Result<()> {
        let own_test = Requirement {
            description: "a test set of your own, in --ner-test",
            is_met: !self.test.is_empty(),
        };
        own_test.check("a training set of your own", self.train.as_ref())?;
        changes.set("ner.train", &self.train)?;
        changes.set("ner.dev", &self.dev)?;
        changes.replace_sets("ner.test", &self.test)?;
        changes.set_fields("ner.columns", &self.columns)?;
        changes.set("ner.seeds", self.seeds)?;
        changes.set("ner.tagger.epochs", self.epochs)
    }
}

/// The options of the analogy task.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AnalogyOptions {
    /// A file with four words on each line.
    pub questions: Option<PathBuf>,
    /// Use only this many words, from the top of the table.
    pub cap: Option<usize>,
    /// Distinguish words that differ only in case.
    pub exact_case: bool,
}

impl AnalogyOptions {
    fn add_to(&self, changes: &mut Changes) -> Result<()> {
        if let Some(questions) = &self.questions {
            changes.set("analogy.name", short_name(questions))?;
            changes.set("analogy.questions", questions)?;
        }
        changes.set("analogy.rules.cap", self.cap)?;
        if self.exact_case {
            changes.set("analogy.rules.exact_case", true)?;
        }
        Ok(())
    }
}

/// The options of the word similarity task.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SimilarityOptions {
    /// A table with two words and a rating on each row.
    pub pairs: Option<PathBuf>,
    /// How to read it.
    pub columns: Selection,
}

impl SimilarityOptions {
    fn add_to(&self, changes: &mut Changes) -> Result<()> {
        changes.replace_sets("similarity.sets", self.pairs.as_slice())?;
        changes.set_fields("similarity.columns", &self.columns)
    }
}

/// The options of the phrase similarity task.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PhrasesOptions {
    /// A list with a phrase on each row. It replaces all of the profile's sets.
    pub phrases: Option<PathBuf>,
    /// How to read it.
    pub columns: Selection,
}

impl PhrasesOptions {
    fn add_to(&self, changes: &mut Changes) -> Result<()> {
        if self.phrases.is_some() {
            changes.set("phrases", serde_json::Map::new())?;
            changes.replace_sets("phrases.lists", self.phrases.as_slice())?;
        }
        changes.set_fields("phrases.columns", &self.columns)
    }
}

/// The options of the animacy task.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AnimacyOptions {
    /// CoNLL-2012 or CoNLL-U files, folders or archives with coreference chains.
    pub coref: Vec<PathBuf>,
    /// The number of cross-validation folds, by document.
    pub folds: Option<usize>,
}

impl AnimacyOptions {
    fn add_to(&self, changes: &mut Changes) -> Result<()> {
        changes.replace_sets("animacy.sets", &self.coref)?;
        changes.set("animacy.folds", self.folds)
    }
}

/// The options of the paraphrase task.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ParaphraseOptions {
    /// A table to train on, with two sentences and a label on each row. It needs `test`.
    pub train: Option<PathBuf>,
    /// The pairs to score.
    pub test: Option<PathBuf>,
    /// How to read both.
    pub columns: Selection,
}

impl ParaphraseOptions {
    fn add_to(&self, changes: &mut Changes) -> Result<()> {
        let own_test = Requirement {
            description: "test pairs of your own, in --pairs-test",
            is_met: self.test.is_some(),
        };
        own_test.check("a file of training pairs", self.train.as_ref())?;
        changes.set("paraphrase.train", &self.train)?;
        if let Some(test) = &self.test {
            changes.set("paraphrase.name", short_name(test))?;
            changes.set("paraphrase.test", test)?;
        }
        changes.set_fields("paraphrase.columns", &self.columns)
    }
}
