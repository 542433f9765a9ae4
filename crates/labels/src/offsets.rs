//! The units in which annotation tools count offsets.

use std::fmt;
use std::str::FromStr;

/// What the offsets of spans count. The units agree on ASCII text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Offsets {
    /// Unicode code points, as Python counts them.
    Chars,
    /// UTF-16 code units, as JavaScript counts them. Most emoji take two.
    Utf16,
    /// Bytes of UTF-8.
    Bytes,
}

impl Offsets {
    /// How many units a character takes.
    pub(crate) fn length_of(self, character: char) -> usize {
        match self {
            Self::Chars => 1,
            Self::Utf16 => character.len_utf16(),
            Self::Bytes => character.len_utf8(),
        }
    }
}

impl fmt::Display for Offsets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chars => "code points",
            Self::Utf16 => "UTF-16 units",
            Self::Bytes => "bytes",
        })
    }
}

impl FromStr for Offsets {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match &*name.to_lowercase() {
            "chars" => Ok(Self::Chars),
            "utf16" | "utf-16" => Ok(Self::Utf16),
            "bytes" => Ok(Self::Bytes),
            _ => Err("the units are chars, utf16 and bytes".into()),
        }
    }
}
