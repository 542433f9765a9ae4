//! The file formats of vectors.
//!
//! To add one, write a module that defines a [`Spec`], and list it in this file: in [`Format`], in
//! `Format::ALL` and in `Format::storage`. Detection, names, extensions and the round-trip test
//! follow. Other tools' folders, which are only read, are in [`folder`].

mod binary;
mod block_buffer;
mod collector;
mod fasttext;
pub(crate) mod folder;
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

use phrasemark_io::Error;
use phrasemark_io::internal::unpacked_name;

pub(crate) use self::collector::{OnFault, RowCollector};
pub(crate) use self::fasttext::is_early_fasttext;
pub(crate) use self::spec::{Spec, WordStorage};

/// A format of vectors: a kind of file, or a kind of folder that is only read.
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
    /// The folder of a model2vec model.
    Model2Vec,
    /// The folder of a spaCy pipeline, of its package or of its vocabulary.
    Spacy,
    /// The folder of a Hugging Face or sentence-transformers model, for its table of tokens.
    HuggingFace,
}

enum Storage {
    File(&'static Spec),
    Folder { name: &'static str },
}

impl Format {
    /// The formats of files.
    pub(crate) const ALL: &[Self] = &[
        Self::Text,
        Self::Binary,
        Self::Glove,
        Self::FastText,
        Self::Npy,
        Self::Safetensors,
    ];

    fn storage(self) -> Storage {
        match self {
            Self::Text => Storage::File(&text::WORD2VEC),
            Self::Binary => Storage::File(&binary::SPEC),
            Self::Glove => Storage::File(&text::GLOVE),
            Self::FastText => Storage::File(&fasttext::SPEC),
            Self::Npy => Storage::File(&npy::SPEC),
            Self::Safetensors => Storage::File(&safetensors::SPEC),
            Self::Model2Vec => Storage::Folder { name: "model2vec" },
            Self::Spacy => Storage::Folder { name: "spacy" },
            Self::HuggingFace => Storage::Folder {
                name: "huggingface",
            },
        }
    }

    /// How to read and write a file of this format. It is an error for a kind of folder.
    pub(crate) fn spec(self) -> Result<&'static Spec, Error> {
        match self.storage() {
            Storage::File(spec) => Ok(spec),
            Storage::Folder { name } => Err(Error::Settings(format!(
                "{name} is a kind of folder, which is only read; choose the format of a file"
            ))),
        }
    }

    fn name(self) -> &'static str {
        match self.storage() {
            Storage::File(spec) => spec.name,
            Storage::Folder { name } => name,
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
            .find(|format| format.spec().is_ok_and(&matches))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::find(|spec| spec.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|format| format.name()).collect();
            format!("the formats are {}", names.join(", "))
        })
    }
}
