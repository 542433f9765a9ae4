//! Counts by test document, from which confidence intervals over documents are computed.

use serde::{Deserialize, Serialize};

use crate::row::Key;

/// No test has counts near this, and sums of smaller ones cannot overflow.
const MAX_COUNT: u64 = 1 << 40;

/// What one run got right in one test document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The gold items.
    pub gold: u64,
    /// The predicted items.
    pub found: u64,
    /// The predictions that are correct.
    pub correct: u64,
}

impl Counts {
    /// The counts of questions that each get one answer, whose F1 is their accuracy.
    pub fn of_answers(asked: u64, correct: u64) -> Self {
        Self {
            gold: asked,
            found: asked,
            correct,
        }
    }

    /// The document's part of F1's denominator.
    pub(crate) fn denominator(self) -> f64 {
        (self.gold + self.found) as f64
    }
}

/// Micro-averaged F1 in percent, or `None` if there are no gold items and no predictions.
pub(crate) fn f1(documents: &[Counts]) -> Option<f64> {
    let mut denominator = 0.0;
    let mut correct = 0.0;
    for counts in documents {
        denominator += counts.denominator();
        correct += counts.correct as f64;
    }
    (denominator > 0.0).then(|| 200.0 * correct / denominator)
}

/// One row's [`Counts`], for each run and each document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub(crate) key: Key,
    gold: Column,
    found: Column,
    correct: Column,
}

impl Tally {
    pub(crate) fn new(key: Key) -> Self {
        Self {
            key,
            gold: Column::default(),
            found: Column::default(),
            correct: Column::default(),
        }
    }

    /// Stores the counts of the run with index `run`, which follows all the runs stored so far.
    pub(crate) fn push(&mut self, run: usize, documents: &[Counts]) {
        let counts = documents.iter();
        self.gold
            .push(run, counts.clone().map(|c| c.gold).collect());
        self.found
            .push(run, counts.clone().map(|c| c.found).collect());
        self.correct.push(run, counts.map(|c| c.correct).collect());
    }

    /// Each document's counts in the run with index `run`.
    pub(crate) fn documents(&self, run: usize) -> Vec<Counts> {
        let gold = self.gold.of_run(run);
        let found = self.found.of_run(run);
        let correct = self.correct.of_run(run);
        let mut documents = Vec::with_capacity(gold.len());
        for ((&gold, &found), &correct) in gold.iter().zip(found).zip(correct) {
            documents.push(Counts {
                gold,
                found,
                correct,
            });
        }
        documents
    }

    /// Whether every run has one plausible count of each kind for each document.
    pub(crate) fn is_valid(&self) -> bool {
        let documents = self.gold.runs.first().map_or(0, Vec::len);
        self.gold.is_valid(documents)
            && self.found.is_valid(documents)
            && self.correct.is_valid(documents)
    }
}

/// One kind of count, for each run and each document.
///
/// To keep the file small the list may stop early. Its last run then stands for all later ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct Column {
    runs: Vec<Vec<u64>>,
}

impl Column {
    fn push(&mut self, run: usize, counts: Vec<u64>) {
        if self.runs.last() == Some(&counts) {
            return;
        }
        let repeated = self.runs.last().cloned().unwrap_or_default();
        self.runs.resize(run, repeated);
        self.runs.push(counts);
    }

    fn of_run(&self, run: usize) -> &[u64] {
        let stored = self.runs.get(run).or(self.runs.last());
        stored.map_or(&[], Vec::as_slice)
    }

    fn is_valid(&self, documents: usize) -> bool {
        !self.runs.is_empty()
            && self.runs.iter().all(|counts| counts.len() == documents)
            && self.runs.iter().flatten().all(|count| *count < MAX_COUNT)
    }
}
