//! Lists, fetches and verifies datasets by name.

use std::path::PathBuf;

use phrasemark_io::{Error, Result};
use serde::Serialize;

use super::fetch::is_intact;
use super::manifest::Dataset;
use super::repository::Place;
use super::store::Store;
use crate::observer::Observer;

/// A dataset of the manifest.
#[derive(Serialize)]
pub struct DatasetInfo {
    /// Its name, as in `data:NAME`.
    pub name: String,
    /// What it is.
    pub about: String,
    /// About how much a mirror's copy takes.
    pub bytes: u64,
    /// About how much its public URLs send.
    pub download_bytes: u64,
    /// Where it would come from.
    pub place: Place,
    /// Its terms.
    pub licence: String,
    /// Who made it.
    pub credit: String,
}

/// Every dataset.
pub fn list_datasets(store: &Store) -> Vec<DatasetInfo> {
    let describe = |dataset: &Dataset| DatasetInfo {
        name: dataset.name.clone(),
        about: dataset.about.clone(),
        bytes: dataset.bytes(),
        download_bytes: dataset.download_bytes(),
        place: store.repository.place(dataset),
        licence: dataset.licence.clone(),
        credit: dataset.credit.clone(),
    };
    let datasets = store.repository.manifest.datasets();
    datasets.iter().map(describe).collect()
}

/// The datasets of these names, or all if there are none.
fn choose<'a>(names: &[String], store: &'a Store) -> Result<Vec<&'a Dataset>> {
    let manifest = &store.repository.manifest;
    if names.is_empty() {
        return Ok(manifest.datasets().iter().collect());
    }
    names.iter().map(|name| manifest.dataset(name)).collect()
}

/// Puts the named datasets, or all, in the cache, and returns their files.
pub fn fetch_datasets(
    names: &[String],
    store: &Store,
    observer: &dyn Observer,
) -> Result<Vec<PathBuf>> {
    let datasets = choose(names, store)?;
    store
        .repository
        .announce_downloads(datasets.iter().copied());
    let mut files = Vec::new();
    for dataset in datasets {
        files.extend(store.repository.fetch(dataset, observer)?);
    }
    Ok(files)
}

/// The state of a dataset's file in the cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileStatus {
    /// Its digest is the manifest's.
    Intact,
    /// Its digest is wrong.
    Damaged,
    /// It is not there.
    Absent,
}

/// One file that was verified.
pub struct VerifiedFile {
    /// The name of its dataset.
    pub dataset: String,
    /// Its place in the cache.
    pub path: PathBuf,
    /// Its state.
    pub status: FileStatus,
}

/// The outcome of [`verify_datasets`].
pub struct Verification {
    /// Each file of the datasets.
    pub files: Vec<VerifiedFile>,
    /// An error if a file is damaged, if one that was asked for by name is absent, or if all are absent.
    pub outcome: Result<()>,
}

/// Checks the cached files of the named datasets, or of all, against their digests.
pub fn verify_datasets(names: &[String], store: &Store) -> Result<Verification> {
    let mut files = Vec::new();
    for dataset in choose(names, store)? {
        for entry in &dataset.files {
            let path = store.repository.cached(&entry.path);
            let status = if !path.exists() {
                FileStatus::Absent
            } else if is_intact(entry, &path) {
                FileStatus::Intact
            } else {
                FileStatus::Damaged
            };
            files.push(VerifiedFile {
                dataset: dataset.name.clone(),
                path,
                status,
            });
        }
    }

    let count = |status| files.iter().filter(|file| file.status == status).count();
    let mut failed = count(FileStatus::Damaged);
    if !names.is_empty() {
        failed += count(FileStatus::Absent);
    }
    let fault = |problem: &str| {
        let problem = format!("{problem}; run `phrasemark data fetch`");
        Err(Error::in_file(store.cache(), problem))
    };
    let outcome = if failed > 0 {
        fault(&format!("{failed} files are damaged or absent"))
    } else if count(FileStatus::Intact) == 0 {
        fault("holds no data to verify")
    } else {
        Ok(())
    };
    Ok(Verification { files, outcome })
}
