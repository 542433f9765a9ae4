//! The ranges that a profile's mean scores must stay in.

use std::fmt;
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Lines, Result};
use serde::{Deserialize, Serialize};

use crate::{Key, Results, Row, Summary, Task};

/// The metrics that are held to a range, on whole datasets.
const METRICS: [&str; 3] = ["f1", "accuracy", "spearman"];
/// Another CPU rounds differently, which acts like a fresh draw of seeds, so its mean differs from
/// ours by √2 standard errors. Five of those leave room for an error judged from few seeds.
const ERRORS: f64 = 5.0 * std::f64::consts::SQRT_2;
/// The narrowest half-width, in points, and that for fewer than five seeds, which can agree by luck.
const LEAST: f64 = 0.5;
const LEAST_FOR_FEW: f64 = 1.5;
/// For a baseline, in which nothing is random.
const EXACT: f64 = 0.01;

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

/// One row of a run, held against its range.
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
        let mean = self.mean.map_or("n/a".into(), |mean| format!("{mean:.2}"));
        let status = if self.fault.is_some() { "FAIL" } else { "ok" };
        write!(
            f,
            "{status:4} {mean:>6} in {:6.2} to {:6.2}  {}",
            self.low, self.high, self.key
        )?;
        self.fault
            .iter()
            .try_for_each(|fault| write!(f, ": {fault}"))
    }
}

impl Ranges {
    /// Derives ranges from the spread of the seeds in each of `runs`.
    pub fn derive(runs: &[Results]) -> Self {
        let mut ranges = Vec::new();
        for results in runs {
            for row in results.rows.iter().filter(|row| {
                METRICS.contains(&&*row.key.metric)
                    && row.key.subset.is_none()
                    && row.key.window.is_none()
            }) {
                let (
                    Key {
                        task,
                        dataset,
                        system,
                        metric,
                        ..
                    },
                    seeds,
                ) = (row.key.clone(), row.values.len());
                let (mean, half) = (
                    Summary::of(&row.values).map_or(0.0, |summary| summary.mean),
                    half_width(row, results),
                );
                let (low, high) = (
                    ((mean - half) * 100.0).floor() / 100.0,
                    ((mean + half) * 100.0).ceil() / 100.0,
                );
                ranges.push(Range {
                    profile: results.profile.clone(),
                    task,
                    dataset,
                    system,
                    metric,
                    seeds,
                    low,
                    high,
                });
            }
        }
        Self {
            path: "the ranges".into(),
            ranges,
        }
    }

    /// Reads what [`to_csv`](Self::to_csv) wrote, also after a spreadsheet has saved it again.
    pub fn read(mut lines: Lines) -> Result<Self> {
        const SEPARATORS: [u8; 3] = *b",;\t";
        let (path, mut text, mut separator) = (lines.path().to_owned(), String::new(), None);
        while let Some(line) = lines.read()? {
            match (
                line.text
                    .bytes()
                    .all(|byte| byte == b' ' || SEPARATORS.contains(&byte)),
                separator,
            ) {
                (true, _) => {}
                (false, Some(_)) => text += line.text,
                (false, None) => {
                    separator = Some(
                        line.text
                            .bytes()
                            .find(|byte| SEPARATORS.contains(byte))
                            .unwrap_or(b','),
                    );
                    text += &line.text.to_lowercase();
                }
            }
            text += "\n";
        }
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator.unwrap_or(b','))
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let ranges = reader.deserialize().collect::<Result<_, csv::Error>>().map_err(|error| {
            let line = error.position().map_or(1, csv::Position::line);
            Error::at_line(
                &path,
                line,
                format!("{error}; keep one row of column names and no title, or run `phrasemark ranges` again"),
            )
        })?;
        Ok(Self { path, ranges })
    }

    /// A row for each range.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        self.ranges
            .iter()
            .try_for_each(|range| writer.serialize(range))
            .map_err(|error| Error::Internal(error.to_string()))?;
        writer
            .into_inner()
            .map_err(|error| Error::Internal(error.to_string()))
    }

    /// Holds a run against every range of its profile. With none, there is no check, and so an error.
    pub fn check(&self, results: &Results) -> Result<Vec<Finding>> {
        let own = self
            .ranges
            .iter()
            .filter(|range| range.profile == results.profile);
        let findings: Vec<Finding> = own.map(|range| range.check(results)).collect();
        if findings.is_empty() {
            return Err(no_ranges(&self.path, &results.profile));
        }
        Ok(findings)
    }
}

fn no_ranges(path: &Path, profile: &str) -> Error {
    let profile = phrasemark_io::excerpt(profile);
    Error::in_file(
        path,
        format!(
            "has no ranges for the profile {profile}; derive some with `phrasemark ranges`, and pass them as --ranges"
        ),
    )
}

impl Range {
    fn check(&self, results: &Results) -> Finding {
        let key = Key::new(self.task, &self.dataset, &self.system, &self.metric);
        let values = results.row(&key).map_or(&[][..], |row| &row.values);
        let mean = Summary::of(values).map(|summary| summary.mean);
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

fn half_width(row: &Row, results: &Results) -> f64 {
    if row.runs.iter().all(|run| *run == Default::default()) {
        return EXACT;
    }
    // Other systems on the same test have much the same noise, and so help to judge it.
    let same_test = results.rows.iter().filter(|other| {
        Key {
            system: row.key.system.clone(),
            ..other.key.clone()
        } == row.key
    });
    let squares: Vec<f64> = same_test
        .filter(|other| other.values.len() > 1)
        .map(|other| standard_error(other).powi(2))
        .collect();
    let pooled = Summary::of(&squares).map_or(0.0, |summary| summary.mean.sqrt());
    (ERRORS * standard_error(row).max(pooled)).max(if row.values.len() < 5 {
        LEAST_FOR_FEW
    } else {
        LEAST
    })
}

/// Runs that share their vectors are not independent, so this also goes by one mean for each table.
fn standard_error(row: &Row) -> f64 {
    let error = |values: &[f64]| {
        Summary::of(values)
            .and_then(|summary| summary.deviation)
            .unwrap_or(0.0)
            / (values.len() as f64).sqrt()
    };
    let mut pairs: Vec<_> = row
        .runs
        .iter()
        .map(|run| run.vector_seed)
        .zip(row.values.iter().copied())
        .collect();
    pairs.sort_by_key(|pair| pair.0);
    let means: Vec<f64> = pairs
        .chunk_by(|a, b| a.0 == b.0)
        .map(|group| group.iter().map(|pair| pair.1).sum::<f64>() / group.len() as f64)
        .collect();
    error(&row.values).max(error(&means))
}
