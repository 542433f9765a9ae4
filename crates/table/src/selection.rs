//! What the user says about a table of texts: pairs, ratings or phrases.

use phrasemark_io::{Error, Lines, Result};
use serde::{Deserialize, Serialize};

use crate::{
    Candidate, Choices, Column, Fit, Header, Overrides, Quotes, Reader, Sample, Separator,
};

/// How to read a table of texts. Whatever is left out is detected.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Selection {
    /// The columns of sentences, words or phrases.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub text_columns: Vec<Column>,
    /// The column of labels or ratings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_column: Option<Column>,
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

impl Selection {
    /// Whether everything is left to be detected.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the user has said that there is a header, or named a column of it.
    pub fn expects_header(&self) -> bool {
        let is_name = |column: &Column| matches!(column, Column::Name(_));
        self.header == Some(Header::Present)
            || self
                .text_columns
                .iter()
                .chain(&self.label_column)
                .any(is_name)
    }

    /// The indexes of the text columns that the user chose, who must choose `N` or none.
    pub fn texts<const N: usize>(&self, candidate: &Candidate) -> Result<Option<[usize; N]>> {
        if self.text_columns.is_empty() {
            return Ok(None);
        }
        let find = |column| candidate.layout.find(column, candidate.width());
        let indexes: Vec<usize> = self.text_columns.iter().map(find).collect::<Result<_>>()?;
        let wrong_count = |_| {
            Error::Settings(format!(
                "this table has {N} columns of text, so give --text-column {N} times"
            ))
        };
        indexes.try_into().map(Some).map_err(wrong_count)
    }

    /// The index of the label column that the user chose.
    pub fn label(&self, candidate: &Candidate) -> Result<Option<usize>> {
        self.label_column
            .as_ref()
            .map(|column| candidate.layout.find(column, candidate.width()))
            .transpose()
    }

    /// Settles a file's layout among `choices`, and returns its reader with what `judge` found.
    pub fn open<'a, T>(
        &self,
        mut lines: Lines<'a>,
        choices: Choices,
        judge: impl FnMut(&Candidate) -> Result<Fit<T>>,
    ) -> Result<(Reader<'a>, T)> {
        let overrides = Overrides {
            separator: self.separator.clone(),
            quotes: self.quotes,
            header: self.header,
        };
        let sample = Sample::read(&mut lines)?;
        let settled = sample.settle(
            &Choices {
                overrides,
                ..choices
            },
            judge,
        )?;
        Ok((Reader::new(sample, lines, settled.layout), settled.columns))
    }
}
