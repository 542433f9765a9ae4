//! fastText's `.bin`, versions 11 and 12: settings, dictionary, input matrix and output matrix.
//!
//! The input matrix has a row for each word, and then one for each bucket of character n-grams. A
//! word's vector is the mean of its own row and its n-grams' rows.

mod layout;
mod read;
mod write;

pub(crate) use self::layout::is_early_fasttext;
use super::spec::{Spec, WordStorage};

pub(super) const SPEC: Spec = Spec {
    name: "fasttext",
    extension: Some("bin"),
    has_signature: Some(|head| head.starts_with(&layout::MAGIC.to_le_bytes())),
    words: WordStorage::Inline,
    keeps_subwords: true,
    read: read::read,
    write: write::write,
};
