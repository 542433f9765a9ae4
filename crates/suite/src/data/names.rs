//! Data as a profile names it, and as a step takes it.

use std::path::{Path, PathBuf};

use phrasemark_io::{Lines, Result};
use serde::{Deserialize, Serialize};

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
        self.listed().map_or_else(
            || {
                self.0
                    .file_name()
                    .unwrap_or(self.0.as_os_str())
                    .to_string_lossy()
                    .into()
            },
            String::from,
        )
    }

    /// Whether this names a file, a folder, or a member of an archive, that is there.
    pub(crate) fn is_present(&self) -> bool {
        self.0.exists() || self.0.ancestors().any(Path::is_file)
    }

    pub(crate) fn is_sample(&self) -> bool {
        self.listed()
            .is_some_and(|name| name.starts_with("sample/"))
    }
}

impl Serialize for DataRef {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!(
            "{}{}",
            if self.is_listed() { "data:" } else { "" },
            self.name()
        ))
    }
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
