//! What stands between the cells of a row.

use std::fmt;
use std::str::FromStr;

use phrasemark_io::internal::excerpt;

/// A column separator.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Separator {
    /// One tab.
    Tab,
    /// One comma.
    Comma,
    /// One semicolon.
    Semicolon,
    /// One vertical bar.
    Bar,
    /// Any run of spaces and tabs, so no cell can be empty.
    Spaces,
    /// Any other text.
    Text(String),
    /// No separator: each line is one cell.
    None,
}

impl Separator {
    /// The text to write between two cells.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Tab => "\t",
            Self::Comma => ",",
            Self::Semicolon => ";",
            Self::Bar => "|",
            Self::Spaces => " ",
            Self::Text(text) => text,
            Self::None => "",
        }
    }

    /// The cells of a line, untrimmed, with quotes taken as text.
    pub fn split<'a>(&self, line: &'a str) -> Vec<&'a str> {
        match self {
            Self::Spaces => line
                .split([' ', '\t'])
                .filter(|cell| !cell.is_empty())
                .collect(),
            Self::None => vec![line],
            _ => line.split(self.as_str()).collect(),
        }
    }

    /// The delimiter to give the `csv` crate, which takes one byte.
    pub(crate) fn byte(&self) -> Option<u8> {
        match self.as_str().as_bytes() {
            [byte] if *byte != b'"' => Some(*byte),
            _ => None,
        }
    }

    /// Whether files with this separator are CSV by custom, so that quoting needs no further
    /// evidence.
    pub(crate) fn implies_csv(&self) -> bool {
        matches!(self, Self::Comma | Self::Semicolon)
    }

    /// A phrase for messages, such as "columns separated by tabs".
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::None => "one column".into(),
            Self::Spaces => "columns separated by spaces".into(),
            Self::Text(text) => format!("columns separated by {}", excerpt(text)),
            named => format!("columns separated by {named}s"),
        }
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Tab => "tab",
            Self::Comma => "comma",
            Self::Semicolon => "semicolon",
            Self::Bar => "bar",
            Self::Spaces => "spaces",
            Self::Text(text) => text,
            Self::None => "none",
        })
    }
}

impl FromStr for Separator {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.to_lowercase().as_str() {
            "" => {
                return Err(
                    "the separator is empty; give tab, comma, semicolon, bar, spaces or its text"
                        .into(),
                );
            }
            "\t" | "\\t" | "tab" | "tabs" => Self::Tab,
            "," | "comma" | "commas" => Self::Comma,
            ";" | "semicolon" | "semicolons" => Self::Semicolon,
            "|" | "bar" | "bars" | "pipe" => Self::Bar,
            " " | "space" | "spaces" => Self::Spaces,
            "none" => Self::None,
            _ => Self::Text(text.into()),
        })
    }
}

impl TryFrom<String> for Separator {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Separator> for String {
    fn from(separator: Separator) -> Self {
        separator.to_string()
    }
}
