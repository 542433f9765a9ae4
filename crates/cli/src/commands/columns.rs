//! The flags that overrule how files of labels and other tables are read.

use phrasemark_io::Result;
use phrasemark_labels::{Columns, Layout, Offsets, tag_names};
use phrasemark_table::{Column, Header, Quotes, Selection, Separator};

use super::change;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading entity labels")]
pub(crate) struct ColumnFlags {
    /// The layout: columns, inline, lists, json or brat [default: detected]
    #[arg(long)]
    layout: Option<Layout>,
    /// The column of tokens, by its name or its number from 1 [default: detected]
    #[arg(long, value_name = "COLUMN")]
    token_column: Option<Column>,
    /// The column of tags, or the JSON field of labels [default: detected]
    #[arg(long, value_name = "COLUMN")]
    tag_column: Option<Column>,
    /// The column whose value changes at each new sentence [default: detected]
    #[arg(long, value_name = "COLUMN")]
    sentence_column: Option<Column>,
    /// Skip every line that starts with #
    #[arg(long)]
    comments: bool,
    /// The column separator; \t is a tab [default: detected]
    #[arg(long, short, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    delimiter: Option<String>,
    #[command(flatten)]
    table: TableFlags,
    /// The names of integer tags, from 0: a list with commas, or a file such as dataset_info.json
    #[arg(long, value_name = "NAMES")]
    tag_names: Option<String>,
    /// What the offsets of spans count: chars, utf16 or bytes [default: as the annotation tool does]
    #[arg(long, value_name = "UNIT")]
    offsets: Option<Offsets>,
    /// Read these entity types as O
    #[arg(long, value_name = "TYPE", value_delimiter = ',')]
    ignore_types: Vec<String>,
}

#[derive(clap::Args)]
pub(crate) struct TableFlags {
    /// Whether the first row names the columns: yes or no [default: detected]
    #[arg(long, value_name = "yes|no")]
    header: Option<Header>,
    /// Whether double quotes enclose cells (csv) or are ordinary characters (text) [default: detected]
    #[arg(long, value_name = "csv|text")]
    quotes: Option<Quotes>,
}

impl ColumnFlags {
    pub fn columns(&self) -> Result<Columns> {
        let mut columns = Columns::default();
        columns.layout = self.layout;
        columns.token = self.token_column.clone();
        columns.tag = self.tag_column.clone();
        columns.sentence = self.sentence_column.clone();
        columns.comments = self.comments;
        // conlleval takes a pattern, and these are the ones that people give it.
        let given = self
            .delimiter
            .as_ref()
            .filter(|pattern| !matches!(pattern.as_str(), " " | "\\s" | "\\s+"));
        columns.delimiter = given.map(|pattern| pattern.replace("\\t", "\t").replace("\\|", "|"));
        columns.header = self.table.header;
        columns.quotes = self.table.quotes;
        columns.tag_names = self
            .tag_names
            .as_deref()
            .map(tag_names)
            .transpose()?
            .unwrap_or_default();
        columns.offsets = self.offsets;
        columns.ignore_types = self.ignore_types.clone();
        Ok(columns)
    }

    pub fn changes(&self) -> Result<Vec<Option<String>>> {
        Ok(changes_of("ner.columns", self.columns()?))
    }
}

/// The flags of the `ner` commands, which have no corpus to claim `--text-field`.
#[derive(clap::Args)]
pub(crate) struct LabelFlags {
    #[command(flatten)]
    columns: ColumnFlags,
    /// The JSON field that holds the text [default: text, content or the like]
    #[arg(long, value_name = "NAME")]
    text_field: Option<String>,
}

impl LabelFlags {
    pub fn columns(&self) -> Result<Columns> {
        let mut columns = self.columns.columns()?;
        columns.text_field = self.text_field.clone();
        Ok(columns)
    }

    pub fn changes(&self) -> Result<Vec<Option<String>>> {
        Ok(changes_of("ner.columns", self.columns()?))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading pairs, ratings and phrases")]
pub(crate) struct SelectionFlags {
    /// A column of sentences, words or phrases, by its name or its number from 1; give two for pairs [default: detected]
    #[arg(long, value_name = "COLUMN")]
    text_column: Vec<Column>,
    /// The column of labels or ratings [default: detected]
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<Column>,
    /// The column separator: tab, comma, semicolon, bar, spaces, none or its text [default: detected]
    #[arg(long)]
    separator: Option<Separator>,
}

impl SelectionFlags {
    /// Changes to the `columns` of a profile's section.
    pub fn changes(&self, section: &str, table: Option<&TableFlags>) -> Vec<Option<String>> {
        let mut selection = Selection::default();
        selection.text_columns = self.text_column.clone();
        selection.label_column = self.label_column.clone();
        selection.separator = self.separator.clone();
        selection.header = table.and_then(|table| table.header);
        selection.quotes = table.and_then(|table| table.quotes);
        changes_of(&format!("{section}.columns"), selection)
    }
}

/// A change for each setting that is not at its default.
fn changes_of<T: Default + serde::Serialize>(key: &str, settings: T) -> Vec<Option<String>> {
    let defaults = serde_json::json!(T::default());
    let settings = serde_json::json!(settings);
    let given = settings
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, value)| defaults[name] != **value);
    given
        .map(|(name, value)| change(&format!("{key}.{name}"), Some(value)))
        .collect()
}
