//! The old way to write results, which gives format 1.

use serde_json::Value;

use crate::details::Details;
use crate::recorder::push_counts;
use crate::results::{FIRST_FORMAT, Results};
use crate::row::{Key, Run, push_value};
use crate::tally::Counts;
use crate::task::Task;

// TRANSITIONAL: use `internal::Recorder`, and delete this file
#[allow(missing_docs)]
impl Results {
    pub fn new(profile: &str, evidence: bool, settings: Value) -> Self {
        Self {
            format: FIRST_FORMAT,
            profile: profile.into(),
            evidence,
            settings,
            data: Vec::new(),
            description: None,
            rows: Vec::new(),
            details: Details::default(),
        }
    }

    pub fn push(&mut self, key: Key, run: Run, value: Option<f64>) {
        if let Some(value) = value {
            push_value(&mut self.rows, key, run, value);
        }
    }

    pub fn push_counts(&mut self, key: Key, run: Run, documents: &[[u64; 3]]) {
        let counts = |&[gold, found, correct]: &[u64; 3]| Counts {
            gold,
            found,
            correct,
        };
        let documents: Vec<Counts> = documents.iter().map(counts).collect();
        push_counts(&mut self.rows, &mut self.details, key, run, &documents);
    }

    pub fn note_size(&mut self, task: Task, dataset: &str, name: &str, count: u64) {
        self.details.note_size(task, dataset, name, count);
    }

    pub fn note_confusion(&mut self, key: &Key, gold: &str, found: &str) {
        self.details.note_confusion(key, gold, found);
    }
}
