//! Why a model could not be loaded.

use std::fmt;

/// Why some bytes could not be loaded as a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are not a model, or are a model of another kind.
    WrongKind {
        /// The kind of model that was asked for, such as `tagger`.
        expected: &'static str,
    },
    /// The model was written by a later release, in a format that this one does not read.
    NewerFormat {
        /// The model's format.
        found: u32,
        /// The newest format that this release reads.
        supported: u32,
    },
    /// The model is truncated, fails its checksum, or has parts that do not fit together.
    Damaged,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongKind { expected } => write!(
                f,
                "these bytes are not a phrasemark {expected}; \
                 pass the whole model file, uncompressed"
            ),
            Self::NewerFormat { found, supported } => write!(
                f,
                "the model has format {found}, and this release reads {supported}; \
                 upgrade phrasemark"
            ),
            Self::Damaged => {
                f.write_str("the model is truncated or damaged; copy or download it again")
            }
        }
    }
}

impl std::error::Error for Error {}
