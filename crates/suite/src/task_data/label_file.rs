//! A file of entity labels, with how to read it.

use phrasemark_io::Result;
use phrasemark_labels::{Columns, Dataset};

use crate::data::Artifact;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct LabelFile {
    pub file: Artifact,
    pub columns: Columns,
}

impl LabelFile {
    pub fn read(&self) -> Result<Dataset> {
        Dataset::open(&self.file.path, &self.columns)
    }
}
