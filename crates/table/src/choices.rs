//! What the user and the caller say about a table before it is read.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::separator::Separator;

/// A column of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Column {
    /// Its number, from 1.
    Number(usize),
    /// Its name in the file's header row.
    Name(String),
}

impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        match text.parse() {
            Ok(number) => Ok(Self::Number(number)),
            Err(_) => Ok(Self::Name(text.into())),
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => name.fmt(formatter),
        }
    }
}

/// What a double quote means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quotes {
    /// It encloses a cell, and is doubled inside one.
    Csv,
    /// It is a character like any other.
    Text,
}

impl FromStr for Quotes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "csv" => Ok(Self::Csv),
            "text" => Ok(Self::Text),
            _ => Err("give `csv` or `text`"),
        }
    }
}

/// Whether a table's first row names its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
pub enum Header {
    /// The first row holds names.
    Present,
    /// The first row holds data.
    Absent,
}

impl FromStr for Header {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "yes" | "true" => Ok(Self::Present),
            "no" | "false" => Ok(Self::Absent),
            _ => Err("give `yes` or `no`"),
        }
    }
}

impl From<bool> for Header {
    fn from(is_present: bool) -> Self {
        if is_present {
            Self::Present
        } else {
            Self::Absent
        }
    }
}

impl From<Header> for bool {
    fn from(header: Header) -> Self {
        header == Header::Present
    }
}

/// Which lines are comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comments {
    /// No line is.
    None,
    /// Lines that start with `#`.
    Hash,
    /// Lines that start with `#` and a space.
    HashSpace,
}

impl Comments {
    pub(crate) fn matches(self, line: &str) -> bool {
        match self {
            Self::None => false,
            Self::Hash => line.starts_with('#'),
            Self::HashSpace => line.starts_with("# "),
        }
    }
}

/// Whether a row can run over several lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineBreaks {
    /// Each line is a row.
    EndRow,
    /// A quoted cell may hold line breaks.
    AllowedInQuotes,
}

/// What the user says of a table's layout. Whatever is left out is detected.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// The column separator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<Separator>,
    /// What a double quote means.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotes: Option<Quotes>,
    /// Whether there is a header row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<Header>,
}

/// The layouts that a kind of table may have.
#[derive(Clone, Debug)]
pub struct Choices {
    /// The separators to try, in order of preference.
    pub separators: Vec<Separator>,
    /// The styles of comment to try, in order of preference.
    pub comments: Vec<Comments>,
    /// Whether a row can run over several lines.
    pub line_breaks: LineBreaks,
    /// What the user has said.
    pub overrides: Overrides,
    /// The flag that chooses a separator, for messages.
    pub separator_flag: &'static str,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            separators: vec![
                Separator::Tab,
                Separator::Comma,
                Separator::Semicolon,
                Separator::Bar,
                Separator::Spaces,
            ],
            comments: vec![Comments::None],
            line_breaks: LineBreaks::EndRow,
            overrides: Overrides::default(),
            separator_flag: "--separator",
        }
    }
}
