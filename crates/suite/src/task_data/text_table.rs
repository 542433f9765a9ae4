//! A table of texts, with the columns that are read from it.

use phrasemark_io::Result;
use phrasemark_table::Selection;

use crate::data::{Artifact, DataRef};
use crate::runner::Runner;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct TextTable {
    pub file: Artifact,
    pub selection: Selection,
}

impl TextTable {
    /// A profile's `columns` describe the user's own files, so they are ignored for a listed dataset.
    pub fn selection_for(data: &DataRef, columns: &Selection) -> Selection {
        if data.is_listed() {
            Selection::default()
        } else {
            columns.clone()
        }
    }

    pub fn resolve(data: &DataRef, columns: &Selection, runner: &Runner) -> Result<Self> {
        Ok(Self {
            file: runner.resolve(data)?,
            selection: Self::selection_for(data, columns),
        })
    }
}
