//! The list of public datasets.

use phrasemark_io::{Error, Result, excerpt, suggestion};
use serde::Deserialize;

/// Every dataset that can be fetched by name.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(default, rename = "dataset")]
    datasets: Vec<Dataset>,
}

/// One dataset.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dataset {
    /// Its name in `data fetch`.
    pub name: String,
    /// What it is.
    pub about: String,
    /// Its terms.
    pub licence: String,
    /// Who made it.
    pub credit: String,
    /// The markup of its documents, if it is a corpus.
    #[serde(default)]
    pub format: phrasemark_corpus::Format,
    #[serde(rename = "file")]
    pub(crate) files: Vec<Entry>,
}

/// A file, or a set of files kept as one archive. The manifest's own header explains the fields.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub path: String,
    pub bytes: u64,
    pub download_bytes: Option<u64>,
    pub sha256: String,
    pub url: String,
    pub within: Option<String>,
    #[serde(default)]
    pub members: Vec<String>,
}

impl Entry {
    /// About how much its public URL sends.
    pub fn download_size(&self) -> u64 {
        self.download_bytes.unwrap_or(self.bytes)
    }

    pub fn is_set(&self) -> bool {
        self.within.is_some() || !self.members.is_empty()
    }
}

impl Dataset {
    /// About how much its public URLs send.
    pub fn download_bytes(&self) -> u64 {
        self.files.iter().map(Entry::download_size).sum()
    }

    /// About how much a mirror's copy takes.
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

impl Manifest {
    /// Reads a manifest's TOML.
    pub fn parse(text: &str) -> Result<Self> {
        toml::from_str(text).map_err(|error| Error::in_file("the manifest", error.to_string()))
    }

    /// Every dataset.
    pub fn datasets(&self) -> &[Dataset] {
        &self.datasets
    }

    /// The dataset of this name.
    pub fn dataset(&self, name: &str) -> Result<&Dataset> {
        self.datasets
            .iter()
            .find(|dataset| dataset.name == name)
            .ok_or_else(|| {
                let names: Vec<&str> = self
                    .datasets
                    .iter()
                    .map(|dataset| dataset.name.as_str())
                    .collect();
                let near = suggestion(name, names.iter().copied());
                Error::Settings(format!(
                    "there is no dataset {}; the datasets are {}{near}",
                    excerpt(name),
                    names.join(", ")
                ))
            })
    }

    /// Finds `dataset/file`, or the only file of `dataset`.
    pub(crate) fn entry(&self, name: &str) -> Result<(&Dataset, &Entry)> {
        let (dataset, file) = name
            .split_once('/')
            .map_or((name, None), |(dataset, file)| (dataset, Some(file)));
        let dataset = self.dataset(dataset)?;
        let names = || {
            dataset
                .files
                .iter()
                .filter_map(|entry| entry.path.rsplit('/').next())
        };
        let at = file.map_or((dataset.files.len() == 1).then_some(0), |file| {
            names().position(|name| name == file)
        });
        at.map(|at| (dataset, &dataset.files[at])).ok_or_else(|| {
            let names: Vec<String> = names()
                .map(|file| format!("data:{}/{file}", dataset.name))
                .collect();
            Error::Settings(format!(
                "{} names no one file; choose from {}",
                excerpt(name),
                names.join(", ")
            ))
        })
    }
}
