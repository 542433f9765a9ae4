//! A finished step's record, `<key>.json`: a checksum on one line, and then JSON.
//!
//! It is written after the step's file, `<key>.bin`, so a step has either finished or not.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, write_atomically};
use phrasemark_io::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Record<T> {
    pub file_digest: String,
    pub output: T,
}

/// Where the record of a step's file is.
pub(super) fn record_path(file: &Path) -> PathBuf {
    file.with_extension("json")
}

impl<T: Serialize + DeserializeOwned> Record<T> {
    /// Records that the step whose file is `file` has finished with `output`.
    pub fn write(file: &Path, output: T) -> Result<Self> {
        let record = Self {
            file_digest: digest_of(file).context("read it", file)?,
            output,
        };
        let json = to_json(&record)?;
        let checksum = blake3::hash(json.as_bytes());
        write_atomically(&record_path(file), format!("{checksum}\n{json}"))?;
        Ok(record)
    }

    /// The record of `file`, if both are intact.
    pub fn read(file: &Path) -> Option<Self> {
        let text = fs::read_to_string(record_path(file)).ok()?;
        let (checksum, json) = text.split_once('\n')?;
        if blake3::hash(json.as_bytes()).to_string() != checksum {
            return None;
        }
        let record: Self = serde_json::from_str(json).ok()?;
        (digest_of(file).ok()? == record.file_digest).then_some(record)
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::Internal(error.to_string()))
}

fn digest_of(path: &Path) -> std::io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(hasher.finalize().to_string())
}
