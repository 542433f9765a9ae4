//! Labels and taggers, as requests take them.

use std::path::{Path, PathBuf};

use phrasemark_io::internal::is_standard_stream;
use phrasemark_io::{Error, Result, is_own_output};
use phrasemark_labels::internal::brat_partner;
use phrasemark_labels::{Columns, Dataset};
use phrasemark_ner::Tagger;

use crate::workflows::environment::Environment;

/// What starts the name of a built-in model.
const BUILT_IN: &str = "model:";
const ENGLISH: &str = "model:english";
/// A file with one of these was meant as a model, whatever it holds.
const MODEL_EXTENSIONS: [&str; 5] = ["tagger", "model", "bin", "pm", "phrasemark"];

/// A file with one of these was meant as input, even if it is empty or missing.
const TEXT_EXTENSIONS: [&str; 6] = ["txt", "json", "jsonl", "conll", "csv", "tsv"];

/// Sentences with their entities.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum LabelsInput {
    /// A file in any layout, a folder of brat's files, a dataset, or `-` for standard input.
    File(PathBuf),
    /// A set that has been read.
    Memory(Dataset),
}

impl From<PathBuf> for LabelsInput {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl From<&str> for LabelsInput {
    fn from(path: &str) -> Self {
        Self::File(path.into())
    }
}

impl From<Dataset> for LabelsInput {
    fn from(set: Dataset) -> Self {
        Self::Memory(set)
    }
}

impl LabelsInput {
    /// The files that may be read for it.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::File(path) => [path.clone()]
                .into_iter()
                .chain(brat_partner(path))
                .collect(),
            Self::Memory(_) => Vec::new(),
        }
    }

    pub(super) fn load(&self, columns: &Columns, environment: &Environment) -> Result<Dataset> {
        match self {
            Self::File(name) => Dataset::open(&environment.path(name)?, columns),
            Self::Memory(set) => Ok(set.clone()),
        }
    }
}

/// A trained tagger.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum TaggerInput {
    /// The built-in one, whose name is `model:english`.
    #[default]
    English,
    /// A file, or `-` for standard input.
    File(PathBuf),
    /// One that has been loaded or trained.
    Memory(Box<Tagger>),
}

impl From<PathBuf> for TaggerInput {
    fn from(name: PathBuf) -> Self {
        match name.as_os_str() == ENGLISH {
            true => Self::English,
            false => Self::File(name),
        }
    }
}

impl From<&str> for TaggerInput {
    fn from(name: &str) -> Self {
        PathBuf::from(name).into()
    }
}

impl From<Tagger> for TaggerInput {
    fn from(tagger: Tagger) -> Self {
        Self::Memory(Box::new(tagger))
    }
}

impl std::fmt::Debug for TaggerInput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::English => f.write_str(ENGLISH),
            Self::File(path) => path.fmt(f),
            Self::Memory(tagger) => write!(f, "a tagger of {:?}", tagger.kinds()),
        }
    }
}

impl TaggerInput {
    /// Whether a name that may be either stands for something to tag, and not for a tagger.
    pub fn is_text(name: &Path) -> bool {
        if is_standard_stream(name) || name.to_string_lossy().starts_with("data:") {
            return true;
        }
        let extension = name.extension().unwrap_or_default();
        let is_among = |known: &[&str]| {
            known
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        };
        let has_content = name
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0);
        let may_be_text = has_content || is_among(&TEXT_EXTENSIONS);
        may_be_text && !is_among(&MODEL_EXTENSIONS) && !is_own_output(name)
    }

    /// The file that is read for it.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::English | Self::Memory(_) => None,
        }
    }

    /// Reads it, for the environment's instruction set.
    pub fn load(&self, environment: &Environment) -> Result<Tagger> {
        match self {
            Self::English => Tagger::english(environment.simd()),
            Self::File(path) if path.to_string_lossy().starts_with(BUILT_IN) && !path.exists() => {
                Err(Error::in_file(
                    path,
                    format!("is no built-in model; the only one is {ENGLISH}"),
                ))
            }
            Self::File(path) => Tagger::read(path, environment.simd()),
            Self::Memory(tagger) => Ok(Tagger::clone(tagger)),
        }
    }
}
