//! The file formats of vectors.
//!
//! To add one, write a module that defines a [`Spec`], and list it in this file: in [`Format`], in
//! `Format::ALL` and in `Format::spec`. Detection, names, extensions and the round-trip test
//! follow.

mod binary;
mod block_buffer;
mod collector;
mod fasttext;
mod matrix;
mod npy;
mod row_writer;
mod safetensors;
mod spec;
mod text;
mod text_line;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use phrasemark_io::internal::unpacked_name;

pub(crate) use self::collector::{OnFault, RowCollector};
pub(crate) use self::fasttext::is_early_fasttext;
pub(crate) use self::spec::{Spec, WordStorage};

/// A file format for vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// word2vec text, which is also fastText's `.vec`.
    Text,
    /// word2vec binary.
    Binary,
    /// word2vec text with no header.
    Glove,
    /// A fastText model, with the subwords that give unknown words a vector.
    FastText,
    /// A NumPy matrix, with its words in a list beside it.
    Npy,
    /// A safetensors file of one matrix, with its words in a list beside it.
    Safetensors,
}

impl Format {
    pub(crate) const ALL: &[Self] = &[
        Self::Text,
        Self::Binary,
        Self::Glove,
        Self::FastText,
        Self::Npy,
        Self::Safetensors,
    ];

    pub(crate) fn spec(self) -> &'static Spec {
        match self {
            Self::Text => &text::WORD2VEC,
            Self::Binary => &binary::SPEC,
            Self::Glove => &text::GLOVE,
            Self::FastText => &fasttext::SPEC,
            Self::Npy => &npy::SPEC,
            Self::Safetensors => &safetensors::SPEC,
        }
    }

    /// The format to write, going by a name's ending: `.bin`, `.npy`, `.safetensors`, or else text.
    /// A `.bin` is word2vec's, or fastText's if there are subwords to keep.
    pub fn for_path(path: &Path, has_subwords: bool) -> Self {
        let name = unpacked_name(path);
        let extension = name
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let has_extension = |spec: &Spec| spec.extension == Some(&extension);
        Self::find(|spec| has_extension(spec) && spec.keeps_subwords == has_subwords)
            .or_else(|| Self::find(has_extension))
            .unwrap_or(Self::Text)
    }

    /// The file that lists the words of an npy or safetensors matrix: its path with `.words` added.
    pub fn words_beside(matrix: &Path) -> PathBuf {
        matrix::word_list_path(matrix)
    }

    /// The format whose signature starts a file, if any.
    pub(crate) fn from_signature(head: &[u8]) -> Option<Self> {
        Self::find(|spec| {
            spec.has_signature
                .is_some_and(|has_signature| has_signature(head))
        })
    }

    /// Chooses among the three formats that have no signature.
    pub(crate) fn from_first_lines(head: &[u8]) -> Self {
        let mut lines = head
            .split(|byte| matches!(byte, b'\n' | b'\r'))
            .filter(|line| !line.trim_ascii().is_empty());
        let first_line = lines.next().unwrap_or_default();
        let first_row = lines.next().unwrap_or_default();
        match text::detect_header(first_line) {
            None => Self::Glove,
            Some(header) if binary::looks_binary(head, first_row, header.dim) => Self::Binary,
            Some(_) => Self::Text,
        }
    }

    fn find(matches: impl Fn(&Spec) -> bool) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|format| matches(format.spec()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.spec().name)
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::find(|spec| spec.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|format| format.spec().name).collect();
            format!("the formats are {}", names.join(", "))
        })
    }
}
