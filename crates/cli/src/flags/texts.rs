//! The flags that override how files of labelled texts are read.

use phrasemark_table::{Column, Separator};
use phrasemark_texts::{Layout, ReadOptions};

use super::columns::TableFlags;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading texts and labels")]
pub(crate) struct TextsFlags {
    /// The layout: table, json, fasttext, label-first or lines [default: detected]
    #[arg(long, alias = "input")]
    layout: Option<Layout>,
    /// The column or JSON field of texts, by its name or its number from 1; give two for pairs [default: detected]
    #[arg(long, alias = "text-field", value_name = "COLUMN")]
    text_column: Vec<Column>,
    /// The column or JSON field of labels [default: detected]
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<Column>,
    /// What stands between several labels in one cell, such as ';'
    #[arg(long, value_name = "TEXT")]
    label_separator: Option<String>,
    /// The column separator: tab, comma, semicolon, bar or its text [default: detected]
    #[arg(long)]
    separator: Option<Separator>,
    #[command(flatten)]
    table: TableFlags,
    /// Read all of TREC's COARSE:fine labels, and not just the coarse class
    #[arg(long)]
    whole_labels: bool,
    /// The lists to read from a JSON object with one for each split [default: train, dev or test, by the file's use]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    split: Vec<String>,
}

impl TextsFlags {
    pub fn into_options(self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.layout = self.layout;
        options.selection.text_columns = self.text_column;
        options.selection.label_column = self.label_column;
        options.selection.separator = self.separator;
        options.selection.header = self.table.header;
        options.selection.quotes = self.table.quotes;
        options.label_separator = self.label_separator;
        options.whole_labels = self.whole_labels;
        options.splits = self.split;
        options
    }
}
