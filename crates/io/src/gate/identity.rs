//! Identifies a file on the disk, whatever path or link leads to it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::paths::{is_standard_stream, list_folder, resolve};

/// A regular file that exists now.
pub(super) struct ExistingFile {
    pub handle: Handle,
    pub length: u64,
}

impl ExistingFile {
    /// The file that an input is read from. For `-`, that is the file on standard input, if any.
    pub fn at_input(path: &Path) -> Option<Self> {
        // The input `archive.zip/member` is lost if the archive is replaced.
        let file = path
            .ancestors()
            .find(|outer| outer.is_file())
            .unwrap_or(path);
        if is_standard_stream(file) {
            return Self::from_handle(Handle::stdin().ok()?);
        }
        Self::at(file)
    }

    /// The file that an output would replace. For `-`, that is the file on standard output, if any.
    pub fn at_output(path: &Path) -> Option<Self> {
        if is_standard_stream(path) {
            return Self::from_handle(Handle::stdout().ok()?);
        }
        Self::at(path)
    }

    fn at(path: &Path) -> Option<Self> {
        let path = resolve(path);
        // Opening a pipe would wait for its other end.
        if !path.is_file() {
            return None;
        }
        Self::from_handle(Handle::from_path(path).ok()?)
    }

    fn from_handle(handle: Handle) -> Option<Self> {
        let metadata = handle.as_file().metadata().ok()?;
        if !metadata.is_file() {
            return None;
        }
        Some(Self {
            handle,
            length: metadata.len(),
        })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

/// Whether a recursive read of `folder` would reach `file`.
pub(super) fn folder_contains(folder: &Path, file: &ExistingFile) -> bool {
    search(folder, file, &mut HashSet::new())
}

/// `visited` holds the folders seen so far, which ends any loop of links.
fn search(folder: &Path, file: &ExistingFile, visited: &mut HashSet<PathBuf>) -> bool {
    if !visited.insert(resolve(folder)) {
        return false;
    }
    for member in list_folder(folder).unwrap_or_default() {
        let is_found = match fs::metadata(&member) {
            Ok(found) if found.is_dir() => search(&member, file, visited),
            Ok(found) if found.is_file() && found.len() == file.length => {
                Handle::from_path(&member).is_ok_and(|handle| handle == file.handle)
            }
            _ => false,
        };
        if is_found {
            return true;
        }
    }
    false
}
