//! Shows what the cache holds, and clears it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use phrasemark_io::{Context, Error, Result, list_folder, sweep_abandoned};

use crate::Store;

/// What one part of the cache takes.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// `data`, or a kind of step.
    pub part: String,
    /// Its datasets' files, or its steps.
    pub entries: u64,
    /// Their size.
    pub bytes: u64,
}

/// The file that every run holds a shared lock on, and clearing an exclusive one.
pub(crate) fn lock_file(steps: &Path) -> Option<File> {
    fs::create_dir_all(steps)
        .and_then(|()| {
            File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(steps.join(".lock"))
        })
        .ok()
}

/// A step's files are named by its key, so nothing else that lies in the folder is ever touched.
fn is_ours(file: &Path) -> bool {
    let key = file
        .file_name()
        .and_then(|name| name.to_str()?.split_once('.'))
        .map(|(key, _)| key);
    key.is_some_and(|key| key.len() == 32 && key.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl Store {
    fn parts(&self) -> Vec<(String, Vec<PathBuf>)> {
        let step_files = |folder: PathBuf| {
            let files = list_folder(&folder)
                .into_iter()
                .flatten()
                .filter(|file| is_ours(file));
            (
                folder
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
                files.collect(),
            )
        };
        let steps = list_folder(&self.cache().join("steps"))
            .into_iter()
            .flatten()
            .map(step_files);
        let is_source = |folder: &PathBuf| folder.file_name().is_some_and(|name| name.len() == 16);
        let sources = list_folder(&self.downloads())
            .into_iter()
            .flatten()
            .filter(is_source);
        let mut data = self.cached_files();
        data.extend(sources.flat_map(|folder| list_folder(&folder).unwrap_or_default()));
        [("data".into(), data)]
            .into_iter()
            .chain(steps)
            .filter(|(_, files)| !files.is_empty())
            .collect()
    }

    /// Each part of the cache that holds anything.
    #[doc(hidden)]
    pub fn usage(&self) -> Vec<Usage> {
        self.parts()
            .into_iter()
            .map(|(part, files)| usage(part, &files))
            .collect()
    }

    /// Removes every step, and with `data` the datasets too. Returns what went.
    #[doc(hidden)]
    pub fn clear(&self, data: bool) -> Result<Vec<Usage>> {
        let (steps, mut gone) = (self.cache().join("steps"), Vec::new());
        let lock = steps.exists().then(|| lock_file(&steps)).flatten();
        if lock
            .as_ref()
            .is_some_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)))
        {
            return Err(Error::in_file(
                self.cache(),
                "is in use by a run; clear it when that has ended",
            ));
        }
        list_folder(&steps)
            .into_iter()
            .flatten()
            .for_each(|folder| sweep_abandoned(&folder));
        for (part, files) in self
            .parts()
            .into_iter()
            .filter(|(part, _)| data || part != "data")
        {
            gone.push(usage(part, &files));
            files
                .iter()
                .try_for_each(|file| fs::remove_file(file).context("remove it", file))?;
        }
        Ok(gone)
    }
}

fn usage(part: String, files: &[PathBuf]) -> Usage {
    let entries = files
        .iter()
        .filter(|file| part == "data" || file.extension().is_some_and(|end| end == "json"))
        .count() as u64;
    Usage {
        part,
        entries,
        bytes: files
            .iter()
            .filter_map(|file| file.metadata().ok())
            .map(|found| found.len())
            .sum(),
    }
}
