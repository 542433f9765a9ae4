//! What part each dataset plays in a run.

use serde::{Deserialize, Serialize};

use crate::task::Task;

/// Describes a name that the rows of one task have as their `dataset`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatasetInfo {
    /// The task. Two tasks may use one name for different data.
    pub task: Task,
    /// The name in the rows.
    pub name: String,
    /// The part that it plays.
    pub role: DatasetRole,
    /// The public benchmark that it is, or is a part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub benchmark: Option<Benchmark>,
    /// The name of the labels that its models learnt from, in a run that has several training sets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trained_on: Option<String>,
    /// Its file, and any change that was made to it, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
}

impl DatasetInfo {
    /// Describes a dataset that is no known benchmark.
    pub fn new(task: Task, name: &str, role: DatasetRole) -> Self {
        Self {
            task,
            name: name.into(),
            role,
            benchmark: None,
            trained_on: None,
            about: None,
        }
    }
}

/// The part that a dataset plays in its task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DatasetRole {
    /// A test set.
    Test,
    /// A further test set, which the task's main table leaves out.
    Extra,
    /// The pairs of a test set that hold one of the lexicon's phrases.
    PhrasePairs,
    /// Test items that were drawn from the text that the vectors were trained on.
    TrainingText,
    /// The development set. It selects each model's epoch, so no claim is made on it.
    Development,
    /// The mean of the scores on the task's test sets. No claim is made on it.
    Mean,
}

impl DatasetRole {
    pub(crate) fn is_test(self) -> bool {
        !matches!(self, Self::Development | Self::Mean)
    }
}

/// A dataset that the papers' claims, or the figures quoted from them, refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Benchmark {
    /// The English entities of CoNLL-2003.
    Conll2003,
    /// The SPhrase paper's second test set of entities.
    Wikigold,
    /// The word analogies that came with word2vec.
    Google,
    /// WordNet's nouns of several words.
    WordNet,
    /// The Bristol list of entities.
    Bristol,
    /// The coreference corpus that Yin and Schütze use.
    OntoNotes,
    /// The open coreference corpus that stands in for OntoNotes.
    OntoGum,
    /// Coreference in fiction.
    LitBank,
    /// Coreference in Wikipedia.
    WikiCoref,
    /// The Microsoft Research Paraphrase Corpus.
    Msrp,
    /// The built-in made-up sample, which stands in for each task's first benchmark.
    Sample,
}
