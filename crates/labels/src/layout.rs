//! The layouts of labelled files.

use std::str::FromStr;

/// How a file arranges its tokens and labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// A token on each row, as in CoNLL.
    Columns,
    /// A sentence on each line, with each tag joined to its token: `Ada|B-PER left|O`.
    Inline,
    /// A sentence on each row, with its tokens in one column and its tags in another.
    Lists,
    /// JSON or JSON Lines.
    Json,
    /// brat's `.txt` and `.ann` files.
    Brat,
}

impl FromStr for Layout {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_lowercase().as_str() {
            "columns" | "conll" => Ok(Self::Columns),
            "inline" => Ok(Self::Inline),
            "lists" => Ok(Self::Lists),
            "json" | "jsonl" => Ok(Self::Json),
            "brat" => Ok(Self::Brat),
            _ => Err("the layouts are columns, inline, lists, json and brat".into()),
        }
    }
}
