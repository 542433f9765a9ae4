//! The evaluation documents, as text to keep out of the corpus.

use phrasemark_corpus::Overlap;
use phrasemark_io::Result;
use phrasemark_ner::Dataset;

use crate::data::Artifact;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) enum HeldOut {
    Entities(Artifact),
}

impl HeldOut {
    pub const CODE: [&str; 2] = [phrasemark_ner::SOURCE_DIGEST, include_str!("held_out.rs")];

    pub fn add_to(&self, overlap: &mut Overlap) -> Result<()> {
        match self {
            Self::Entities(file) => overlap.add(Dataset::read(file.lines()?)?.tokens()),
        }
        Ok(())
    }
}
