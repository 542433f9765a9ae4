//! The list of public datasets.

use phrasemark_io::internal::{excerpt, suggestion};
use phrasemark_io::{Error, Result};
use serde::Deserialize;

/// Every dataset that can be fetched by name.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    #[serde(default, rename = "dataset")]
    datasets: Vec<Dataset>,
}

/// One dataset.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Dataset {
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
    pub files: Vec<Entry>,
}

/// A file, or a set of files kept as one archive. The manifest's own header explains the fields.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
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
    /// Its name within its dataset, as in `data:DATASET/NAME`.
    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    /// About how much its public URL sends.
    pub fn download_size(&self) -> u64 {
        self.download_bytes.unwrap_or(self.bytes)
    }

    /// Whether it is a set of files.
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
        if let Some(dataset) = self.datasets.iter().find(|dataset| dataset.name == name) {
            return Ok(dataset);
        }
        let names: Vec<&str> = self.datasets.iter().map(|dataset| &*dataset.name).collect();
        Err(Error::Settings(format!(
            "there is no dataset {}; the datasets are {}{}",
            excerpt(name),
            names.join(", "),
            suggestion(name, names.iter().copied())
        )))
    }

    /// Finds `dataset/file`, or the only file of `dataset`.
    pub fn entry(&self, name: &str) -> Result<(&Dataset, &Entry)> {
        let (dataset_name, file_name) = match name.split_once('/') {
            Some((dataset, file)) => (dataset, Some(file)),
            None => (name, None),
        };
        let dataset = self.dataset(dataset_name)?;
        let entry = match (file_name, &dataset.files[..]) {
            (Some(file_name), files) => files.iter().find(|entry| entry.name() == file_name),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        if let Some(entry) = entry {
            return Ok((dataset, entry));
        }
        let choices: Vec<String> = dataset
            .files
            .iter()
            .map(|entry| format!("data:{dataset_name}/{}", entry.name()))
            .collect();
        Err(Error::Settings(format!(
            "{} names no one file; choose from {}",
            excerpt(name),
            choices.join(", ")
        )))
    }
}
