//! Finds data: in the cache, then in a mirror, then at its URL, and always by its digest.

mod digest;
mod download;
mod fetch;
mod fingerprint;
mod manifest;
mod names;
mod set;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use phrasemark_io::{Error, Result, sweep_abandoned, write_atomically};
use phrasemark_report::DataFile;
use serde::Serialize;

use self::download::Patience;
use self::fetch::{Fetch, Origin, is_url, megabytes};
use self::fingerprint::Fingerprint;
use self::manifest::Entry;
pub use self::manifest::{Dataset, Manifest};
pub(crate) use self::names::Artifact;
pub use self::names::DataRef;
use crate::{Assets, Observer};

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

/// The datasets, and the places to look for them.
pub struct Store {
    manifest: Manifest,
    sample: &'static [(&'static str, &'static str)],
    cache: PathBuf,
    mirror: Option<String>,
    offline: bool,
    /// What has been checked so far.
    found: Mutex<BTreeMap<DataRef, (Artifact, DataFile)>>,
    /// The user's own files, as they were when their digests were taken.
    watched: Mutex<Vec<(Artifact, Fingerprint)>>,
    patience: Patience,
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
        let own_folder = || {
            let base = etcetera::choose_base_strategy()
                .map_err(|error| Error::Settings(format!("{error}; name a folder with --cache")))?;
            Ok(etcetera::BaseStrategy::cache_dir(&base).join("phrasemark"))
        };
        if let Some(mirror) = mirror
            .as_ref()
            .filter(|mirror| !is_url(mirror) && !Path::new(mirror).is_dir())
        {
            return Err(Error::in_file(
                mirror,
                "the mirror is neither a folder nor a URL; check --mirror and PHRASEMARK_MIRROR",
            ));
        }
        let mirror = mirror.or_else(|| {
            Some("../shared/datasets".to_owned()).filter(|beside| Path::new(beside).is_dir())
        });
        let (manifest, cache) = (
            Manifest::parse(assets.manifest)?,
            cache.map_or_else(own_folder, Ok)?,
        );
        Ok(Self {
            manifest,
            sample: assets.sample,
            cache,
            mirror,
            offline,
            found: Mutex::default(),
            watched: Mutex::default(),
            patience: Patience::default(),
        })
    }

    /// The manifest.
    #[doc(hidden)]
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The folders that `data:NAME` is read from: the cache's datasets, and a mirror on the disk.
    pub fn data_folders(&self) -> Vec<PathBuf> {
        let mirror = self
            .mirror
            .iter()
            .filter(|mirror| !is_url(mirror))
            .map(PathBuf::from);
        mirror.chain([self.cached("")]).collect()
    }

    /// The cache's folder.
    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// Where a dataset is, going by names alone.
    #[doc(hidden)]
    pub fn place(&self, dataset: &Dataset) -> Place {
        let place = |entry: &Entry| match &self.mirror {
            _ if self.cached(&entry.path).exists() => Place::Cache,
            Some(mirror) if Path::new(mirror).join(&entry.path).exists() => Place::Mirror,
            _ => Place::Download,
        };
        dataset
            .files
            .iter()
            .map(place)
            .max()
            .unwrap_or(Place::Cache)
    }

    /// Makes sure that the cache holds a dataset, and returns its files.
    #[doc(hidden)]
    pub fn fetch(&self, dataset: &Dataset, observer: &dyn Observer) -> Result<Vec<PathBuf>> {
        dataset
            .files
            .iter()
            .map(|entry| self.obtain(dataset, entry, observer))
            .collect()
    }

    /// Each of a dataset's files in the cache, with whether its digest is right if it is there.
    #[doc(hidden)]
    pub fn verify(&self, dataset: &Dataset) -> Vec<(PathBuf, Option<bool>)> {
        let files = dataset
            .files
            .iter()
            .map(|entry| (self.cached(&entry.path), entry));
        files
            .map(|(path, entry)| (path.clone(), path.exists().then(|| is_whole(entry, &path))))
            .collect()
    }

    /// The path of some data, which is fetched first if need be.
    pub fn path(&self, data: &DataRef, observer: &dyn Observer) -> Result<PathBuf> {
        Ok(self.resolve(data, observer)?.path)
    }

    /// Finds and checks data, once.
    pub(crate) fn resolve(&self, data: &DataRef, observer: &dyn Observer) -> Result<Artifact> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((artifact, _)) = found.get(data) {
            return Ok(artifact.clone());
        }
        let (artifact, dataset) = match data.listed() {
            Some(name) if data.is_sample() => (self.unpack_sample(name)?, None),
            // A dataset of several files stands for their folder.
            Some(name)
                if self
                    .manifest
                    .dataset(name)
                    .is_ok_and(|dataset| dataset.files.len() > 1) =>
            {
                let dataset = self.manifest.dataset(name)?;
                let path = self.fetch(dataset, observer)?[0].with_file_name("");
                (
                    Artifact {
                        path,
                        digest: digest::of_lines(
                            dataset.files.iter().map(|entry| entry.sha256.as_str()),
                        ),
                    },
                    Some(dataset),
                )
            }
            Some(name) => {
                let (dataset, entry) = self.manifest.entry(name)?;
                (
                    Artifact {
                        path: self.obtain(dataset, entry, observer)?,
                        digest: entry.sha256.clone(),
                    },
                    Some(dataset),
                )
            }
            None if data.0 == Path::new("-")
                || data
                    .0
                    .metadata()
                    .is_ok_and(|found| !found.is_file() && !found.is_dir()) =>
            {
                return Err(Error::in_file(
                    &data.0,
                    "is read more than once here, so it cannot be a pipe; save it as a file first",
                ));
            }
            None => {
                let fingerprint = Fingerprint::of(&data.0);
                let artifact = Artifact {
                    path: data.0.clone(),
                    digest: digest::of_input(&data.0)?,
                };
                self.watched
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((artifact.clone(), fingerprint));
                (artifact, None)
            }
        };
        let (licence, credit) = dataset
            .map(|dataset| (dataset.licence.clone(), dataset.credit.clone()))
            .unzip();
        found.insert(
            data.clone(),
            (
                artifact.clone(),
                DataFile {
                    name: data.name(),
                    sha256: artifact.digest.clone(),
                    licence,
                    credit,
                },
            ),
        );
        Ok(artifact)
    }

    /// An error if any of the user's files whose digest passes `is_used` has changed since that was taken.
    pub(crate) fn check_unchanged(&self, is_used: impl Fn(&str) -> bool) -> Result<()> {
        for (input, fingerprint) in self
            .watched
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
        {
            if is_used(&input.digest) && Fingerprint::of(&input.path) != *fingerprint {
                let problem = "changed while this run was using it, so nothing was stored from it; run the command again";
                return Err(Error::in_file(&input.path, problem));
            }
        }
        Ok(())
    }

    /// Lets go of every digest, so that a new run sees its files as they are now.
    pub(crate) fn forget_changed(&self) {
        if self.check_unchanged(|_| true).is_err() {
            self.found
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .clear();
            self.watched
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .clear();
        }
    }

    /// The dataset that some data belongs to, if it is listed.
    pub(crate) fn dataset_of(&self, data: &DataRef) -> Option<&Dataset> {
        self.manifest
            .dataset(data.listed()?.split('/').next()?)
            .ok()
    }

    /// Says how much will be downloaded for these datasets, if anything will.
    #[doc(hidden)]
    pub fn announce_downloads<'a>(&self, datasets: impl Iterator<Item = &'a Dataset>) {
        let from_mirror = self.mirror.as_deref().is_some_and(is_url);
        let missing = datasets.filter(|dataset| self.place(dataset) == Place::Download);
        let sizes: BTreeMap<&str, u64> = missing
            .map(|set| {
                (
                    set.name.as_str(),
                    if from_mirror {
                        set.bytes()
                    } else {
                        set.download_bytes()
                    },
                )
            })
            .collect();
        if !sizes.is_empty() && (from_mirror || !self.offline) {
            let names: Vec<&str> = sizes.keys().copied().collect();
            log::info!(
                "about {} will be downloaded, once: {}",
                megabytes(sizes.values().sum()),
                names.join(", ")
            );
        }
    }

    /// The folder of unfinished downloads.
    pub(crate) fn downloads(&self) -> PathBuf {
        self.cache.join("downloads")
    }

    /// The size on disk of some data, if it can be told without fetching it.
    pub(crate) fn size(&self, data: &DataRef) -> Option<u64> {
        fn on_disk(path: &Path) -> Option<u64> {
            if path.is_dir() {
                phrasemark_io::list_folder(path)
                    .ok()?
                    .iter()
                    .map(|entry| on_disk(entry))
                    .sum()
            } else {
                Some(path.metadata().ok()?.len())
            }
        }
        data.listed().map_or_else(
            || on_disk(&data.0),
            |name| Some(self.manifest.entry(name).ok()?.1.bytes),
        )
    }

    /// What is known of data that has been resolved.
    pub(crate) fn describe(&self, data: &DataRef) -> Option<DataFile> {
        self.found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(data)
            .map(|(_, file)| file.clone())
    }

    /// The datasets' and the sample's files that are in the cache.
    pub(crate) fn cached_files(&self) -> Vec<PathBuf> {
        let listed = self
            .manifest
            .datasets()
            .iter()
            .flat_map(|dataset| &dataset.files)
            .map(|entry| self.cached(&entry.path));
        let sample = self
            .sample
            .iter()
            .map(|(name, _)| self.cached(&format!("sample/{name}")));
        listed.chain(sample).filter(|file| file.is_file()).collect()
    }

    fn cached(&self, path: &str) -> PathBuf {
        self.cache.join("data").join(path)
    }

    fn unpack_sample(&self, name: &str) -> Result<Artifact> {
        let Some((_, text)) = self
            .sample
            .iter()
            .find(|(file, _)| name.strip_prefix("sample/") == Some(file))
        else {
            let names: Vec<&str> = self.sample.iter().map(|(file, _)| *file).collect();
            return Err(Error::Settings(format!(
                "there is no data:{name}; the sample holds {}",
                names.join(", ")
            )));
        };
        let path = self.cached(name);
        if !std::fs::read(&path).is_ok_and(|held| held == text.as_bytes()) {
            write_atomically(&path, text)?;
        }
        Ok(Artifact {
            digest: digest::of_path(&path)?,
            path,
        })
    }

    fn obtain(&self, dataset: &Dataset, entry: &Entry, observer: &dyn Observer) -> Result<PathBuf> {
        let target = self.cached(&entry.path);
        if target.exists() {
            let _watcher = observer.begin(&format!("check {}", entry.path));
            if is_whole(entry, &target) {
                return Ok(target);
            }
            log::warn!(
                "{}: the cached copy is damaged, so it is fetched again",
                target.display()
            );
        }
        target.parent().into_iter().for_each(sweep_abandoned);
        let mirrored = self
            .mirror
            .iter()
            .map(|mirror| format!("{}/{}", mirror.trim_end_matches('/'), entry.path));
        let mirrored = mirrored
            .filter(|place| is_url(place) || Path::new(place).exists())
            .map(Origin::Mirror);
        let mut reasons = Vec::new();
        for origin in mirrored.chain((!self.offline).then_some(Origin::Public)) {
            let watcher = observer.begin(&format!("fetch {}", entry.path));
            let downloads = self.downloads();
            let fetch = Fetch {
                entry,
                target: &target,
                downloads: &downloads,
                patience: self.patience,
                progress: &*watcher,
            };
            match fetch.from(&origin) {
                Ok(()) => {
                    reasons.iter().for_each(|reason| log::warn!("{reason}"));
                    return Ok(target);
                }
                // A cache that cannot be written is no reason to try another source.
                Err(error) if matches!(&error, Error::Io { path, .. } if path.starts_with(&self.cache)) =>
                {
                    return Err(error);
                }
                // Nor is being told to stop.
                Err(error) => watcher(0, 0).map(|()| reasons.push(error.to_string()))?,
            }
        }
        reasons.extend(self.offline.then(|| "downloads are off".to_owned()));
        let (name, path, reasons) = (&dataset.name, &entry.path, reasons.join("\n  "));
        Err(Error::Unavailable(format!(
            "the dataset {name} is not in the cache, and could not be fetched:\n  {reasons}\n\
             Run `phrasemark data fetch` with a network, or pass --mirror with a folder that holds {path}"
        )))
    }
}

fn is_whole(entry: &Entry, path: &Path) -> bool {
    let digest = if entry.is_set() {
        set::digest_as_stored(path)
    } else {
        digest::of_path(path)
    };
    digest.is_ok_and(|digest| digest == entry.sha256)
}

#[cfg(test)]
mod tests;
