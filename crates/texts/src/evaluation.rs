//! Scores predicted labels.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::cells::NONE;

/// How well one label was predicted. The scores are in percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassScore {
    /// The rows that have it.
    pub gold: u64,
    /// The rows that were given it.
    pub found: u64,
    /// The rows that were rightly given it.
    pub correct: u64,
    /// Its precision.
    pub precision: f64,
    /// Its recall.
    pub recall: f64,
    /// Its F1.
    pub f1: f64,
}

/// A kind of mistake. Several labels are joined by ` + `, and no label is `none`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Confusion {
    /// The right answer.
    pub gold: String,
    /// The answer that was given.
    pub predicted: String,
    /// How often.
    pub count: u64,
}

/// The scores of some predictions, in percent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The rows that were scored.
    pub rows: u64,
    /// The rows whose labels are all right.
    pub accuracy: f64,
    /// The mean F1 of the labels that are gold or predicted.
    pub macro_f1: f64,
    /// The F1 of all labels together.
    pub micro_f1: f64,
    /// The rows that were given no label.
    pub unanswered: u64,
    /// The commonest right answer in these rows.
    pub majority_label: String,
    /// The accuracy of always giving that answer.
    pub majority_accuracy: f64,
    /// Its macro F1.
    pub majority_macro_f1: f64,
    /// Its micro F1.
    pub majority_micro_f1: f64,
    /// The scores of each label.
    pub classes: BTreeMap<String, ClassScore>,
    /// The mistakes, the commonest first.
    pub confusions: Vec<Confusion>,
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// Whether an answer is wholly right. Giving no label is right for a row whose label is `none_label`.
pub fn is_right(gold: &[String], predicted: &[String], none_label: Option<&str>) -> bool {
    gold == predicted
        || predicted.is_empty() && matches!(gold, [label] if Some(label.as_str()) == none_label)
}

/// An answer in words.
pub fn name_of_answer(labels: &[String]) -> String {
    if labels.is_empty() {
        NONE.into()
    } else {
        labels.join(" + ")
    }
}

/// The gold labels of a row, and then the predicted ones.
type Outcome<'a> = (&'a [String], &'a [String]);

impl Evaluation {
    /// Scores each row's sorted gold labels against its sorted predicted ones. A row that is given no
    /// label counts as being given `none_label`, if there is one.
    pub fn of<'a>(
        rows: impl IntoIterator<Item = (&'a [String], &'a [String])>,
        none_label: Option<&str>,
    ) -> Self {
        let none_labels = Vec::from_iter(none_label.map(String::from));
        let mut outcomes: BTreeMap<Outcome, u64> = BTreeMap::new();
        let mut answers: BTreeMap<&[String], u64> = BTreeMap::new();
        let mut unanswered = 0;
        for (gold, predicted) in rows {
            unanswered += u64::from(predicted.is_empty());
            let predicted = if predicted.is_empty() && !gold.is_empty() {
                &none_labels
            } else {
                predicted
            };
            *outcomes.entry((gold, predicted)).or_default() += 1;
            *answers.entry(gold).or_default() += 1;
        }

        let rows = answers.values().sum();
        let commonest = answers.iter().rev().max_by_key(|(_, count)| **count);
        let (majority, majority_rows) =
            commonest.map_or((&[][..], 0), |(labels, count)| (*labels, *count));
        let constant = class_scores(
            answers
                .iter()
                .map(|(gold, count)| ((*gold, majority), *count)),
        );
        let classes = class_scores(outcomes.iter().map(|(outcome, count)| (*outcome, *count)));

        let mut confusions = Vec::new();
        for ((gold, predicted), count) in outcomes {
            if gold != predicted {
                confusions.push(Confusion {
                    gold: name_of_answer(gold),
                    predicted: name_of_answer(predicted),
                    count,
                });
            }
        }
        confusions.sort_by_key(|confusion| std::cmp::Reverse(confusion.count));
        let wrong: u64 = confusions.iter().map(|confusion| confusion.count).sum();
        Self {
            rows,
            accuracy: percent(rows - wrong, rows),
            macro_f1: macro_f1(&classes),
            micro_f1: micro_f1(&classes),
            unanswered,
            majority_label: name_of_answer(majority),
            majority_accuracy: percent(majority_rows, rows),
            majority_macro_f1: macro_f1(&constant),
            majority_micro_f1: micro_f1(&constant),
            classes,
            confusions,
        }
    }
}

fn class_scores<'a>(
    outcomes: impl Iterator<Item = (Outcome<'a>, u64)>,
) -> BTreeMap<String, ClassScore> {
    let mut classes: BTreeMap<String, ClassScore> = BTreeMap::new();
    for ((gold, predicted), count) in outcomes {
        for label in gold {
            classes.entry(label.clone()).or_default().gold += count;
        }
        for label in predicted {
            let class = classes.entry(label.clone()).or_default();
            class.found += count;
            if gold.contains(label) {
                class.correct += count;
            }
        }
    }
    for class in classes.values_mut() {
        class.precision = percent(class.correct, class.found);
        class.recall = percent(class.correct, class.gold);
        class.f1 = percent(2 * class.correct, class.gold + class.found);
    }
    classes
}

fn micro_f1(classes: &BTreeMap<String, ClassScore>) -> f64 {
    let correct: u64 = classes.values().map(|class| class.correct).sum();
    percent(
        2 * correct,
        classes.values().map(|class| class.gold + class.found).sum(),
    )
}

fn macro_f1(classes: &BTreeMap<String, ClassScore>) -> f64 {
    classes.values().map(|class| class.f1).sum::<f64>() / classes.len().max(1) as f64
}
