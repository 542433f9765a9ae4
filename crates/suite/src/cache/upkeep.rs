//! Shows what the cache holds, and clears it.

use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, list_folder, sweep_abandoned};
use phrasemark_io::{Error, Result};

use super::folder::{is_step_file, lock_file, steps_folder};
use super::record::record_path;
use crate::data::Store;

/// The space that one part of the cache takes.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Usage {
    /// `data`, or a kind of step.
    pub part: String,
    /// The number of the datasets' files, or of steps.
    pub entries: usize,
    /// Their size.
    pub bytes: u64,
}

/// What to remove from the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clearing {
    /// Every finished step.
    Steps,
    /// Those, and the datasets.
    StepsAndData,
}

/// The datasets' files, or those of one kind of step.
struct Part {
    name: String,
    entries: usize,
    files: Vec<PathBuf>,
}

impl Part {
    fn usage(&self) -> Usage {
        let sizes = self.files.iter().filter_map(|file| file.metadata().ok());
        Usage {
            part: self.name.clone(),
            entries: self.entries,
            bytes: sizes.map(|metadata| metadata.len()).sum(),
        }
    }
}

/// The entries of a folder. One that is missing or unreadable has none.
fn entries(folder: &Path) -> Vec<PathBuf> {
    list_folder(folder).unwrap_or_default()
}

fn parts(store: &Store, clearing: Clearing) -> Vec<Part> {
    let mut parts = Vec::new();
    if clearing == Clearing::StepsAndData {
        let files = store.cached_files();
        parts.push(Part {
            name: "data".into(),
            entries: files.len(),
            files,
        });
    }
    for folder in entries(&steps_folder(store)) {
        let mut files = entries(&folder);
        files.retain(|file| is_step_file(file));
        let name = folder.file_name().unwrap_or_default();
        parts.push(Part {
            name: name.to_string_lossy().into(),
            entries: files
                .iter()
                .filter(|file| **file == record_path(file))
                .count(),
            files,
        });
    }
    parts.retain(|part| !part.files.is_empty());
    parts
}

/// Each part of the cache that holds anything.
pub fn cache_usage(store: &Store) -> Vec<Usage> {
    let parts = parts(store, Clearing::StepsAndData);
    parts.iter().map(Part::usage).collect()
}

/// Clears the cache, unless a run is using it, and returns what was removed.
pub fn clear_cache(store: &Store, clearing: Clearing) -> Result<Vec<Usage>> {
    let steps = steps_folder(store);
    let lock = if steps.exists() {
        lock_file(&steps)
    } else {
        None
    };
    if let Some(lock) = &lock
        && let Err(TryLockError::WouldBlock) = lock.try_lock()
    {
        let problem = "is in use by a run; clear it when that has ended";
        return Err(Error::in_file(store.cache(), problem));
    }
    for folder in entries(&steps) {
        sweep_abandoned(&folder);
    }
    let mut removed = Vec::new();
    for part in parts(store, clearing) {
        removed.push(part.usage());
        for file in &part.files {
            fs::remove_file(file).context("remove it", file)?;
        }
    }
    Ok(removed)
}
