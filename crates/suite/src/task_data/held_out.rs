//! The evaluation documents, as text to keep out of the corpus.

use phrasemark_classify::{Coreference, Pairs};
use phrasemark_corpus::{Overlap, tokenise};
use phrasemark_io::Result;

use super::label_file::LabelFile;
use super::text_table::TextTable;
use crate::data::Artifact;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) enum HeldOut {
    Entities(LabelFile),
    Coreference(Artifact),
    Pairs(TextTable),
}

impl HeldOut {
    pub fn add_to(&self, overlap: &mut Overlap) -> Result<()> {
        match self {
            Self::Entities(labels) => overlap.add(labels.read()?.tokens()),
            Self::Coreference(file) => {
                for document in Coreference::read(&file.path)?.documents {
                    overlap.add(document.tokens.iter().map(String::as_str));
                }
            }
            Self::Pairs(table) => {
                for pair in Pairs::read_selected(table.file.lines()?, &table.selection)?.pairs {
                    for sentence in &pair.sentences {
                        overlap.add(tokenise(sentence).iter().map(String::as_str));
                    }
                }
            }
        }
        Ok(())
    }
}
