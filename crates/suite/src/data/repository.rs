//! The places that hold the public datasets: the cache, a mirror and their own URLs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{list_folder, sweep_abandoned};
use phrasemark_io::{Error, Result};
use serde::Serialize;

use super::download::Timeouts;
use super::fetch::{Fetch, Origin, SOURCE_FOLDER_NAME_LENGTH, is_intact, is_url, megabytes};
use super::manifest::{Dataset, Entry, Manifest};
use crate::observer::Observer;

/// Where a dataset would come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// It is in the cache.
    Cache,
    /// It is in the mirror's folder.
    Mirror,
    /// It must be downloaded.
    Download,
}

pub(super) struct Repository {
    pub manifest: Manifest,
    pub cache: PathBuf,
    /// A folder or URL that is laid out as the cache's datasets are.
    pub mirror: Option<String>,
    /// Whether the public URLs are never tried.
    pub offline: bool,
    pub timeouts: Timeouts,
}

impl Repository {
    /// Where the cache keeps the file that the manifest calls `path`.
    pub fn cached(&self, path: &str) -> PathBuf {
        self.cache.join("data").join(path)
    }

    /// The folder of unfinished downloads.
    fn downloads(&self) -> PathBuf {
        self.cache.join("downloads")
    }

    /// The files of unfinished downloads.
    pub fn partial_downloads(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for folder in list_folder(&self.downloads()).unwrap_or_default() {
            if folder.file_name().unwrap_or_default().len() == SOURCE_FOLDER_NAME_LENGTH {
                files.extend(list_folder(&folder).unwrap_or_default());
            }
        }
        files
    }

    /// Where a dataset is, going by its files' names alone.
    pub fn place(&self, dataset: &Dataset) -> Place {
        let places = dataset.files.iter().map(|entry| self.place_of_file(entry));
        places.max().unwrap_or(Place::Cache)
    }

    fn place_of_file(&self, entry: &Entry) -> Place {
        if self.cached(&entry.path).exists() {
            return Place::Cache;
        }
        match &self.mirror {
            Some(mirror) if Path::new(mirror).join(&entry.path).exists() => Place::Mirror,
            _ => Place::Download,
        }
    }

    /// Logs how much will be downloaded for these datasets, if anything will.
    pub fn announce_downloads<'a>(&self, datasets: impl IntoIterator<Item = &'a Dataset>) {
        let from_mirror = self.mirror.as_deref().is_some_and(is_url);
        let mut sizes = BTreeMap::new();
        for dataset in datasets {
            if self.place(dataset) == Place::Download {
                let bytes = if from_mirror {
                    dataset.bytes()
                } else {
                    dataset.download_bytes()
                };
                sizes.insert(dataset.name.as_str(), bytes);
            }
        }
        if !sizes.is_empty() && (from_mirror || !self.offline) {
            let names: Vec<&str> = sizes.keys().copied().collect();
            log::info!(
                "about {} will be downloaded, once: {}",
                megabytes(sizes.values().sum()),
                names.join(", ")
            );
        }
    }

    /// Makes sure that the cache holds a dataset, and returns its files.
    pub fn fetch(&self, dataset: &Dataset, observer: &dyn Observer) -> Result<Vec<PathBuf>> {
        let fetch = |entry| self.fetch_file(dataset, entry, observer);
        dataset.files.iter().map(fetch).collect()
    }

    /// Makes sure that the cache holds one of a dataset's files, and returns its path.
    pub fn fetch_file(
        &self,
        dataset: &Dataset,
        entry: &Entry,
        observer: &dyn Observer,
    ) -> Result<PathBuf> {
        let target = self.cached(&entry.path);
        if target.exists() {
            let _watcher = observer.begin(&format!("check {}", entry.path));
            if is_intact(entry, &target) {
                return Ok(target);
            }
            log::warn!(
                "{}: the cached copy is damaged, so it is fetched again",
                target.display()
            );
        }
        if let Some(folder) = target.parent() {
            sweep_abandoned(folder);
        }

        let mut failures = Vec::new();
        for origin in self.origins(entry) {
            let watcher = observer.begin(&format!("fetch {}", entry.path));
            let fetch = Fetch {
                entry,
                target: &target,
                downloads: &self.downloads(),
                timeouts: self.timeouts,
                progress: &*watcher,
            };
            let Err(error) = fetch.from(&origin) else {
                for failure in failures {
                    log::warn!("{failure}");
                }
                return Ok(target);
            };
            // Another source is no help if the cache cannot be written, or if the caller wants to stop.
            if matches!(&error, Error::Io { path, .. } if path.starts_with(&self.cache)) {
                return Err(error);
            }
            watcher(0, 0)?;
            failures.push(error.to_string());
        }
        if self.offline {
            failures.push("downloads are off".into());
        }
        Err(Error::Unavailable(format!(
            "the dataset {} is not in the cache, and could not be fetched:\n  {}\n\
             Run `phrasemark data fetch` with a network, or pass --mirror with a folder that holds {}",
            dataset.name,
            failures.join("\n  "),
            entry.path
        )))
    }

    /// The sources to try for a file, in order.
    fn origins(&self, entry: &Entry) -> Vec<Origin> {
        let mut origins = Vec::new();
        if let Some(mirror) = &self.mirror {
            let place = format!("{}/{}", mirror.trim_end_matches('/'), entry.path);
            if is_url(&place) || Path::new(&place).exists() {
                origins.push(Origin::Mirror(place));
            }
        }
        if !self.offline {
            origins.push(Origin::Public);
        }
        origins
    }
}
