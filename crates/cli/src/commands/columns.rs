//! The flags that overrule how a file of labels is read.

use phrasemark_ner::{Column, Columns};

use super::change;

#[derive(clap::Args)]
#[command(next_help_heading = "CoNLL columns")]
pub(crate) struct ColumnFlags {
    /// The tokens' column, by its name or its number from 1 [default: told from the file]
    #[arg(long, value_name = "COLUMN")]
    token_column: Option<Column>,
    /// The tags' column [default: the last that holds tags]
    #[arg(long, value_name = "COLUMN")]
    tag_column: Option<Column>,
    /// Skip lines that start with #
    #[arg(long)]
    comments: bool,
    /// What parts the columns; \t is a tab [default: spaces or tabs]
    #[arg(long, short, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    delimiter: Option<String>,
}

impl ColumnFlags {
    pub fn columns(&self) -> Columns {
        let mut columns = Columns::default();
        (columns.token, columns.tag, columns.comments) =
            (self.token_column.clone(), self.tag_column.clone(), self.comments);
        // conlleval takes a pattern, and these are the ones that people give it.
        let given = self.delimiter.as_ref().filter(|pattern| !matches!(pattern.as_str(), " " | "\\s" | "\\s+"));
        columns.delimiter = given.map(|pattern| pattern.replace("\\t", "\t").replace("\\|", "|"));
        columns
    }

    pub fn changes(&self) -> Vec<Option<String>> {
        let Columns { token, tag, comments, delimiter, .. } = self.columns();
        vec![
            change("ner.columns.token", token),
            change("ner.columns.tag", tag),
            change("ner.columns.comments", comments.then_some(true)),
            change("ner.columns.delimiter", delimiter),
        ]
    }
}
