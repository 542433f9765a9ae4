//! The ranges that a profile's mean scores must stay in.

mod width;

use std::fmt;
use std::path::PathBuf;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Lines, Result};
use serde::{Deserialize, Serialize};

use self::width::half_width;
use crate::description::SystemRole;
use crate::experiment::Experiment;
use crate::results::Results;
use crate::row::{Key, Row};
use crate::summary::mean;
use crate::task::Task;
use crate::{metric, render};

/// The metrics that get a range, besides each task's main metric.
const METRICS: [&str; 3] = [metric::F1, metric::ACCURACY, metric::SPEARMAN];
/// The column separators that spreadsheets write.
const SEPARATORS: [u8; 3] = *b",;\t";

/// One row of the CSV file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Range {
    profile: String,
    task: Task,
    dataset: String,
    system: String,
    metric: String,
    seeds: usize,
    low: f64,
    high: f64,
}

/// Expected ranges, for any number of profiles.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranges {
    path: PathBuf,
    ranges: Vec<Range>,
}

/// The outcome of checking one row of a run against its range.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The row.
    #[serde(flatten)]
    pub key: Key,
    /// Its mean, or `None` if the run lacks it.
    pub mean: Option<f64>,
    /// The range's lower end.
    pub low: f64,
    /// The range's upper end.
    pub high: f64,
    /// What is wrong, if anything.
    pub fault: Option<String>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, low, high, .. } = self;
        let mean = self.mean.map_or("n/a".into(), |mean| format!("{mean:.2}"));
        let status = if self.fault.is_some() { "FAIL" } else { "ok" };
        write!(f, "{status:4} {mean:>6} in {low:6.2} to {high:6.2}  {key}")?;
        if let Some(fault) = &self.fault {
            write!(f, ": {fault}")?;
        }
        Ok(())
    }
}

impl Ranges {
    /// Derives ranges from the spread of the seeds in each of `runs`.
    pub fn derive(runs: &[Results]) -> Self {
        let mut ranges = Vec::new();
        for results in runs {
            let description = Experiment::new(results).description;
            for row in &results.rows {
                let key = &row.key;
                let is_checked =
                    description.has_main_metric(key) || METRICS.contains(&key.metric.as_str());
                if is_checked && key.is_overall() {
                    let role = description.system_role(&key.system);
                    ranges.push(Range::around(row, role, results));
                }
            }
        }
        Self {
            path: "the ranges".into(),
            ranges,
        }
    }

    /// Reads what [`to_csv`](Self::to_csv) wrote, also after a spreadsheet has saved it again.
    pub fn read(lines: Lines) -> Result<Self> {
        let path = lines.path().to_owned();
        let text = normalised_csv(lines)?;
        let header = text
            .lines()
            .find(|line| !line.is_empty())
            .unwrap_or_default();
        let separator = header.bytes().find(|byte| SEPARATORS.contains(byte));
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator.unwrap_or(b','))
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        match reader.deserialize().collect::<Result<_, csv::Error>>() {
            Ok(ranges) => Ok(Self { path, ranges }),
            Err(error) => {
                let line = error.position().map_or(1, csv::Position::line);
                let problem = format!(
                    "{error}; keep one row of column names and no title, \
                     or run `phrasemark ranges` again"
                );
                Err(Error::at_line(&path, line, problem))
            }
        }
    }

    /// The ranges as CSV, with a row for each.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        render::csv::serialize(&self.ranges)
    }

    /// Checks a run against every range of its profile. It is an error if there are none.
    pub fn check(&self, results: &Results) -> Result<Vec<Finding>> {
        let findings: Vec<Finding> = self
            .ranges
            .iter()
            .filter(|range| range.profile == results.profile)
            .map(|range| range.check(results))
            .collect();
        if findings.is_empty() {
            let problem = format!(
                "has no ranges for the profile {}; derive some with `phrasemark ranges`, \
                 and pass them as --ranges",
                excerpt(&results.profile)
            );
            return Err(Error::in_file(&self.path, problem));
        }
        Ok(findings)
    }
}

/// Puts the header in lower case, and blanks the rows of empty cells. Line numbers do not change.
fn normalised_csv(mut lines: Lines) -> Result<String> {
    let is_filler = |byte: u8| byte == b' ' || SEPARATORS.contains(&byte);
    let mut text = String::new();
    let mut has_header = false;
    while let Some(line) = lines.read()? {
        if !line.text.bytes().all(is_filler) {
            if has_header {
                text += line.text;
            } else {
                text += &line.text.to_lowercase();
                has_header = true;
            }
        }
        text += "\n";
    }
    Ok(text)
}

impl Range {
    /// The range around a row's mean, rounded outwards to two decimals.
    fn around(row: &Row, role: SystemRole, results: &Results) -> Self {
        let mean = row.mean().unwrap_or(0.0);
        let half_width = half_width(row, role, &results.rows);
        Self {
            profile: results.profile.clone(),
            task: row.key.task,
            dataset: row.key.dataset.clone(),
            system: row.key.system.clone(),
            metric: row.key.metric.clone(),
            seeds: row.values.len(),
            low: ((mean - half_width) * 100.0).floor() / 100.0,
            high: ((mean + half_width) * 100.0).ceil() / 100.0,
        }
    }

    fn check(&self, results: &Results) -> Finding {
        let key = Key::new(self.task, &self.dataset, &self.system, &self.metric);
        let values: &[f64] = results.row(&key).map_or(&[], |row| &row.values);
        let mean = mean(values);
        let fault = match mean {
            None => Some("the row is missing".into()),
            Some(_) if values.len() < self.seeds => {
                Some(format!("has {} of its {} seeds", values.len(), self.seeds))
            }
            Some(mean) if (self.low..=self.high).contains(&mean) => None,
            Some(_) => Some("out of range".into()),
        };
        Finding {
            key,
            mean,
            low: self.low,
            high: self.high,
            fault,
        }
    }
}
