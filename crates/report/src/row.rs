//! One score over seeds, and the key that identifies it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::summary::{mean, rounded};
use crate::task::Task;

/// Identifies one row of results.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Key {
    /// The task.
    pub task: Task,
    /// The data that was scored.
    pub dataset: String,
    /// A model, a baseline or a file of vectors.
    pub system: String,
    /// What was measured.
    pub metric: String,
    /// The part of the data that was scored, if not all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subset: Option<String>,
    /// The window, for a cell of the grid of windows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub window: Option<usize>,
}

impl Key {
    /// The key of a score on a whole dataset.
    pub fn new(task: Task, dataset: &str, system: &str, metric: &str) -> Self {
        Self {
            task,
            dataset: dataset.into(),
            system: system.into(),
            metric: metric.into(),
            subset: None,
            window: None,
        }
    }

    /// The same key for another metric.
    pub fn with_metric(&self, metric: &str) -> Self {
        Self {
            metric: metric.into(),
            ..self.clone()
        }
    }

    /// The same key for a part of the data.
    pub fn within(self, subset: &str) -> Self {
        Self {
            subset: Some(subset.into()),
            ..self
        }
    }

    pub(crate) fn with_system(&self, system: &str) -> Self {
        Self {
            system: system.into(),
            ..self.clone()
        }
    }

    /// Whether the score is on a whole dataset, and outside the grid of windows.
    pub(crate) fn is_overall(&self) -> bool {
        self.subset.is_none() && self.window.is_none()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let task = self.task.name();
        write!(f, "{task} {} {} {}", self.dataset, self.system, self.metric)?;
        if let Some(subset) = &self.subset {
            write!(f, " ({subset})")?;
        }
        if let Some(window) = self.window {
            write!(f, " at window {window}")?;
        }
        Ok(())
    }
}

/// The seeds behind one value. A step that draws nothing at random has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Run {
    /// The seed that the vectors were trained with.
    pub vector_seed: Option<u64>,
    /// The task's own seed.
    pub task_seed: Option<u64>,
}

/// One score, over seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Which score this is.
    #[serde(flatten)]
    pub key: Key,
    /// A value for each run, in percent if the metric is a share.
    pub values: Vec<f64>,
    /// The seeds of each value.
    pub runs: Vec<Run>,
}

impl Row {
    pub(crate) fn mean(&self) -> Option<f64> {
        mean(&self.values)
    }
}

pub(crate) fn find_row<'a>(rows: &'a [Row], key: &Key) -> Option<&'a Row> {
    rows.iter().find(|row| row.key == *key)
}

/// Adds one run's value to the row for `key`, rounded to four decimals.
pub(crate) fn push_value(rows: &mut Vec<Row>, key: Key, run: Run, value: f64) {
    let value = rounded(value);
    match rows.iter_mut().rfind(|row| row.key == key) {
        Some(row) => {
            row.values.push(value);
            row.runs.push(run);
        }
        None => rows.push(Row {
            key,
            values: vec![value],
            runs: vec![run],
        }),
    }
}
