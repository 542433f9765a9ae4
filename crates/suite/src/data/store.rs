//! Resolves the names of data to files with digests, and notices a file that changes during a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use etcetera::BaseStrategy;
use phrasemark_corpus::Format;
use phrasemark_io::internal::{list_folder, write_atomically};
use phrasemark_io::{Error, Result};
use phrasemark_report::internal::DataFile;

use super::digest;
use super::download::Timeouts;
use super::fetch::is_url;
use super::fingerprint::Fingerprint;
use super::manifest::{Dataset, Manifest};
use super::names::{Artifact, DataRef, SAMPLE_PREFIX};
use super::repository::{Place, Repository};
use crate::assets::{Assets, NamedText};
use crate::observer::Observer;
use crate::sync::lock;

/// The mirror that is used if none is given and this folder exists.
const DEFAULT_MIRROR: &str = "../shared/datasets";

/// The datasets, and the places to look for them.
pub struct Store {
    pub(super) repository: Repository,
    sample: &'static [NamedText],
    /// The published run's table of verdicts, as CSV.
    pub(crate) published_verdicts: &'static str,
    /// The data that has been found and checked so far.
    resolved: Mutex<BTreeMap<DataRef, Artifact>>,
    watched: Mutex<Vec<WatchedFile>>,
}

/// One of the user's own files, as it was when its digest was taken.
struct WatchedFile {
    artifact: Artifact,
    fingerprint: Fingerprint,
}

impl Store {
    /// `cache` defaults to the user's cache folder, and `mirror` to `../shared/datasets` if that
    /// exists. With `offline`, the public URLs are never tried.
    pub fn new(
        assets: &Assets,
        cache: Option<PathBuf>,
        mirror: Option<String>,
        offline: bool,
    ) -> Result<Self> {
        let repository = Repository {
            mirror: choose_mirror(mirror)?,
            manifest: Manifest::parse(assets.0.manifest)?,
            cache: cache.map_or_else(default_cache, Ok)?,
            offline,
            timeouts: Timeouts::default(),
        };
        Ok(Self {
            repository,
            sample: assets.0.sample,
            published_verdicts: assets.0.verdicts,
            resolved: Mutex::default(),
            watched: Mutex::default(),
        })
    }

    /// The cache's folder.
    pub fn cache(&self) -> &Path {
        &self.repository.cache
    }

