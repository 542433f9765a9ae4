//! Compares taggers' predictions.

use std::path::{Path, PathBuf};

use phrasemark_io::{Lines, Result};
use phrasemark_labels::internal::{ScoredSentence, TagSource, read_sentences};
use phrasemark_labels::{Columns, Span};
use phrasemark_report::PredictionComparison;
use phrasemark_report::internal::{Answer, Counts, SystemAnswers, TestItem, TestSet};

use super::{DEFAULT_EXAMPLES, SystemRuns, check_systems, compare};
use crate::workflows::environment::Environment;

/// With fewer documents than this, their variance is too uncertain, and sentences are the units.
const MIN_DOCUMENTS: usize = 20;

/// Gold or predicted entities, in any layout that `ner score` reads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TagsInput {
    /// A file, a folder of brat's files, or a dataset.
    File(PathBuf),
    /// What such a file would hold.
    Content {
        /// What messages call it.
        name: PathBuf,
        /// Its bytes.
        bytes: Vec<u8>,
    },
}

impl From<PathBuf> for TagsInput {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl From<&str> for TagsInput {
    fn from(path: &str) -> Self {
        Self::File(path.into())
    }
}

impl TagsInput {
    fn name(&self) -> &Path {
        match self {
            Self::File(name) | Self::Content { name, .. } => name,
        }
    }

    fn open(&self, environment: &Environment) -> Result<TagSource<'_>> {
        Ok(match self {
            Self::File(path) => TagSource::Path(environment.path(path)?),
            Self::Content { name, bytes } => {
                TagSource::Lines(Lines::from_bytes(name, bytes)?.into())
            }
        })
    }
}

/// A request to test one system's predicted entities against each other system's, by conlleval's F1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompareTags {
    /// The gold entities. They are read once for each run, so they cannot come from a pipe.
    pub gold: TagsInput,
    /// The systems. The first is tested against each of the others.
    pub systems: Vec<SystemRuns<TagsInput>>,
    /// How to read the files.
    pub columns: Columns,
    /// Take sentences as independent, even if the gold file has 20 documents or more.
    pub by_sentence: bool,
    /// How many of the sentences on which two systems part are listed, each way.
    pub examples: usize,
}

impl CompareTags {
    /// A request that detects the files' layouts.
    pub fn new(gold: impl Into<TagsInput>, systems: Vec<SystemRuns<TagsInput>>) -> Self {
        Self {
            gold: gold.into(),
            systems,
            columns: Columns::default(),
            by_sentence: false,
            examples: DEFAULT_EXAMPLES,
        }
    }

    /// Refuses predictions that do not line up with the gold tokens, and tests the rest.
    pub fn run(&self, environment: &Environment) -> Result<PredictionComparison> {
        check_systems(&self.systems)?;
        let mut runs = Vec::new();
        for run in self.systems.iter().flat_map(|system| &system.runs) {
            runs.push(read_sentences(
                self.gold.open(environment)?,
                run.open(environment)?,
                &self.columns,
            )?);
        }
        // Raw text is never split within an entity, so systems may split it into other sentences.
        let starts = |run: &[ScoredSentence]| {
            run.iter()
                .map(|sentence| (sentence.document, sentence.tokens.concat()))
                .collect::<Vec<_>>()
        };
        let first_starts = starts(&runs[0]);
        let is_split_alike = runs.iter().all(|run| starts(run) == first_starts);
        let items_of = |run| -> Vec<&[ScoredSentence]> {
            <[ScoredSentence]>::chunk_by(run, |a, b| !is_split_alike && a.document == b.document)
                .collect()
        };

        let items = items_of(&runs[0]);
        let documents = runs[0].chunk_by(|a, b| a.document == b.document).count();
        let by_document = !is_split_alike || !self.by_sentence && documents >= MIN_DOCUMENTS;
        let item = |(number, sentences): (usize, &&[ScoredSentence])| TestItem {
            line: sentences[0].line,
            text: sentences
                .iter()
                .map(|sentence| sentence.tokens.join(" "))
                .collect::<Vec<_>>()
                .join(" "),
            gold: describe(sentences, |sentence| &sentence.gold),
            unit: if by_document {
                sentences[0].document
            } else {
                number
            },
        };
        let set = TestSet {
            metric: "f1",
            unit: if by_document {
                "documents"
            } else {
                "sentences"
            },
            majority: None,
            items: items.iter().enumerate().map(item).collect(),
        };

        let mut answers = runs
            .iter()
            .map(|run| items_of(run).into_iter().map(answer).collect());
        let systems = self.systems.iter().map(|system| SystemAnswers {
            name: system.name.clone(),
            runs: answers.by_ref().take(system.runs.len()).collect(),
        });
        compare(
            &set,
            self.gold.name(),
            &systems.collect::<Vec<_>>(),
            self.examples,
        )
    }
}

fn answer(sentences: &[ScoredSentence]) -> Answer {
    let counts = sentences
        .iter()
        .map(|sentence| phrasemark_labels::Counts::of(&sentence.gold, &sentence.predicted));
    let phrasemark_labels::Counts {
        gold,
        found,
        correct,
    } = counts.sum();
    Answer {
        text: describe(sentences, |sentence| &sentence.predicted),
        counts: Counts {
            gold,
            found,
            correct,
        },
    }
}

/// Lists some entities, as in `Ada [PER], Rome [LOC]`.
fn describe(sentences: &[ScoredSentence], spans: fn(&ScoredSentence) -> &Vec<Span>) -> String {
    let mut entities = Vec::new();
    for sentence in sentences {
        for span in spans(sentence) {
            entities.push(format!(
                "{} [{}]",
                sentence.tokens[span.start..span.end].join(" "),
                span.kind
            ));
        }
    }
    if entities.is_empty() {
        "none".into()
    } else {
        entities.join(", ")
    }
}
