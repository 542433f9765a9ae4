//! What the reader of each layout is asked for, and what it gives.

use crate::tags::Tag;

/// Which of a file's tags are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The file's own labels.
    Gold,
    /// The tags that a tagger added, or else the file's own labels.
    Predicted,
    /// Both. It is an error if either is missing.
    Both,
}

/// A sentence with a tag for each token.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tagged {
    pub tokens: Vec<String>,
    /// The tags that were wanted. For [`Wanted::Both`], the gold ones.
    pub tags: Vec<Tag>,
    /// The predicted tags for [`Wanted::Both`], and otherwise empty.
    pub predicted: Vec<Tag>,
    pub document: usize,
    pub line: u64,
}
