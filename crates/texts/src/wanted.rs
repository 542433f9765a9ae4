//! What a command needs from a file, and what it already knows.

use serde::{Deserialize, Serialize};

/// The parts of each row that must be found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Need {
    /// Texts and their labels.
    #[default]
    Examples,
    /// Texts, with every other field.
    Inputs,
    /// Gold labels, with any texts.
    Gold,
    /// Predicted labels, with any texts.
    Predicted,
    /// Gold and predicted labels.
    Both,
}

impl Need {
    pub(crate) fn texts(self) -> bool {
        matches!(self, Self::Examples | Self::Inputs)
    }
}

/// The use of a file, which picks its list if it has one for each split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Split {
    /// Training.
    #[default]
    Train,
    /// Choosing settings.
    Dev,
    /// Testing or predicting.
    Test,
}

impl Split {
    pub(crate) fn names(self) -> &'static [&'static str] {
        match self {
            Self::Train => &["train", "training"],
            Self::Dev => &["dev", "val", "valid", "validation"],
            Self::Test => &["test"],
        }
    }
}

/// How a training file was read. A classifier keeps this, so that files like it need no flags.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hints {
    /// The names of its text columns, if they had any.
    pub text_columns: Vec<String>,
    /// The name of its label column.
    pub label_column: Option<String>,
    /// What stood between several labels in a cell.
    pub label_separator: Option<String>,
}

/// A command's side of reading a file.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// What must be found.
    pub need: Need,
    /// The file's use.
    pub split: Split,
    /// The number of texts in a row, if a classifier or another file has settled it.
    pub text_count: Option<usize>,
    /// The labels of that classifier or file, sorted.
    pub known_labels: Vec<String>,
    /// How that file was read.
    pub hints: Hints,
}

impl Wanted {
    pub(crate) fn knows_label(&self, label: &str) -> bool {
        self.known_labels
            .binary_search_by(|known| known.as_str().cmp(label))
            .is_ok()
    }
}
