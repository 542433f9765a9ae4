//! `results.json`: all that a report is drawn from.

use std::fmt::{self, Write};
use std::path::Path;

use phrasemark_io::{Error, Result, read_json};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Details, Task};

const FORMAT: u32 = 1;

/// What tells one row of results from every other.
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
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} {} {}",
            self.task.name(),
            self.dataset,
            self.system,
            self.metric
        )?;
        self.subset
            .iter()
            .try_for_each(|subset| write!(f, " ({subset})"))?;
        self.window
            .iter()
            .try_for_each(|window| write!(f, " at window {window}"))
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
    /// Which score.
    #[serde(flatten)]
    pub key: Key,
    /// One for each run; in percent if the metric is a share.
    pub values: Vec<f64>,
    /// The seeds of each value.
    pub runs: Vec<Run>,
}

/// A file that the run read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataFile {
    /// Its name in the manifest, or its own name without its folder.
    pub name: String,
    /// Its SHA-256, or for a set of files the digest of theirs.
    pub sha256: String,
    /// Its terms, if they are known.
    pub licence: Option<String>,
    /// Who made it, if that is known.
    pub credit: Option<String>,
}

/// Everything that a run found. It holds no time or hardware, so a repeat gives the same bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    format: u32,
    /// The profile's name.
    pub profile: String,
    /// False if the data was made up, as the sample's is.
    pub evidence: bool,
    /// The profile in full, with the instruction set.
    pub settings: Value,
    /// What was read.
    #[doc(hidden)]
    pub data: Vec<DataFile>,
    /// The scores.
    #[serde(rename = "results")]
    pub rows: Vec<Row>,
    /// What plots and tests need beyond the scores.
    #[serde(default)]
    #[doc(hidden)]
    pub details: Details,
}

impl Results {
    /// Results with no rows yet.
    #[doc(hidden)]
    pub fn new(profile: &str, evidence: bool, settings: Value) -> Self {
        let (data, rows, details) = Default::default();
        Self {
            format: FORMAT,
            profile: profile.into(),
            evidence,
            settings,
            data,
            rows,
            details,
        }
    }

    /// Adds one run's value to the row for `key`, to four decimals. A score that does not exist,
    /// such as a share of nothing, is `None` and adds nothing.
    #[doc(hidden)]
    pub fn push(&mut self, key: Key, run: Run, value: Option<f64>) {
        let Some(value) = value else { return };
        let at = self
            .rows
            .iter()
            .rposition(|row| row.key == key)
            .unwrap_or_else(|| {
                self.rows.push(Row {
                    key,
                    values: Vec::new(),
                    runs: Vec::new(),
                });
                self.rows.len() - 1
            });
        self.rows[at].values.push(crate::summary::rounded(value));
        self.rows[at].runs.push(run);
    }

    /// The row for `key`.
    pub fn row(&self, key: &Key) -> Option<&Row> {
        self.rows.iter().find(|row| row.key == *key)
    }

    /// Reads a `results.json`, given it or its folder.
    pub fn read(path: &Path) -> Result<Self> {
        let path = &if path.is_dir() {
            path.join("results.json")
        } else {
            path.into()
        };
        const REMEDY: &str = "restore the file, or run `phrasemark reproduce` again";
        let results: Self = read_json(path, FORMAT, "whole results", REMEDY)?;
        match results.fault() {
            Some(fault) => Err(Error::in_file(path, format!("{fault}; {REMEDY}"))),
            None => Ok(results),
        }
    }

    fn fault(&self) -> Option<String> {
        let mut seen = std::collections::HashSet::new();
        self.rows
            .iter()
            .find_map(|Row { key, values, runs }| {
                if values.is_empty() || values.len() != runs.len() {
                    Some(format!(
                        "the row `{key}` has {} values for {} runs",
                        values.len(),
                        runs.len()
                    ))
                } else if values.iter().any(|value| value.abs() > 1e15) {
                    Some(format!(
                        "the row `{key}` has a value too large to be a score or a count"
                    ))
                } else {
                    (!seen.insert(key)).then(|| format!("the row `{key}` is there twice"))
                }
            })
            .or_else(|| self.tally_fault())
    }

    /// The file's text. Each row has a line of its own, so that two runs compare well with `diff`.
    pub fn to_json(&self) -> Result<String> {
        let mut text = String::new();
        write_json(
            &serde_json::to_value(self).map_err(|error| Error::Internal(error.to_string()))?,
            0,
            &mut text,
        );
        Ok(text + "\n")
    }
}

/// Indents objects, and gives each object in a list one line.
fn write_json(value: &Value, depth: usize, out: &mut String) {
    let line = |at: usize| {
        format!(
            "{}\n{}",
            if at > 0 { "," } else { "" },
            "  ".repeat(depth + 1)
        )
    };
    let _ = match value {
        Value::Object(fields) if !fields.is_empty() => {
            out.push('{');
            for (at, (name, field)) in fields.iter().enumerate() {
                *out += &format!("{}{}: ", line(at), Value::from(name.as_str()));
                write_json(field, depth + 1, out);
            }
            write!(out, "\n{}}}", "  ".repeat(depth))
        }
        Value::Array(items) if items.first().is_some_and(Value::is_object) => {
            let items: String = items
                .iter()
                .enumerate()
                .map(|(at, item)| format!("{}{item}", line(at)))
                .collect();
            write!(out, "[{items}\n{}]", "  ".repeat(depth))
        }
        _ => write!(out, "{value}"),
    };
}
