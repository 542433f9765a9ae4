//! Finds the text and the tokens among the fields of a JSON record.

use std::path::Path;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use phrasemark_runtime::Located;
use phrasemark_table::Column;
use serde_json::{Map, Value};

use super::document::Document;
use crate::request::Request;

const TEXT_FIELDS: &[&str] = &["text", "content", "sentence", "body", "data"];
const TOKEN_FIELDS: &[&str] = &["tokens", "words"];
/// How many of a record's fields an error lists.
const MAX_FIELDS_SHOWN: usize = 10;
/// Every token of white space alone is read as this.
const BLANK_TOKEN: &str = " ";

pub(super) struct Record<'a> {
    pub fields: &'a Map<String, Value>,
    pub path: &'a Path,
    pub line: u64,
    pub request: &'a Request,
}

impl<'a> Record<'a> {
    pub fn error(&self, problem: impl Into<String>) -> Error {
        Error::at_line(self.path, self.line, problem)
    }

    /// The field with this name, in any case.
    pub fn field(&self, name: &str) -> Option<&'a Value> {
        let mut fields = self.fields.iter();
        let (_, value) = fields.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// The names of the first fields, for a message.
    pub fn field_names(&self) -> String {
        let shown = self.fields.keys().take(MAX_FIELDS_SHOWN);
        let names: Vec<String> = shown.map(|key| excerpt(key)).collect();
        names.join(", ")
    }

    pub fn text(&self) -> Option<&'a str> {
        if let Some(name) = &self.request.columns.text_field {
            return text_of(self.named_text_field(name)?);
        }
        let top_level = TEXT_FIELDS
            .iter()
            .find_map(|name| text_of(self.field(name)?));
        top_level.or_else(|| self.label_studio_text())
    }

    /// The field with this name, or the nested one that its dots lead to, or one in `data`.
    fn named_text_field(&self, name: &str) -> Option<&'a Value> {
        if let Some(value) = self.fields.get(name) {
            return Some(value);
        }
        if let Some((outer, inner)) = name.split_once('.')
            && let Some(object) = self.fields.get(outer)
            && let Some(value) = object.pointer(&format!("/{}", inner.replace('.', "/")))
        {
            return Some(value);
        }
        self.fields.get("data")?.get(name)
    }

    /// Label Studio keeps what was imported under `data`, with any name.
    fn label_studio_text(&self) -> Option<&'a str> {
        let data = self.fields.get("data")?.as_object()?;
        if let Some(value) = TEXT_FIELDS.iter().find_map(|name| data.get(*name)) {
            return text_of(value);
        }
        let strings: Vec<&str> = data.values().filter_map(Value::as_str).collect();
        match strings[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The tokens, given as strings or as Prodigy's objects.
    fn tokens(&self) -> Result<Option<Vec<String>>> {
        let field = match field_name(&self.request.columns.token) {
            Some(name) => self.field(name),
            None => TOKEN_FIELDS.iter().find_map(|name| self.field(name)),
        };
        let Some(Value::Array(items)) = field else {
            return Ok(None);
        };
        let mut tokens = Vec::new();
        for item in items {
            match item {
                Value::String(token) if token.trim().is_empty() => tokens.push(BLANK_TOKEN.into()),
                Value::String(token) => tokens.push(token.clone()),
                Value::Object(_) => match item["text"].as_str() {
                    Some(token) if token.trim().is_empty() => {}
                    Some(token) => tokens.push(token.into()),
                    // spaCy's own JSON has only offsets, so the text is split again.
                    None => return Ok(None),
                },
                _ => {
                    let remedy = "write every token in quotes";
                    return Err(self.error(format!("the token {item} is not a string; {remedy}")));
                }
            }
        }
        Ok(Some(tokens))
    }

    /// The records inside this one, if it has no text and is just a wrapper round one list of them.
    pub fn wrapped_records(&self) -> Option<Vec<&'a Value>> {
        let mut lists = self.fields.values().filter_map(as_records);
        let records = lists.next()?;
        let has_text = self.text().is_some() || matches!(self.tokens(), Ok(Some(_)));
        (!has_text && lists.next().is_none()).then_some(records)
    }

    /// The record as a document with no labels.
    pub fn unlabelled_document(&self) -> Result<Document> {
        let mut document = match (self.text(), self.tokens()?) {
            (Some(text), None) => Document::of_text(text, None),
            (None, Some(tokens)) => Document::of_tokens(&tokens),
            (Some(text), Some(tokens)) => match locate_tokens(text, &tokens) {
                Some(located) => Document::of_text(text, Some(located)),
                None => Document::of_tokens(&tokens),
            },
            (None, None) => {
                let names = self.field_names();
                return Err(self.error(format!(
                    "has no text or tokens; its fields are {names}, so name one with --text-field"
                )));
            }
        };
        document.path = self.path.into();
        document.line = self.line;
        document.number = self.fields.get("document").and_then(Value::as_u64);
        Ok(document)
    }
}

/// The name of the field that the user chose. A column's number means nothing in JSON.
pub(super) fn field_name(column: &Option<Column>) -> Option<&str> {
    match column {
        Some(Column::Name(name)) => Some(name),
        Some(Column::Number(_)) | None => None,
    }
}

/// A missing text, which pandas writes as `null`, is an empty one.
fn text_of(value: &Value) -> Option<&str> {
    match value {
        Value::String(text) => Some(text),
        Value::Null => Some(""),
        _ => None,
    }
}

/// The records in a list of them. A `null` stands for a text that was skipped.
fn as_records(value: &Value) -> Option<Vec<&Value>> {
    let items = value.as_array()?.iter();
    let records: Vec<&Value> = items.filter(|item| !item.is_null()).collect();
    let is_record = |item: &&Value| {
        let is_spacy_pair = item[0].is_string();
        is_spacy_pair || item.get("text").is_some() || item.get("tokens").is_some()
    };
    (!records.is_empty() && records.iter().all(is_record)).then_some(records)
}

/// Finds tokens in their text, with only white space between them.
pub(super) fn locate_tokens(text: &str, tokens: &[String]) -> Option<Located> {
    let mut ranges = Vec::with_capacity(tokens.len());
    let mut end = 0;
    for token in tokens {
        let rest = &text[end..];
        let gap = if token == BLANK_TOKEN {
            // Of two spaces, the first follows the previous token and the second is this one.
            usize::from(rest.starts_with("  "))
        } else {
            rest.len() - rest.trim_start().len()
        };
        if !rest[gap..].starts_with(token.as_str()) {
            return None;
        }
        let start = end + gap;
        end = start + token.len();
        ranges.push(start..end);
    }
    Some(Located::new(tokens.to_vec(), ranges))
}
