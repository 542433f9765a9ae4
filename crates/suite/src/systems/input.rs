//! Vectors as a user gives them: in a file or in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use phrasemark_corpus::Lexicon;
use phrasemark_io::internal::list_folder;
use phrasemark_io::{Error, Result};
use phrasemark_vectors::internal::{folder_files, is_model_folder};
use phrasemark_vectors::{Format, Vectors};

use crate::data::file_name;

/// What vectors in memory are called if they are given no name.
const MEMORY_NAME: &str = "vectors";
/// The extensions of the files that lie beside vectors, and are not vectors themselves.
const SIDE_FILE_EXTENSIONS: [&str; 3] = ["phrases", "words", "checkpoint"];

/// Word vectors in memory, with the lexicon that those of the lexicon model need. It is cheap to clone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VectorModel {
    /// The vectors.
    pub vectors: Arc<Vectors>,
    /// The phrases that are single tokens in them.
    pub lexicon: Option<Arc<Lexicon>>,
}

impl VectorModel {
    /// Vectors with no lexicon.
    pub fn new(vectors: impl Into<Arc<Vectors>>) -> Self {
        Self {
            vectors: vectors.into(),
            lexicon: None,
        }
    }
}

/// The vectors of a request. A path or a [`VectorModel`] converts into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum VectorsInput {
    /// A file in any format that is read, or a model's folder.
    File(PathBuf),
    /// Vectors in memory. They are never written to a file.
    Memory(VectorModel),
}

impl From<PathBuf> for VectorsInput {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl From<&str> for VectorsInput {
    fn from(path: &str) -> Self {
        Self::File(path.into())
    }
}

impl From<VectorModel> for VectorsInput {
    fn from(model: VectorModel) -> Self {
        Self::Memory(model)
    }
}

impl VectorsInput {
    /// The files that may be read for it: its own, its list of words, its lexicon and a folder's parts.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::File(path) => {
                let mut files = vec![
                    path.clone(),
                    Format::words_beside(path),
                    Lexicon::path_beside(path),
                ];
                // The gate takes a matrix inside an input folder for an earlier output of ours, and
                // would let it be replaced unless it is named.
                files.extend(folder_files(path));
                files
            }
            Self::Memory(_) => Vec::new(),
        }
    }

    pub(crate) fn load(&self) -> Result<Arc<Vectors>> {
        match self {
            Self::File(path) => Ok(Arc::new(Vectors::read(path)?)),
            Self::Memory(model) => Ok(model.vectors.clone()),
        }
    }
}

/// A method to test, as one table of vectors or as a table for each of several seeds.
#[derive(Clone, Debug)]
pub struct System {
    name: Option<String>,
    pub(crate) seeds: Vec<VectorsInput>,
}

impl System {
    /// A system with a file for each seed. With no name, it takes its first file's.
    pub fn new(name: Option<String>, files: Vec<PathBuf>) -> Self {
        Self::of_seeds(name, files.into_iter().map(VectorsInput::File).collect())
    }

    /// A system whose seeds are files or vectors in memory.
    pub fn of_seeds(name: Option<String>, seeds: Vec<VectorsInput>) -> Self {
        Self { name, seeds }
    }

    /// A system with each file of vectors in a folder as a seed. With no name, it takes the folder's.
    ///
    /// The folder of a model2vec, spaCy or Hugging Face model is one table, and so one seed.
    pub fn from_folder(name: Option<String>, folder: &Path) -> Result<Self> {
        if is_model_folder(folder) {
            return Ok(Self::new(name, vec![folder.into()]));
        }
        let mut files = list_folder(folder)?;
        files.retain(|file| {
            let extension = file.extension().unwrap_or_default();
            SIDE_FILE_EXTENSIONS.iter().all(|side| extension != *side)
        });
        if files.is_empty() {
            let problem = "is a folder with no files of vectors; put one in it for each seed";
            return Err(Error::in_file(folder, problem));
        }
        Ok(Self::new(name.or(Some(file_name(folder))), files))
    }

    /// Every file that may be read for it.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.seeds.iter().flat_map(VectorsInput::files).collect()
    }

    /// Its own name, or else the last `parts` components of its first file's path.
    pub(crate) fn name(&self, parts: usize) -> String {
        if let Some(name) = &self.name {
            return name.clone();
        }
        let Some(VectorsInput::File(path)) = self.seeds.first() else {
            return MEMORY_NAME.into();
        };
        let components: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        components[components.len().saturating_sub(parts)..].join("/")
    }
}
