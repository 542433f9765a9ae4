//! The file formats, by name.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use phrasemark_io::{Error, unpacked_name};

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

/// What a fastText model starts with.
pub(crate) const FASTTEXT: u32 = 793_712_314;

const NAMES: [(Format, &str); 6] = [
    (Format::Text, "text"),
    (Format::Binary, "binary"),
    (Format::Glove, "glove"),
    (Format::FastText, "fasttext"),
    (Format::Npy, "npy"),
    (Format::Safetensors, "safetensors"),
];

impl Format {
    /// The format to write, going by a name's ending: `.bin`, `.npy`, `.safetensors`, or else text.
    /// A `.bin` is word2vec's, or fastText's if there are subwords to keep.
    pub fn for_path(path: &Path, has_subwords: bool) -> Self {
        match &*unpacked_name(path)
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
        {
            "bin" if has_subwords => Self::FastText,
            "bin" => Self::Binary,
            "npy" => Self::Npy,
            "safetensors" => Self::Safetensors,
            _ => Self::Text,
        }
    }

    /// Refuses an output that cannot be written, so that this is known before any long work.
    #[doc(hidden)]
    pub fn check_output(path: &Path) -> Result<(), Error> {
        if path.extension().is_some_and(|end| {
            ["zip", "7z", "tar"]
                .iter()
                .any(|other| end.eq_ignore_ascii_case(other))
        }) {
            return Err(Error::Settings(format!(
                "{}: vectors are packed only as .gz, .bz2, .xz or .zst",
                path.display()
            )));
        }
        Ok(())
    }

    /// Where a bare matrix keeps its words: under its own name with `.words` added.
    #[doc(hidden)]
    pub fn words_beside(matrix: &Path) -> PathBuf {
        // A link is written through, so the words lie beside the matrix that it leads to.
        let own = matrix.with_added_extension("words");
        match matrix
            .canonicalize()
            .map(|target| target.with_added_extension("words"))
        {
            Ok(target) if matrix.is_symlink() && (target.exists() || !own.exists()) => target,
            _ => own,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        NAMES
            .iter()
            .filter(|(format, _)| format == self)
            .try_for_each(|(_, name)| f.write_str(name))
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = NAMES
            .iter()
            .find(|(_, known)| known.eq_ignore_ascii_case(name));
        found
            .map(|(format, _)| *format)
            .ok_or_else(|| format!("the formats are {}", NAMES.map(|(_, name)| name).join(", ")))
    }
}
