//! The part of `results.json` that is not scores. It never holds a dataset's text.

use serde::{Deserialize, Serialize};

use crate::reliability::Reliability;
use crate::row::{Key, Run};
use crate::tally::{Counts, Tally};
use crate::task::Task;

/// What plots and tests need beyond the scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// The text that each group of systems was trained on.
    pub corpora: Vec<CorpusFacts>,
    /// Each training of vectors.
    pub training: Vec<Training>,
    /// Each tagger's progress.
    pub curves: Vec<Curve>,
    /// Counts by test document, for the scores that get intervals.
    pub tallies: Vec<Tally>,
    /// The confusion matrices of entity types.
    pub confusions: Vec<Confusion>,
    /// How large each test was.
    pub sizes: Vec<Size>,
    /// Each classifier's regularisation and convergence.
    pub fits: Vec<Fit>,
    /// Nearest neighbours of some phrases.
    pub neighbours: Vec<Neighbours>,
    /// The test pairs on which the first seeds of the two paraphrase systems differ.
    pub disagreements: Vec<Disagreement>,
    /// The files, if the run compared some and trained none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    /// The tasks that could not be run, each with its reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<(Task, String)>,
    /// The systems that go beyond the papers. Reports take them from the description, and this
    /// list is for programs that read format 1's fields.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ideas: Vec<Idea>,
    /// How each source of phrases marked the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub boundaries: Vec<Marking>,
    /// The predictions of the models that give scores, binned by score and summed over seeds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reliability: Vec<Reliability>,
}

impl Details {
    /// Records a size, unless it is already known.
    pub fn note_size(&mut self, task: Task, dataset: &str, name: &str, count: u64) {
        if self.size(task, dataset, name).is_none() {
            self.sizes.push(Size {
                task,
                dataset: dataset.into(),
                name: name.into(),
                count,
            });
        }
    }

    /// Counts one gold entity of the type `gold` that a system tagged as `found`.
    pub fn note_confusion(&mut self, key: &Key, gold: &str, found: &str) {
        let known = self.confusions.iter_mut().rfind(|cell| {
            cell.gold == gold
                && cell.found == found
                && cell.dataset == key.dataset
                && cell.system == key.system
        });
        match known {
            Some(cell) => cell.count += 1,
            None => self.confusions.push(Confusion {
                dataset: key.dataset.clone(),
                system: key.system.clone(),
                gold: gold.into(),
                found: found.into(),
                count: 1,
            }),
        }
    }

    /// Stores the counts of the run with index `run` in the row for `key`.
    pub(crate) fn note_counts(&mut self, key: &Key, run: usize, documents: &[Counts]) {
        match self.tallies.iter_mut().find(|tally| tally.key == *key) {
            Some(tally) => tally.push(run, documents),
            None => {
                let mut tally = Tally::new(key.clone());
                tally.push(run, documents);
                self.tallies.push(tally);
            }
        }
    }

    pub(crate) fn size(&self, task: Task, dataset: &str, name: &str) -> Option<u64> {
        self.sizes
            .iter()
            .find(|size| size.task == task && size.dataset == dataset && size.name == name)
            .map(|size| size.count)
    }

    pub(crate) fn tally(&self, key: &Key) -> Option<&Tally> {
        self.tallies.iter().find(|tally| tally.key == *key)
    }

    pub(crate) fn corpus(&self, group: Group) -> Option<&CorpusFacts> {
        self.corpora.iter().find(|corpus| corpus.group == group)
    }
}

/// A system, and the one that it is meant to beat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Idea {
    /// Its name in the rows.
    pub system: String,
    /// The system that it is compared with, or `None` if it is only a control for others.
    pub against: Option<String>,
    /// The command and flags that make it.
    pub how: String,
}

/// Statistics of the phrases that one source marked in the training text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marking {
    /// The source.
    pub name: String,
    /// The number of phrases that it marked.
    pub phrases: u64,
    /// The percent of all tokens that lie in them.
    pub share: f64,
    /// For phrases that were detected from counts: the number of links in the text, and the number
    /// of those that were detected.
    pub agreement: Option<[u64; 2]>,
}

/// Files of vectors that were tested side by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The files, grouped by system.
    pub files: Vec<Compared>,
    /// The size of the shared vocabulary, if every file was restricted to it.
    pub shared_words: Option<u64>,
}

/// One file of a comparison, and what was detected in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    /// The system that it is a seed of.
    pub system: String,
    /// Its name.
    pub file: String,
    /// Its format.
    pub format: String,
    /// The size of its vocabulary.
    pub words: u64,
    /// The dimension of its vectors.
    pub dim: u64,
    /// Whether its words keep their capitals.
    pub cased: bool,
    /// How its words spell digits.
    pub digits: String,
    /// Whether subwords give unknown words a vector.
    pub subwords: bool,
}

