//! What a reader of labels is asked for.

use crate::columns::Columns;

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

impl Wanted {
    /// How many tags each token needs.
    pub(crate) fn tags_per_token(self) -> usize {
        match self {
            Self::Both => 2,
            Self::Tokens | Self::Gold | Self::Predicted => 1,
        }
    }
}

/// Where a file of columns has its tags. Columns are counted from 0.
#[derive(Clone, Debug)]
pub(crate) struct TagPositions {
    /// The usual number of cells in a row.
    pub width: usize,
    /// Every column that looks like tags.
    pub all: Vec<usize>,
    /// The column that is read.
    pub read: Option<usize>,
}

/// What a reader of labels is asked to do.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) columns: Columns,
    pub(crate) wanted: Wanted,
    /// For conlleval's raw tags: the one that stands for no entity.
    pub(crate) raw_outside: Option<String>,
    /// For a file of predictions: where the gold file has its tags.
    pub(crate) gold_file: Option<TagPositions>,
}

impl Request {
    /// Asks for some of a file's tags.
    pub fn new(columns: &Columns, wanted: Wanted) -> Self {
        Self {
            columns: columns.clone(),
            wanted,
            raw_outside: None,
            gold_file: None,
        }
    }
}
