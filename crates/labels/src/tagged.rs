//! What a reader of labels gives.

use crate::tags::Tag;

/// A token with its tags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaggedToken {
    /// The token.
    pub text: String,
    /// The tag that was wanted. For [`Both`](crate::internal::Wanted::Both), the gold one.
    pub tag: Option<Tag>,
    /// The predicted tag, if both were wanted.
    pub predicted: Option<Tag>,
    /// Whether it is the first of its sentence.
    pub starts_sentence: bool,
    /// Its document, from 0.
    pub document: usize,
    /// Its line, or the first line of its record.
    pub line: u64,
}
