//! Opens the files of a model's folder, with errors that name the file and the remedy.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Result};
use serde::de::DeserializeOwned;

/// How a Git LFS pointer starts. A clone made without LFS has one in place of each large file.
const LFS_POINTER: &[u8] = b"version https://git-lfs";

pub(super) fn open(path: &Path) -> Result<File> {
    if !path.is_file() {
        let problem = "is missing from the model's folder; download or save the whole model again";
        return Err(Error::in_file(path, problem));
    }
    let mut start = [0; LFS_POINTER.len()];
    let mut probe = File::open(path).context("open it", path)?;
    if probe.read_exact(&mut start).is_ok() && start == LFS_POINTER {
        let problem = "is only a Git LFS pointer; run `git lfs pull` in its folder";
        return Err(Error::in_file(path, problem));
    }
    File::open(path).context("open it", path)
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_reader(BufReader::new(open(path)?)).map_err(|error| damaged(path, error))
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    let problem = format!("is damaged ({cause}); download or save the model again");
    Error::in_file(path, problem)
}

/// The error for a file that is sound, but does not fit the others.
pub(super) fn mismatched(path: &Path, cause: impl Display) -> Error {
    let problem = format!("{cause}; check that all the folder's files are from one model");
    Error::in_file(path, problem)
}
