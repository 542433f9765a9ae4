//! The evaluation documents, as text to keep out of the corpus.

use phrasemark_classify::{Coreference, Pairs};
use phrasemark_corpus::{Overlap, tokenise};
use phrasemark_io::Result;
use phrasemark_ner::{Columns, Dataset};

use super::Selected;
use crate::data::Artifact;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) enum HeldOut {
    Entities(Artifact, Columns),
    Coreference(Artifact),
    Pairs(Selected),
}

impl HeldOut {
    pub fn add_to(&self, overlap: &mut Overlap) -> Result<()> {
        match self {
            Self::Entities(file, columns) => {
                overlap.add(Dataset::open(&file.path, columns)?.tokens())
            }
            Self::Coreference(file) => {
                Coreference::read(&file.path)?
                    .documents
                    .iter()
                    .for_each(|document| overlap.add(document.tokens.iter().map(String::as_str)));
            }
            Self::Pairs(Selected { file, selection }) => {
                let sentences = Pairs::read_selected(file.lines()?, selection)?
                    .pairs
                    .into_iter()
                    .flat_map(|pair| pair.sentences);
                sentences.for_each(|sentence| {
                    overlap.add(tokenise(&sentence).iter().map(String::as_str))
                });
            }
        }
        Ok(())
    }
}