/// Systems that share their text and settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Group {
    /// The SPhrase paper's systems, on all the text.
    Sphrase,
    /// The SPhrase paper's systems, at several windows, on a part of the text.
    Grid,
    /// Yin and Schütze's systems.
    Generalized,
    /// The systems that neither paper tried.
    Beyond,
    /// The vectors under the stronger tagger.
    Whole,
}

/// What the training text holds, and what was left out of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorpusFacts {
    /// The systems that were trained on it.
    pub group: Group,
    /// Documents read.
    pub documents: u64,
    /// Tokens kept.
    pub tokens: u64,
    /// Phrases by length, from 2 tokens up.
    pub phrases_by_length: Vec<u64>,
    /// Links too long to be phrases.
    pub long_phrases: u64,
    /// Paragraphs dropped as repeats.
    pub repeated_paragraphs: u64,
    /// Articles dropped for sharing text with an evaluation document.
    pub overlapping: u64,
    /// The lexicon's phrases that occur in it.
    pub lexicon_phrases: Option<u64>,
    /// Those of them that are continuous.
    pub continuous_phrases: Option<u64>,
}

impl CorpusFacts {
    /// The tokens that lie in phrases of each length, from 2 tokens up.
    pub(crate) fn phrase_tokens(&self) -> impl Iterator<Item = f64> {
        let counts = self.phrases_by_length.iter().zip(2..);
        counts.map(|(count, length)| *count as f64 * f64::from(length))
    }

    pub(crate) fn percent_of_tokens(&self, tokens: f64) -> f64 {
        100.0 * tokens / self.tokens.max(1) as f64
    }
}

/// One training of vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// The system's group.
    pub group: Group,
    /// The system.
    pub system: String,
    /// The window, for a cell of the grid of windows.
    pub window: Option<usize>,
    /// The seed.
    pub vector_seed: u64,
    /// Rows in the table of vectors.
    pub words: u64,
    /// Pairs trained on, over all epochs.
    pub pairs: u64,
    /// The mean loss in each epoch.
    pub losses: Vec<f64>,
}

/// One tagger's F1 on the development set after each epoch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// The system.
    pub system: String,
    /// The seeds.
    pub run: Run,
    /// The F1 after each epoch, in percent.
    pub dev_f1: Vec<f64>,
}

/// One cell of a confusion matrix of entity types, summed over a system's runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confusion {
    /// The test set.
    pub dataset: String,
    /// The system.
    pub system: String,
    /// The gold type.
    pub gold: String,
    /// The predicted type of the same tokens, or [`Self::WRONG_EDGES`] or [`Self::MISSED`].
    pub found: String,
    /// The number of gold entities.
    pub count: u64,
}

impl Confusion {
    /// The outcome for a gold entity that no predicted entity overlaps.
    pub const MISSED: &str = "missed";
    /// The outcome for a gold entity that was predicted with other boundaries.
    pub const WRONG_EDGES: &str = "wrong edges";
}

/// A count that describes a test, such as its number of rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    /// The task.
    pub task: Task,
    /// The data.
    pub dataset: String,
    /// What was counted.
    pub name: String,
    /// The count.
    pub count: u64,
}

impl Size {
    /// The sentence pairs in a paraphrase test set.
    pub const TEST_PAIRS: &str = "test pairs";
    /// The markables that animacy is scored on.
    pub const BALANCED_TEST_ROWS: &str = "balanced test rows";
    /// A corpus's animate markables.
    pub const ANIMATE: &str = "animate";
    /// A corpus's inanimate markables.
    pub const INANIMATE: &str = "inanimate";
    /// The occurrences of phrases, for [`Size::of_length`].
    pub const MENTIONS: &str = "mentions";
    /// The distinct phrases, for [`Size::of_length`].
    pub const DISTINCT: &str = "distinct";

    /// The name of a count of the phrases that have `length` words.
    pub fn of_length(counted: &str, length: usize) -> String {
        format!("{counted} of {length}")
    }
}

/// How one run's logistic regressions went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The score that they led to.
    pub key: Key,
    /// The seeds.
    pub run: Run,
    /// The C chosen for each model.
    pub costs: Vec<f64>,
    /// Fits that stopped short of the optimum.
    pub unconverged: u64,
}

/// A phrase's nearest neighbours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbours {
    /// The task whose vectors were searched.
    pub task: Task,
    /// The system.
    pub system: String,
    /// The phrase.
    pub query: String,
    /// Nearest first; none if the phrase has no vector.
    pub neighbours: Vec<String>,
}

/// A test pair that the two paraphrase systems label differently.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Disagreement {
    /// The pair's id.
    pub id: String,
    /// The right label.
    pub gold: bool,
    /// The word system's prediction.
    pub words: bool,
    /// The phrase system's prediction.
    pub phrases: bool,
    /// The two sentences. They may be licensed, so they go only into the report's local folder.
    #[serde(skip)]
    pub text: Option<[String; 2]>,
}
