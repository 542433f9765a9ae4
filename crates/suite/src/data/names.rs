//! Data as a profile names it, and as a step takes it.

use std::path::{Path, PathBuf};

use phrasemark_io::{Lines, Result};
use serde::{Deserialize, Serialize};

/// What the names of the built-in sample's files start with, after `data:`.
pub(super) const SAMPLE_PREFIX: &str = "sample/";

/// Names data: `data:wikigold` or `data:conll2003/eng.train` from the manifest, or else a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
pub struct DataRef(pub PathBuf);

impl DataRef {
    /// Whether this names an entry of the manifest, and not a path.
    pub fn is_listed(&self) -> bool {
        self.listed().is_some()
    }

    pub(super) fn listed(&self) -> Option<&str> {
        self.0.to_str()?.strip_prefix("data:")
    }

    /// A name that gives away no folder of the user's.
    pub(crate) fn name(&self) -> String {
        match self.listed() {
            Some(name) => name.into(),
            None => file_name(&self.0),
        }
    }

    /// Whether this names a file, a folder, or a member of an archive, that is there.
    pub(crate) fn is_present(&self) -> bool {
        self.0.exists() || self.0.ancestors().any(Path::is_file)
    }

    pub(crate) fn is_sample(&self) -> bool {
        self.listed()
            .is_some_and(|name| name.starts_with(SAMPLE_PREFIX))
    }
}

impl Serialize for DataRef {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let prefix = if self.is_listed() { "data:" } else { "" };
        serializer.serialize_str(&format!("{prefix}{}", self.name()))
    }
}

/// A file's name without its folder.
pub(crate) fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into()
}

/// A step's input. Only its digest goes into the step's key, so moving it changes nothing.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Artifact {
    #[serde(skip)]
    pub path: PathBuf,
    pub digest: String,
}

impl Artifact {
    pub fn lines(&self) -> Result<Lines<'static>> {
        Lines::open(&self.path)
    }
}
