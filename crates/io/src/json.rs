//! Reads our own JSON formats, which give their version in the field `format`.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Context, Error, Result};
use crate::input::Input;

/// The most that is read. It is a hundred times the size of the published run's results.
const MAX_BYTES: u64 = 256 << 20;

/// Reads a file of one of the versions `formats`. Errors call it `what`, and end with `remedy`.
pub fn read_json<T: DeserializeOwned>(
    path: &Path,
    formats: RangeInclusive<u32>,
    what: &str,
    remedy: &str,
) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: u32,
    }
    let mut bytes = Vec::new();
    let reader = Input::open(path)?.into_text()?.into_reader();
    reader
        .take(MAX_BYTES)
        .read_to_end(&mut bytes)
        .context("read it", path)?;
    let damaged = |error: serde_json::Error| {
        let problem = format!("is not {what} ({error}); {remedy}");
        Error::at_line(path, error.line() as u64, problem)
    };
    // The version is checked first, since a newer file may differ in any other field.
    let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if !formats.contains(&format) {
        let newest = formats.end();
        let problem = format!(
            "has format {format}, and this release reads up to {newest}; upgrade phrasemark"
        );
        return Err(Error::in_file(path, problem));
    }
    serde_json::from_slice(&bytes).map_err(damaged)
}
