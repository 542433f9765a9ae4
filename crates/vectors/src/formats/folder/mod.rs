//! Other tools' folders that hold a table of vectors. They are read, and never written.

mod matrix_file;
mod part;
mod spacy;
mod transformer;

use std::path::{Path, PathBuf};

use phrasemark_io::internal::list_folder;
use phrasemark_io::{Error, Result};

use super::{Format, OnFault};
use crate::table::Vectors;

/// The folder that holds a model's table, which may lie inside the one that the user named.
enum ModelFolder {
    Spacy(PathBuf),
    /// model2vec's folders are laid out as a transformer's.
    Transformer(PathBuf),
}

impl ModelFolder {
    fn find(folder: &Path) -> Option<Self> {
        if let Some(vocab) = spacy::find(folder) {
            return Some(Self::Spacy(vocab));
        }
        transformer::find(folder).map(Self::Transformer)
    }
}

/// Whether a path is the folder of a known kind of model, even one with a part missing.
pub fn is_model_folder(path: &Path) -> bool {
    ModelFolder::find(path).is_some()
}

/// The files that may be read for a model's folder. Any other path has none.
pub fn folder_files(path: &Path) -> Vec<PathBuf> {
    match ModelFolder::find(path) {
        Some(ModelFolder::Spacy(vocab)) => spacy::files(&vocab),
        Some(ModelFolder::Transformer(model)) => transformer::files(&model),
        None => Vec::new(),
    }
}

pub(crate) fn read(folder: &Path, on_fault: OnFault) -> Result<(Vectors, Format)> {
    match ModelFolder::find(folder) {
        Some(ModelFolder::Spacy(vocab)) => Ok((spacy::read(&vocab, on_fault)?, Format::Spacy)),
        Some(ModelFolder::Transformer(model)) => transformer::read(&model, on_fault),
        None => {
            // A folder that cannot be listed is reported as that.
            list_folder(folder)?;
            let problem = "is a folder, but not that of a model2vec or Hugging Face model \
                (model.safetensors and tokenizer.json) or of a spaCy pipeline (vocab/key2row); \
                give a file of vectors, or one of those";
            Err(Error::in_file(folder, problem))
        }
    }
}

#[cfg(test)]
mod tests;
