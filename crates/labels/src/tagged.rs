//! What a reader of labels is asked for, and what it gives.

use crate::tags::Tag;

/// Which of a file's tags are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The tokens, and the file's own labels wherever they are clear.
    Tokens,
    /// The file's own labels.
    Gold,
    /// The tags that a tagger added, or else the file's own labels.
    Predicted,
    /// Both. It is an error if either is missing.
    Both,
}

/// A token with its tags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaggedToken {
    /// The token.
    pub text: String,
    /// The tag that was wanted. For [`Wanted::Both`], the gold one.
    pub tag: Option<Tag>,
    /// The predicted tag, for [`Wanted::Both`].
    pub predicted: Option<Tag>,
    /// Whether it is the first of its sentence.
    pub starts_sentence: bool,
    /// Its document, from 0.
    pub document: usize,
    /// Its line, or the first line of its record.
    pub line: u64,
}
