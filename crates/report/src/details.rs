//! The part of `results.json` that is not scores. It never holds a dataset's text.

use serde::{Deserialize, Serialize};

use crate::{Key, Results, Run, Tally, Task};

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
    /// What became of the gold entities of each type.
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
    /// The systems that go beyond the papers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ideas: Vec<Idea>,
    /// How each source of phrases marked the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub boundaries: Vec<Marking>,
}

/// A system, and the one that it is meant to beat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Idea {
    /// Its name in the rows.
    pub system: String,
    /// `None` for one that only others are held against.
    pub against: Option<String>,
    /// The command and flags that make it.
    pub how: String,
}

/// The phrases that one source gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marking {
    /// The source.
    pub name: String,
    /// How many it marked.
    pub phrases: u64,
    /// The percent of all tokens that lie in them.
    pub share: f64,
    /// If they were found from counts: the text's own phrases, and those of them that were found.
    pub agreement: Option<[u64; 2]>,
}

/// Files of vectors that were tested side by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// A system's files lie together. The first system is held against each of the others.
    pub files: Vec<Compared>,
    /// How many words all were cut down to, if they were.
    pub shared_words: Option<u64>,
}

/// One file of a comparison, and what was told from its content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    /// The system that it is a seed of.
    pub system: String,
    /// Its name.
    pub file: String,
    /// Its format.
    pub format: String,
    /// Its rows.
    pub words: u64,
    /// Their length.
    pub dim: u64,
    /// Whether its words keep their capitals.
    pub cased: bool,
    /// How they spell digits.
    pub digits: String,
    /// Whether subwords give unknown words a vector.
    pub subwords: bool,
}

/// Systems that share their text and settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Group {
    /// The SPhrase paper's, on all the text.
    Sphrase,
    /// The SPhrase paper's, at several windows, on a part of the text.
    Grid,
    /// Yin and Schütze's.
    Generalized,
    /// Those that neither paper tried.
    Beyond,
    /// The one table, from all the text, under the stronger tagger.
    Whole,
}

/// What the training text holds, and what was left out of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorpusFacts {
    /// Who was trained on it.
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
    /// In percent.
    pub dev_f1: Vec<f64>,
}

/// How often entities of one type met one fate, summed over a system's runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confusion {
    /// The test set.
    pub dataset: String,
    /// The system.
    pub system: String,
    /// The gold type.
    pub gold: String,
    /// The type given to the same tokens; else `wrong edges` or `missed`.
    pub found: String,
    /// How often.
    pub count: u64,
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
    /// How many.
    pub count: u64,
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
    /// The word system's.
    pub words: bool,
    /// The phrase system's.
    pub phrases: bool,
    /// The two sentences. They may be licensed, so they go only into the report's local folder.
    #[serde(skip)]
    pub text: Option<[String; 2]>,
}

impl Results {
    pub(crate) fn tests_papers(&self) -> bool {
        self.details.comparison.is_none() && self.details.ideas.is_empty()
    }

    pub(crate) fn idea(&self, system: &str) -> Option<&Idea> {
        self.details.ideas.iter().find(|idea| idea.system == system)
    }

    /// Records a size, unless it is already known.
    #[doc(hidden)]
    pub fn note_size(&mut self, task: Task, dataset: &str, name: &str, count: u64) {
        if self.size(task, dataset, name).is_none() {
            self.details.sizes.push(Size {
                task,
                dataset: dataset.into(),
                name: name.into(),
                count,
            });
        }
    }

    pub(crate) fn size(&self, task: Task, dataset: &str, name: &str) -> Option<u64> {
        self.details
            .sizes
            .iter()
            .find(|size| (size.task, &*size.dataset, &*size.name) == (task, dataset, name))
            .map(|size| size.count)
    }

    /// Counts one gold entity's fate.
    #[doc(hidden)]
    pub fn note_confusion(&mut self, key: &Key, gold: &str, found: &str) {
        let (all, wanted) = (
            &mut self.details.confusions,
            (gold, found, &key.dataset, &key.system),
        );
        match all
            .iter_mut()
            .rfind(|cell| (&*cell.gold, &*cell.found, &cell.dataset, &cell.system) == wanted)
        {
            Some(cell) => cell.count += 1,
            None => all.push(Confusion {
                dataset: key.dataset.clone(),
                system: key.system.clone(),
                gold: gold.into(),
                found: found.into(),
                count: 1,
            }),
        }
    }
}
