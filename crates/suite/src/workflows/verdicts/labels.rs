//! Compares classifiers' predictions.

use phrasemark_io::Result;
use phrasemark_report::PredictionComparison;
use phrasemark_report::internal::{Answer, Counts, SystemAnswers, TestItem, TestSet};
use phrasemark_texts::internal::{is_right, name_of_answer};
use phrasemark_texts::{Evaluation, ReadOptions};

use super::{DEFAULT_EXAMPLES, SystemRuns, check_systems, compare};
use crate::workflows::classifier::{TextsInput, scored_rows};
use crate::workflows::environment::Environment;

/// A request to test one system's predicted labels against each other system's.
///
/// The score is accuracy, or micro-averaged F1 where a text can have several labels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompareLabels {
    /// The gold labels.
    pub gold: TextsInput,
    /// The systems. The first is tested against each of the others.
    pub systems: Vec<SystemRuns<TextsInput>>,
    /// How to read the gold labels. Only its `predicted_column` applies to files of predictions.
    pub reading: ReadOptions,
    /// The gold label of texts that are out of scope, for which giving no label is right.
    pub none_label: Option<String>,
    /// How many of the rows on which two systems part are listed, each way.
    pub examples: usize,
}

impl CompareLabels {
    /// A request that detects the files' layouts.
    pub fn new(gold: impl Into<TextsInput>, systems: Vec<SystemRuns<TextsInput>>) -> Self {
        Self {
            gold: gold.into(),
            systems,
            reading: ReadOptions::default(),
            none_label: None,
            examples: DEFAULT_EXAMPLES,
        }
    }

    /// Refuses predictions that do not line up with the gold labels, and tests the rest.
    pub fn run(&self, environment: &Environment) -> Result<PredictionComparison> {
        check_systems(&self.systems)?;
        let gold = self.gold.load_gold(&self.reading, environment)?;
        let rows = scored_rows(&gold, self.none_label.as_deref())?;
        let is_multi_label = gold.is_multi_label();
        let labels_of = |row: usize| &gold.examples[row].labels[..];

        let mut systems = Vec::new();
        for system in &self.systems {
            let mut runs = Vec::new();
            for run in &system.runs {
                let predicted = run.load_answers(&self.reading, &gold, environment)?;
                runs.push(
                    rows.iter()
                        .map(|&row| self.answer(labels_of(row), &predicted[row], is_multi_label))
                        .collect(),
                );
            }
            systems.push(SystemAnswers {
                name: system.name.clone(),
                runs,
            });
        }

        let item = |&row: &usize| TestItem {
            line: gold.examples[row].line,
            text: gold.examples[row].texts.join(" | "),
            gold: name_of_answer(labels_of(row)),
            unit: row,
        };
        let perfect = Evaluation::of(
            rows.iter().map(|&row| (labels_of(row), labels_of(row))),
            None,
        );
        let set = TestSet {
            metric: if is_multi_label { "f1" } else { "accuracy" },
            unit: "rows",
            majority: Some(if is_multi_label {
                perfect.majority_micro_f1
            } else {
                perfect.majority_accuracy
            }),
            items: rows.iter().map(item).collect(),
        };
        compare(&set, &gold.path, &systems, self.examples)
    }

    fn answer(&self, gold: &[String], predicted: &[String], is_multi_label: bool) -> Answer {
        let is_right = is_right(gold, predicted, self.none_label.as_deref());
        let counts = match is_multi_label {
            false => Counts::of_answers(1, is_right.into()),
            true if is_right => Counts::of_answers(gold.len() as u64, gold.len() as u64),
            true => Counts {
                gold: gold.len() as u64,
                found: predicted.len() as u64,
                correct: predicted
                    .iter()
                    .filter(|label| gold.contains(label))
                    .count() as u64,
            },
        };
        Answer {
            text: name_of_answer(predicted),
            counts,
        }
    }
}
