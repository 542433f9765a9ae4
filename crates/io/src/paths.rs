//! Classifies and resolves paths, whether or not their files exist yet, and lists folders.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::error::{Context, Result};

/// What messages call the output `-`.
pub(crate) const STANDARD_OUTPUT: &str = "standard output";

/// Whether a path is `-`, which is standard input or output, or the system's own name for standard
/// output.
///
/// That name may be a link to a file that the shell appends to, which must not be replaced.
pub fn is_standard_stream(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"]
        .iter()
        .any(|name| path.as_os_str() == *name)
}

/// Whether a path is `-`, or names something that exists and is no regular file, such as a pipe.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_standard_stream(path) || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// The folder that holds a file.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The absolute path, free of links, that a file has or will have once its folders are made.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    if let Ok(existing) = path.canonicalize() {
        return existing;
    }
    let mut resolved = Path::new(".").canonicalize().unwrap_or_default();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                resolved.pop();
            }
            _ => resolved.push(component),
        }
        if let Ok(existing) = resolved.canonicalize() {
            resolved = existing;
        }
    }
    resolved
}

/// The path itself if it exists, or else the nearest of its ancestors that does.
pub(crate) fn nearest_existing(path: &Path) -> PathBuf {
    let mut nearest = resolve(path);
    while nearest.symlink_metadata().is_err() {
        if !nearest.pop() {
            break;
        }
    }
    nearest
}

/// Whether a name is like `.git`, `.DS_Store` or `__MACOSX`, which are never part of a user's data.
pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX")
}

/// A folder's entries in order of name, without the hidden ones.
pub fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).context("list it", folder)? {
        let path = entry.context("list it", folder)?.path();
        if !is_hidden(&path) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}
