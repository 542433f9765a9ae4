//! Counts by test document, from which intervals over documents are drawn.

use serde::{Deserialize, Serialize};

use crate::{Key, Results, Run};

/// No test has counts near this, and sums of smaller ones cannot overflow.
const MAX_COUNT: u64 = 1 << 40;

/// One row's counts: for each run, a number for each document.
///
/// The score is 2 · correct / (gold + found), summed over documents. That is F1, and it is accuracy
/// when both `gold` and `found` count the questions. A list of lists may stop early, and its last
/// then stands for all later runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    key: Key,
    gold: Vec<Vec<u64>>,
    found: Vec<Vec<u64>>,
    correct: Vec<Vec<u64>>,
}

impl Tally {
    /// Each document's (gold, found, correct) in one run.
    pub(crate) fn run(&self, run: usize) -> impl Iterator<Item = [u64; 3]> + Clone {
        let [gold, found, correct] =
            [&self.gold, &self.found, &self.correct].map(|lists| &lists[run.min(lists.len() - 1)]);
        gold.iter()
            .zip(found)
            .zip(correct)
            .map(|((gold, found), correct)| [*gold, *found, *correct])
    }
}

/// In percent; `None` if nothing was asked or found.
pub(crate) fn score(documents: impl Iterator<Item = [u64; 3]>) -> Option<f64> {
    let (both, correct) = documents.fold((0.0, 0.0), |(both, sum), [gold, found, correct]| {
        (both + (gold + found) as f64, sum + correct as f64)
    });
    (both > 0.0).then(|| 200.0 * correct / both)
}

impl Results {
    /// Adds one run's score from each document's (gold, found, correct), and keeps those counts.
    #[doc(hidden)]
    pub fn push_counts(&mut self, key: Key, run: Run, documents: &[[u64; 3]]) {
        let (earlier, value) = (
            self.row(&key).map_or(0, |row| row.runs.len()),
            score(documents.iter().copied()),
        );
        // The grid has one seed a cell, and so no intervals.
        if value.is_some() && key.window.is_none() {
            let tallies = &mut self.details.tallies;
            let at = tallies
                .iter()
                .position(|tally| tally.key == key)
                .unwrap_or_else(|| {
                    tallies.push(Tally {
                        key: key.clone(),
                        gold: Vec::new(),
                        found: Vec::new(),
                        correct: Vec::new(),
                    });
                    tallies.len() - 1
                });
            let Tally {
                gold,
                found,
                correct,
                ..
            } = &mut tallies[at];
            for (part, lists) in [gold, found, correct].into_iter().enumerate() {
                let list: Vec<u64> = documents.iter().map(|counts| counts[part]).collect();
                if lists.last() != Some(&list) {
                    lists.resize(earlier, lists.last().cloned().unwrap_or_default());
                    lists.push(list);
                }
            }
        }
        self.push(key, run, value);
    }

    pub(crate) fn tally(&self, key: &Key) -> Option<&Tally> {
        self.details.tallies.iter().find(|tally| tally.key == *key)
    }

    /// A tally that is ragged.
    pub(crate) fn tally_fault(&self) -> Option<String> {
        let is_whole = |tally: &&Tally| {
            let lists = [&tally.gold, &tally.found, &tally.correct];
            let documents = tally.gold.first().map_or(0, Vec::len);
            let fits = |list: &Vec<u64>| {
                list.len() == documents && list.iter().all(|count| *count < MAX_COUNT)
            };
            lists
                .iter()
                .all(|lists| !lists.is_empty() && lists.iter().all(fits))
        };
        self.details
            .tallies
            .iter()
            .find(|tally| !is_whole(tally))
            .map(|tally| {
                format!(
                    "the counts behind `{}` are not one for each document",
                    tally.key
                )
            })
    }
}