    /// The folders that `data:NAME` is read from: a mirror on the disk, and the cache's datasets.
    pub fn data_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        if let Some(mirror) = &self.repository.mirror
            && !is_url(mirror)
        {
            folders.push(mirror.into());
        }
        folders.push(self.repository.cached(""));
        folders
    }

    /// The path of some data, which is fetched first if need be.
    pub fn path(&self, data: &DataRef, observer: &dyn Observer) -> Result<PathBuf> {
        Ok(self.resolve(data, observer)?.path)
    }

    /// Finds and checks data, once.
    pub(crate) fn resolve(&self, data: &DataRef, observer: &dyn Observer) -> Result<Artifact> {
        let mut resolved = lock(&self.resolved);
        if let Some(artifact) = resolved.get(data) {
            return Ok(artifact.clone());
        }
        let artifact = match data.listed() {
            Some(name) if data.is_sample() => self.unpack_sample(name)?,
            Some(name) => self.fetch_listed(name, observer)?,
            None => self.watch(&data.0)?,
        };
        resolved.insert(data.clone(), artifact.clone());
        Ok(artifact)
    }

    /// Resolves data, and describes it as results record it.
    pub(crate) fn describe(&self, data: &DataRef, observer: &dyn Observer) -> Result<DataFile> {
        let dataset = self.dataset_of(data);
        Ok(DataFile {
            name: data.name(),
            sha256: self.resolve(data, observer)?.digest,
            licence: dataset.map(|dataset| dataset.licence.clone()),
            credit: dataset.map(|dataset| dataset.credit.clone()),
        })
    }

    fn fetch_listed(&self, name: &str, observer: &dyn Observer) -> Result<Artifact> {
        let manifest = &self.repository.manifest;
        // A dataset of several files stands for their folder.
        if let Ok(dataset) = manifest.dataset(name)
            && dataset.files.len() > 1
        {
            let files = self.repository.fetch(dataset, observer)?;
            return Ok(Artifact {
                path: files[0].with_file_name(""),
                digest: digest::of_lines(dataset.files.iter().map(|entry| &entry.sha256)),
            });
        }
        let (dataset, entry) = manifest.entry(name)?;
        Ok(Artifact {
            path: self.repository.fetch_file(dataset, entry, observer)?,
            digest: entry.sha256.clone(),
        })
    }

    fn unpack_sample(&self, name: &str) -> Result<Artifact> {
        let file_name = name.strip_prefix(SAMPLE_PREFIX);
        let Some(file) = self.sample.iter().find(|file| Some(file.name) == file_name) else {
            let names: Vec<&str> = self.sample.iter().map(|file| file.name).collect();
            return Err(Error::Settings(format!(
                "there is no data:{name}; the sample holds {}",
                names.join(", ")
            )));
        };
        let path = self.repository.cached(name);
        let is_unpacked = std::fs::read(&path).is_ok_and(|bytes| bytes == file.text.as_bytes());
        if !is_unpacked {
            write_atomically(&path, file.text)?;
        }
        Ok(Artifact {
            digest: digest::of_path(&path)?,
            path,
        })
    }

    /// Takes the digest of a user's file, and remembers the state that it was in.
    fn watch(&self, path: &Path) -> Result<Artifact> {
        let is_special = path
            .metadata()
            .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
        if is_special || path == Path::new("-") {
            let problem =
                "is read more than once here, so it cannot be a pipe; save it as a file first";
            return Err(Error::in_file(path, problem));
        }
        let fingerprint = Fingerprint::of(path);
        let artifact = Artifact {
            path: path.into(),
            digest: digest::of_input(path)?,
        };
        lock(&self.watched).push(WatchedFile {
            artifact: artifact.clone(),
            fingerprint,
        });
        Ok(artifact)
    }

    /// An error if any of the user's files whose digest passes `is_used` has changed since that was taken.
    pub(crate) fn check_unchanged(&self, is_used: impl Fn(&str) -> bool) -> Result<()> {
        for file in lock(&self.watched).iter() {
            let path = &file.artifact.path;
            if is_used(&file.artifact.digest) && Fingerprint::of(path) != file.fingerprint {
                let problem = "changed while this run was using it, so nothing was stored from it; \
                               run the command again";
                return Err(Error::in_file(path, problem));
            }
        }
        Ok(())
    }

    /// An error if any of the user's files has changed since its digest was taken.
    pub(crate) fn check_all_unchanged(&self) -> Result<()> {
        self.check_unchanged(|_| true)
    }

    /// Forgets every digest if a file has changed, so that a new run sees its files as they are now.
    pub(crate) fn forget_changed(&self) {
        if self.check_all_unchanged().is_err() {
            lock(&self.resolved).clear();
            lock(&self.watched).clear();
        }
    }

    /// The dataset that some data belongs to, if the manifest lists it.
    fn dataset_of(&self, data: &DataRef) -> Option<&Dataset> {
        let name = data.listed()?.split('/').next()?;
        self.repository.manifest.dataset(name).ok()
    }

    /// The markup that the manifest gives a corpus. That of any other is detected.
    pub(crate) fn corpus_format(&self, data: &DataRef) -> Format {
        self.dataset_of(data)
            .map_or(Format::Auto, |dataset| dataset.format)
    }

    /// Whether some data is a dataset that the cache does not hold yet.
    pub(crate) fn needs_fetching(&self, data: &DataRef) -> bool {
        self.dataset_of(data)
            .is_some_and(|dataset| self.repository.place(dataset) != Place::Cache)
    }

    /// Logs how much will be downloaded for this data, if anything will.
    pub(crate) fn announce_downloads<'d>(&self, data: impl IntoIterator<Item = &'d DataRef>) {
        let datasets = data.into_iter().filter_map(|data| self.dataset_of(data));
        self.repository.announce_downloads(datasets);
    }

    /// The size on disk of some data, if that is known without fetching it.
    pub(crate) fn size(&self, data: &DataRef) -> Option<u64> {
        let Some(name) = data.listed() else {
            return size_on_disk(&data.0);
        };
        let (_, entry) = self.repository.manifest.entry(name).ok()?;
        Some(entry.bytes)
    }

    /// The files of datasets, of the sample and of unfinished downloads that are in the cache.
    pub(crate) fn cached_files(&self) -> Vec<PathBuf> {
        let repository = &self.repository;
        let mut files = Vec::new();
        for dataset in repository.manifest.datasets() {
            files.extend(
                dataset
                    .files
                    .iter()
                    .map(|entry| repository.cached(&entry.path)),
            );
        }
        for file in self.sample {
            files.push(repository.cached(&format!("{SAMPLE_PREFIX}{}", file.name)));
        }
        files.retain(|file| file.is_file());
        files.extend(repository.partial_downloads());
        files
    }
}

fn default_cache() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy()
        .map_err(|error| Error::Settings(format!("{error}; name a folder with --cache")))?;
    Ok(folders.cache_dir().join("phrasemark"))
}

fn choose_mirror(given: Option<String>) -> Result<Option<String>> {
    match given {
        Some(mirror) if is_url(&mirror) || Path::new(&mirror).is_dir() => Ok(Some(mirror)),
        Some(mirror) => Err(Error::in_file(
            mirror,
            "the mirror is neither a folder nor a URL; check --mirror and PHRASEMARK_MIRROR",
        )),
        None if Path::new(DEFAULT_MIRROR).is_dir() => Ok(Some(DEFAULT_MIRROR.into())),
        None => Ok(None),
    }
}

fn size_on_disk(path: &Path) -> Option<u64> {
    if !path.is_dir() {
        return Some(path.metadata().ok()?.len());
    }
    let entries = list_folder(path).ok()?;
    entries.iter().map(|entry| size_on_disk(entry)).sum()
}
