//! One row of a file, in any layout.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::value::RawValue;

use crate::json::as_text;

/// The content of a field.
#[derive(Clone, Debug)]
pub enum FieldValue {
    /// A table's cell, or a part of a line.
    Text(String),
    /// A JSON value, as it was written.
    Json(Box<RawValue>),
}

impl FieldValue {
    /// Its text, or its JSON.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Json(value) => value.get(),
        }
    }

    /// As a table's cell would have it.
    pub fn as_cell(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Json(value) => as_text(value),
        }
    }
}

/// A cell or a JSON field, with its name.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name in the file, or one that says what it is.
    pub name: Arc<str>,
    /// Its content.
    pub value: FieldValue,
    /// Whether it holds the gold labels.
    pub is_gold: bool,
}

/// A row's parts. Those that the file lacks are empty.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The number of its first line, from 1.
    pub line: u64,
    /// Its text, or the two of a pair.
    pub texts: Vec<String>,
    /// Its gold labels.
    pub labels: Vec<String>,
    /// Its predicted labels.
    pub predicted: Vec<String>,
    /// Its id.
    pub id: Option<String>,
    /// All its fields, in order, if inputs were wanted.
    pub fields: Vec<Field>,
}
