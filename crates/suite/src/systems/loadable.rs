//! A step's input that is in a file or already in memory.

use std::path::Path;
use std::sync::Arc;

use phrasemark_corpus::Lexicon;
use phrasemark_corpus::internal::lexicon_text;
use phrasemark_io::Result;
use phrasemark_vectors::Vectors;
use serde::Serialize;

use crate::data::{Artifact, digest};

/// Vectors or a lexicon. Only the digest of the content goes into a step's key.
#[derive(Debug, Serialize)]
#[serde(bound = "")]
pub(crate) struct Loadable<T> {
    /// For a value in memory, the path is only the name that messages use.
    pub artifact: Artifact,
    #[serde(skip)]
    in_memory: Option<Arc<T>>,
}

// Deriving it would ask that `T` be `Clone`.
impl<T> Clone for Loadable<T> {
    fn clone(&self) -> Self {
        Self {
            artifact: self.artifact.clone(),
            in_memory: self.in_memory.clone(),
        }
    }
}

impl<T> Loadable<T> {
    pub fn file(artifact: Artifact) -> Self {
        Self {
            artifact,
            in_memory: None,
        }
    }

    /// `content` is any text that differs whenever the value does.
    fn memory(name: &str, value: &Arc<T>, content: &str) -> Self {
        Self {
            artifact: Artifact {
                path: name.into(),
                digest: digest::of_lines([content]),
            },
            in_memory: Some(value.clone()),
        }
    }

    pub fn path(&self) -> &Path {
        &self.artifact.path
    }

    pub fn in_memory(&self) -> Option<&Arc<T>> {
        self.in_memory.as_ref()
    }
}

impl Loadable<Vectors> {
    pub fn of_vectors(name: &str, vectors: &Arc<Vectors>) -> Self {
        Self::memory(
            name,
            vectors,
            &phrasemark_vectors::internal::digest(vectors),
        )
    }

    pub fn load(&self) -> Result<Arc<Vectors>> {
        match &self.in_memory {
            Some(vectors) => Ok(vectors.clone()),
            None => Ok(Arc::new(Vectors::read(self.path())?)),
        }
    }
}

impl Loadable<Lexicon> {
    pub fn of_lexicon(name: &str, lexicon: &Arc<Lexicon>) -> Self {
        Self::memory(name, lexicon, &lexicon_text(lexicon))
    }

    pub fn load(&self) -> Result<Arc<Lexicon>> {
        match &self.in_memory {
            Some(lexicon) => Ok(lexicon.clone()),
            None => Ok(Arc::new(Lexicon::read(self.artifact.lines()?)?)),
        }
    }
}
