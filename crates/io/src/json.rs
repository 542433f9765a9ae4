//! Reads our own JSON formats, which give their version in the field `format`.

use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Context, Error, Result};
use crate::input::Input;

/// The most that is read. It is a hundred times the size of the published run's results.
const MAX_BYTES: u64 = 256 << 20;

/// Reads a file of version `format`. Errors call it `what`, and end with `remedy`.
pub fn read_json<T: DeserializeOwned>(
    path: &Path,
    format: u32,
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
    let Version { format: found } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if found != format {
        return Err(Error::in_file(
            path,
            format!("has format {found}, and this release reads {format}; upgrade phrasemark"),
        ));
    }
    serde_json::from_slice(&bytes).map_err(damaged)
}
