//! The options for tagging a file.

use phrasemark_labels::{Columns, Scheme};
use phrasemark_runtime::LineBreaks;

/// What a file to be tagged holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputLayout {
    /// Running text.
    Text,
    /// A token on each line, and a blank line after each sentence.
    Columns,
    /// JSON records.
    Json,
}

/// How entities are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// A token on each line, with its tag as the last column.
    Conll,
    /// A JSON object for each text, with its entities.
    JsonLines,
}

/// How to tag a file. Whatever is left out is detected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StreamOptions {
    /// What the file holds. By default it is running text unless it clearly is not.
    pub input: Option<InputLayout>,
    /// What to write. By default JSON gives JSON Lines, and anything else columns.
    pub output: Option<OutputFormat>,
    /// The scheme of the tags. By default it is the training file's.
    pub scheme: Option<Scheme>,
    /// What a line break in raw text means.
    pub line_breaks: LineBreaks,
    /// How to read columns and JSON.
    pub columns: Columns,
}
