//! What the rest of the crate needs to know about a format.

use std::io::{self, Write};

use phrasemark_io::{Input, Result};

use super::collector::RowCollector;
use crate::table::Vectors;

/// Whether the first bytes of a file show it to have a format.
type SignatureTest = fn(&[u8]) -> bool;

/// The description of one format.
pub(crate) struct Spec {
    /// Its name in flags and messages.
    pub name: &'static str,
    /// The extension, in lower case, that chooses it for an output.
    pub extension: Option<&'static str>,
    /// Recognises the format, if it has a signature.
    pub has_signature: Option<SignatureTest>,
    pub words: WordStorage,
    /// Whether it stores the vectors of character n-grams.
    pub keeps_subwords: bool,
    /// Gives each row to the collector, and finishes it.
    pub read: fn(Input, RowCollector) -> Result<Vectors>,
    /// Writes the main file. A separate list of words is written by the caller.
    pub write: fn(&Vectors, &mut dyn Write) -> io::Result<()>,
}

/// Where a format keeps its words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WordStorage {
    /// In the same file as the numbers, where white space ends a word.
    Inline,
    /// One a line, in a file beside the matrix.
    SeparateList,
}

impl WordStorage {
    /// Whether a word would read back as it was written.
    pub fn can_store(self, word: &str) -> bool {
        let ends_word = |c: char| {
            matches!(c, '\n' | '\r' | '\0') || (self == Self::Inline && c.is_ascii_whitespace())
        };
        !word.is_empty() && !word.starts_with('\u{feff}') && !word.contains(ends_word)
    }
}
