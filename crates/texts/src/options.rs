//! What the user says about a file of texts.

use std::str::FromStr;

use phrasemark_table::{Column, Selection};

/// How a file lays out its texts and labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// CSV, TSV or the like.
    Table,
    /// JSON Lines, a JSON list, or a JSON object with a list for each split.
    Json,
    /// Lines in which each label starts with `__label__`.
    FastText,
    /// Lines whose first word is the label.
    LabelFirst,
    /// A text on each line, and no labels.
    Lines,
}

impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.to_lowercase() {
            "table" | "csv" | "tsv" => Ok(Self::Table),
            "json" | "jsonl" => Ok(Self::Json),
            "fasttext" => Ok(Self::FastText),
            "label-first" => Ok(Self::LabelFirst),
            "lines" | "text" => Ok(Self::Lines),
            _ => Err("give table, json, fasttext, label-first or lines"),
        }
    }
}

/// How to read a file of texts. Whatever is left out is detected.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The layout.
    pub layout: Option<Layout>,
    /// The columns or JSON fields of texts and labels, and how a table is split.
    pub selection: Selection,
    /// The column or JSON field of predicted labels.
    pub predicted_column: Option<Column>,
    /// What stands between several labels in one cell.
    pub label_separator: Option<String>,
    /// Keeps the whole of TREC's `COARSE:fine` labels. By default the coarse class is the label.
    pub whole_labels: bool,
    /// The lists to read from a JSON object that has one for each split. The default suits the
    /// file's use: `train`, `dev` or `val`, or `test`.
    pub splits: Vec<String>,
}
