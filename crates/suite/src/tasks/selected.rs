//! A table of texts, with the columns that are read from it.

use phrasemark_io::Result;
use phrasemark_table::Selection;

use crate::data::Artifact;
use crate::{DataRef, Suite};

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Selected {
    pub file: Artifact,
    pub selection: Selection,
}

impl Suite<'_> {
    /// A profile's `columns` describe the user's own files, and never the listed datasets.
    pub(crate) fn select(&self, data: &DataRef, selection: &Selection) -> Result<Selected> {
        let selection = if data.is_listed() {
            Selection::default()
        } else {
            selection.clone()
        };
        Ok(Selected {
            file: self.resolve(data)?,
            selection,
        })
    }
}
