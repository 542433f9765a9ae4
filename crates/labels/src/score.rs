//! Exact-match span scores.

use std::collections::BTreeMap;
use std::iter::Sum;

use phrasemark_runtime::Span;

use crate::dataset::Dataset;

/// Entities in the gold labels, in the predictions, and in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Counts {
    /// In the gold labels.
    pub gold: u64,
    /// Predicted.
    pub found: u64,
    /// Predicted with the right edges and type.
    pub correct: u64,
}

/// As a percentage; 0 of 0 is 0, as in conlleval.
pub(crate) fn percent(part: u64, whole: u64) -> f64 {
    if whole == 0 {
        0.0
    } else {
        100.0 * part as f64 / whole as f64
    }
}

impl Counts {
    /// Compares one sentence's entities, each list in order.
    pub fn of(gold: &[Span], found: &[Span]) -> Self {
        let correct = found.iter().filter(|span| contains(gold, span)).count();
        Self {
            gold: gold.len() as u64,
            found: found.len() as u64,
            correct: correct as u64,
        }
    }

    /// Precision, in percent.
    pub fn precision(self) -> f64 {
        percent(self.correct, self.found)
    }

    /// Recall, in percent.
    pub fn recall(self) -> f64 {
        percent(self.correct, self.gold)
    }

    /// F1 in percent, by conlleval's own formula, so that it rounds as conlleval does.
    pub fn f1(self) -> f64 {
        if self.correct == 0 {
            return 0.0;
        }
        let precision = self.precision();
        let recall = self.recall();
        2.0 * precision * recall / (precision + recall)
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            gold: a.gold + b.gold,
            found: a.found + b.found,
            correct: a.correct + b.correct,
        })
    }
}

/// Whether `spans`, which are in order, include `span`.
fn contains(spans: &[Span], span: &Span) -> bool {
    spans
        .binary_search_by_key(&span.start, |other| other.start)
        .is_ok_and(|index| spans[index] == *span)
}

/// Counts for each entity type.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Score {
    /// By type.
    pub kinds: BTreeMap<String, Counts>,
}

impl Score {
    /// Scores one list of predictions for each sentence of `gold`.
    pub fn of(gold: &Dataset, predictions: &[Vec<Span>]) -> Self {
        let mut score = Self::default();
        for (sentence, found) in gold.sentences.iter().zip(predictions) {
            score.add(&sentence.spans, found);
        }
        score
    }

    pub(crate) fn add(&mut self, gold: &[Span], found: &[Span]) {
        for span in gold {
            self.kinds.entry(span.kind.clone()).or_default().gold += 1;
        }
        for span in found {
            let counts = self.kinds.entry(span.kind.clone()).or_default();
            counts.found += 1;
            counts.correct += u64::from(contains(gold, span));
        }
    }

    /// All types together.
    pub fn total(&self) -> Counts {
        self.kinds.values().copied().sum()
    }
}
