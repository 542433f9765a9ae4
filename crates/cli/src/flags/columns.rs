//! The flags that override how files of labels and other tables are read.

use phrasemark_io::Result;
use phrasemark_labels::{Columns, Layout, Offsets, tag_names};
use phrasemark_suite::internal::conlleval_delimiter;
use phrasemark_table::{Column, Header, Quotes, Selection, Separator};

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
pub(super) struct TableFlags {
    /// Whether the first row names the columns: yes or no [default: detected]
    #[arg(long, value_name = "yes|no")]
    pub header: Option<Header>,
    /// Whether double quotes enclose cells (csv) or are ordinary characters (text) [default: detected]
    #[arg(long, value_name = "csv|text")]
    pub quotes: Option<Quotes>,
}

impl ColumnFlags {
    pub fn into_columns(self) -> Result<Columns> {
        let mut columns = Columns::default();
        columns.layout = self.layout;
        columns.token = self.token_column;
        columns.tag = self.tag_column;
        columns.sentence = self.sentence_column;
        columns.comments = self.comments;
        columns.delimiter = self.delimiter.as_deref().and_then(conlleval_delimiter);
        columns.header = self.table.header;
        columns.quotes = self.table.quotes;
        if let Some(names) = &self.tag_names {
            columns.tag_names = tag_names(names)?;
        }
        columns.offsets = self.offsets;
        columns.ignore_types = self.ignore_types;
        Ok(columns)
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
    pub fn into_columns(self) -> Result<Columns> {
        let mut columns = self.columns.into_columns()?;
        columns.text_field = self.text_field;
        Ok(columns)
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
    pub fn into_selection(self) -> Selection {
        let mut selection = Selection::default();
        selection.text_columns = self.text_column;
        selection.label_column = self.label_column;
        selection.separator = self.separator;
        selection
    }
}

/// The flags of a command whose only table holds texts, so that `--header` and `--quotes` describe that.
#[derive(clap::Args)]
pub(crate) struct TextTableFlags {
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl TextTableFlags {
    pub fn into_selection(self) -> Selection {
        let mut selection = self.selection.into_selection();
        selection.header = self.table.header;
        selection.quotes = self.table.quotes;
        selection
    }
}
