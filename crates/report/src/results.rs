//! `results.json`, which holds all that a report is drawn from.

use std::collections::HashSet;
use std::path::Path;

use phrasemark_io::internal::read_json;
use phrasemark_io::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::description::Description;
use crate::details::Details;
use crate::json;
use crate::row::{Key, Row, find_row};

/// The format that has no description. Such results stay in it when they are written again.
pub(crate) const FIRST_FORMAT: u32 = 1;
/// The format of new results.
pub(crate) const FORMAT: u32 = 2;
const REMEDY: &str = "restore the file, or run `phrasemark reproduce` again";

/// A value beyond this is neither a score nor a count, and would overflow the statistics.
const MAX_VALUE: f64 = 1e15;

/// A file that the run read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataFile {
    /// Its name in the manifest, or its own name without its folder.
    pub name: String,
    /// Its SHA-256, or for a set of files the digest of their digests.
    pub sha256: String,
    /// Its licence, if that is known.
    pub licence: Option<String>,
    /// Who made it, if that is known.
    pub credit: Option<String>,
}

impl DataFile {
    /// The name of the dataset that the file belongs to.
    pub(crate) fn dataset(&self) -> &str {
        let parts = self.name.split_once('/');
        parts.map_or(&self.name, |(dataset, _)| dataset)
    }
}

/// Everything that a run found. It holds no time or hardware, so a repeat gives the same bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    pub(crate) format: u32,
    /// The profile's name.
    pub profile: String,
    /// False if the data was made up, as the sample's is.
    pub evidence: bool,
    /// The profile in full, with the instruction set.
    pub settings: Value,
    /// The files that were read.
    pub(crate) data: Vec<DataFile>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) description: Option<Description>,
    /// The scores.
    #[serde(rename = "results")]
    pub rows: Vec<Row>,
    /// What plots and significance tests need beyond the scores.
    #[serde(default)]
    pub(crate) details: Details,
}

impl Results {
    /// The row for `key`.
    pub fn row(&self, key: &Key) -> Option<&Row> {
        find_row(&self.rows, key)
    }

    /// Reads a `results.json`, given it or its folder.
    pub fn read(path: &Path) -> Result<Self> {
        let file = if path.is_dir() {
            path.join("results.json")
        } else {
            path.to_owned()
        };
        let results: Self = read_json(&file, FIRST_FORMAT..=FORMAT, "whole results", REMEDY)?;
        match results.validate() {
            Ok(()) => Ok(results),
            Err(problem) => Err(Error::in_file(file, format!("{problem}; {REMEDY}"))),
        }
    }

    /// The file's text. Each row has a line of its own, so that two runs compare well with `diff`.
    pub fn to_json(&self) -> Result<String> {
        let value =
            serde_json::to_value(self).map_err(|error| Error::Internal(error.to_string()))?;
        Ok(json::layout(&value, 0) + "\n")
    }

    fn validate(&self) -> Result<(), String> {
        if self.format != FIRST_FORMAT && self.description.is_none() {
            return Err(format!("has format {} but no `description`", self.format));
        }
        let mut seen = HashSet::new();
        for Row { key, values, runs } in &self.rows {
            if values.is_empty() || values.len() != runs.len() {
                return Err(format!(
                    "the row `{key}` has {} values for {} runs",
                    values.len(),
                    runs.len()
                ));
            }
            if values.iter().any(|value| value.abs() > MAX_VALUE) {
                return Err(format!(
                    "the row `{key}` has a value too large to be a score or a count"
                ));
            }
            if !seen.insert(key) {
                return Err(format!("the row `{key}` is there twice"));
            }
        }
        for tally in &self.details.tallies {
            if !tally.is_valid() {
                let key = &tally.key;
                return Err(format!(
                    "the counts behind `{key}` are not one for each document"
                ));
            }
        }
        Ok(())
    }
}
