//! What the user says about a table of texts: pairs, ratings or phrases.

use phrasemark_io::{Error, Lines, Result};
use serde::{Deserialize, Serialize};

use crate::candidate::{Candidate, Fit};
use crate::choices::{Choices, Column, Header, Overrides, Quotes};
use crate::reader::Reader;
use crate::sample::Sample;
use crate::separator::Separator;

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
        let mut columns = self.text_columns.iter().chain(&self.label_column);
        self.header == Some(Header::Present) || columns.any(is_name)
    }

    /// The indexes of the text columns that the user chose, who must choose `N` or none.
    pub fn texts<const N: usize>(&self, candidate: &Candidate) -> Result<Option<[usize; N]>> {
        if self.text_columns.is_empty() {
            return Ok(None);
        }
        let mut indexes = Vec::new();
        for column in &self.text_columns {
            indexes.push(candidate.layout.find(column, candidate.width())?);
        }
        match indexes.try_into() {
            Ok(indexes) => Ok(Some(indexes)),
            Err(_) => Err(Error::Settings(format!(
                "this table has {N} columns of text, so give --text-column {N} times"
            ))),
        }
    }

    /// The index of the label column that the user chose.
    pub fn label(&self, candidate: &Candidate) -> Result<Option<usize>> {
        match &self.label_column {
            Some(column) => candidate.layout.find(column, candidate.width()).map(Some),
            None => Ok(None),
        }
    }

    /// Settles a file's layout among `choices`, and returns its reader with what `judge` found.
    pub fn open<'a, T>(
        &self,
        mut lines: Lines<'a>,
        mut choices: Choices,
        judge: impl FnMut(&Candidate) -> Result<Fit<T>>,
    ) -> Result<(Reader<'a>, T)> {
        choices.overrides = Overrides {
            separator: self.separator.clone(),
            quotes: self.quotes,
            header: self.header,
        };
        let sample = Sample::read(&mut lines)?;
        let settled = sample.settle(&choices, judge)?;
        Ok((Reader::new(sample, lines, settled.layout), settled.columns))
    }
}
