//! What the user says about a file of labels before it is read.

use phrasemark_io::{Error, Result};
use phrasemark_table::{Choices, Column, Comments, Header, LineBreaks, Overrides, Quotes};

use crate::layout::Layout;
use crate::offsets::Offsets;

/// How to read a file of labels. Whatever is left out is detected from the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Columns {
    /// The column of tokens. By default it is the first that holds neither tags nor ids.
    pub token: Option<Column>,
    /// The column of tags, or the field of JSON that holds the labels.
    pub tag: Option<Column>,
    /// Whether every line that starts with `#` is a comment.
    pub comments: bool,
    /// The column separator.
    pub delimiter: Option<String>,
    /// The column of predicted tags. By default it is the last that holds tags.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicted: Option<Column>,
    /// The column whose value changes at each new sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sentence: Option<Column>,
    /// What a double quote means.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotes: Option<Quotes>,
    /// Whether there is a header row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<Header>,
    /// The layout of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// The field of JSON that holds the text, with dots between the names of nested fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text_field: Option<String>,
    /// What the offsets of spans count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offsets: Option<Offsets>,
    /// The names of integer tags, from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tag_names: Vec<String>,
    /// Entity types that are read as `O`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore_types: Vec<String>,
}

impl Columns {
    /// Whether any setting says that the file is a table.
    pub(crate) fn describes_table(&self) -> bool {
        let names_column = self.token.is_some() || self.tag.is_some() || self.sentence.is_some();
        names_column || self.comments || self.delimiter.is_some() || self.header.is_some()
    }

    /// Whether the user has said if there is a header, or has named a column of it.
    pub(crate) fn mentions_header(&self) -> bool {
        let is_name = |column: &Option<Column>| matches!(column, Some(Column::Name(_)));
        self.header.is_some()
            || is_name(&self.token)
            || is_name(&self.tag)
            || is_name(&self.predicted)
            || is_name(&self.sentence)
    }

    /// The layouts of a table that these settings allow.
    pub(crate) fn choices(&self, line_breaks: LineBreaks) -> Result<Choices> {
        let separator = match &self.delimiter {
            Some(delimiter) => Some(delimiter.parse().map_err(Error::Settings)?),
            None => None,
        };
        let comments = if self.comments {
            Comments::Hash
        } else {
            Comments::None
        };
        Ok(Choices {
            comments: vec![comments],
            line_breaks,
            overrides: Overrides {
                separator,
                quotes: self.quotes,
                header: self.header,
            },
            separator_flag: "--delimiter",
            ..Choices::default()
        })
    }
}
