//! Finds the text, tokens and labels among the fields of a JSON record.

use std::path::Path;

use phrasemark_io::{Error, Result, excerpt};
use phrasemark_runtime::Located;
use phrasemark_table::Column;
use serde_json::{Map, Value};

use super::document::{Document, Labels};
use super::json_spans::{self, may_be_spans};
use crate::notation::is_clear_tag;
use crate::notes::{Notes, Oddity};
use crate::rows::Request;
use crate::tagged::Wanted;
use crate::tags::parse_all;

const TEXTS: &[&str] = &["text", "content", "sentence", "body", "data"];
const TOKENS: &[&str] = &["tokens", "words"];
/// The fields of a record's own labels, in order of preference. `entities` is one only if there is no other.
const GOLD: &[&str] = &[
    "gold_entities",
    "ner_tags",
    "tags",
    "ner",
    "labels",
    "label",
    "spans",
    "ents",
    "annotations",
    "completions",
];
const PREDICTED: &[&str] = &[
    "entities",
    "predicted_tags",
    "pred_tags",
    "predicted",
    "predictions",
    "pred",
];

pub(super) struct Record<'a> {
    pub fields: &'a Map<String, Value>,
    pub path: &'a Path,
    pub line: u64,
    pub request: &'a Request,
}

impl Record<'_> {
    fn error(&self, problem: impl Into<String>) -> Error {
        Error::at_line(self.path, self.line, problem)
    }

    fn field(&self, name: &str) -> Option<&Value> {
        self.fields
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    fn field_names(&self) -> String {
        self.fields
            .keys()
            .take(10)
            .map(|key| excerpt(key))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn text(&self) -> Option<&str> {
        // Label Studio keeps what was imported under `data`, with any name.
        let data = self.fields.get("data").and_then(Value::as_object);
        if let Some(name) = &self.request.columns.text_field {
            let (outer, inner) = name.split_once('.').unwrap_or((name, ""));
            let nested = || {
                self.fields
                    .get(outer)?
                    .pointer(&format!("/{}", inner.replace('.', "/")))
            };
            return self
                .fields
                .get(name)
                .or_else(nested)
                .or_else(|| data?.get(name))
                .and_then(text_of);
        }
        let in_data = || {
            let data = data?;
            let mut strings = data.values().filter(|value| value.is_string());
            let only = strings.next().filter(|_| strings.next().is_none());
            TEXTS
                .iter()
                .find_map(|name| data.get(*name))
                .or(only)
                .and_then(text_of)
        };
        TEXTS
            .iter()
            .find_map(|name| self.field(name).and_then(text_of))
            .or_else(in_data)
    }

    /// Strings, or Prodigy's objects without those for white space.
    fn tokens(&self) -> Result<Option<Vec<String>>> {
        let named = field_name(self.request.columns.token.as_ref());
        let field = named.map_or_else(
            || TOKENS.iter().find_map(|name| self.field(name)),
            |name| self.field(name),
        );
        let Some(items) = field.and_then(Value::as_array) else {
            return Ok(None);
        };
        let mut tokens = Vec::new();
        for item in items {
            match (item.as_str(), item["text"].as_str()) {
                (Some(token), _) => tokens.push(if token.trim().is_empty() {
                    " ".into()
                } else {
                    token.into()
                }),
                (_, Some(token)) => {
                    tokens.extend((!token.trim().is_empty()).then(|| token.to_owned()))
                }
                // spaCy's own JSON has only offsets, so the text is split again.
                _ if item.is_object() => return Ok(None),
                _ => {
                    return Err(self.error(format!(
                        "the token {item} is not a string; write every token in quotes"
                    )));
                }
            }
        }
        Ok(Some(tokens))
    }

    /// Whether the record holds a text, and is not a wrapper round a list of records.
    pub fn has_text(&self) -> bool {
        self.text().is_some() || self.tokens().is_ok_and(|tokens| tokens.is_some())
    }

    fn unlabelled(&self) -> Result<Document> {
        let mut document = match (self.text(), self.tokens()?) {
            (Some(text), None) => Document {
                text: text.into(),
                ..Document::default()
            },
            (None, Some(tokens)) => Document::of_tokens(&tokens),
            (Some(text), Some(tokens)) => match find_in_order(text, &tokens) {
                Some(found) => Document {
                    text: text.into(),
                    tokens: Some(found),
                    ..Document::default()
                },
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

    /// Whether a field holds spans or tags, and not something else under the same name, such as a text's class.
    fn holds_labels(&self, name: &str, document: &Document) -> bool {
        let Some(value @ Value::Array(items)) = self.field(name) else {
            return false;
        };
        let is_clear = |item: &Value| item.as_str().is_some_and(is_clear_tag);
        may_be_spans(value) || document.tokens.is_some() || items.iter().all(is_clear)
    }

    /// The first of `names` that holds labels. One that is empty gives way to one that is not.
    fn find<'n>(
        &self,
        named: Option<&'n Column>,
        names: &[&'n str],
        document: &Document,
    ) -> Result<Option<&'n str>> {
        if let Some(name) = field_name(named) {
            let problem = || {
                format!(
                    "has no list under {}; its fields are {}",
                    excerpt(name),
                    self.field_names()
                )
            };
            return self
                .field(name)
                .filter(|value| value.is_array())
                .map(|_| Some(name))
                .ok_or_else(|| self.error(problem()));
        }
        let found = names
            .iter()
            .copied()
            .filter(|name| self.holds_labels(name, document));
        Ok(found
            .clone()
            .find(|name| self.field(name).is_some_and(|value| !value[0].is_null()))
            .or(found.clone().next()))
    }

    /// The record as a document, or `None` if its annotator rejected it.
    pub fn document(&self, notes: &mut Notes) -> Result<Option<Document>> {
        let mut document = self.unlabelled()?;
        let columns = &self.request.columns;
        let wanted = self.request.wanted;
        let mut predicted = self.find(columns.predicted.as_ref(), PREDICTED, &document)?;
        let named_gold = columns
            .tag
            .as_ref()
            .filter(|_| wanted != Wanted::Predicted || predicted.is_none());
        // Label Studio's short export names the field after the project's own control.
        let has_label_lists = |(_, value): &(&String, &Value)| value[0].get("labels").is_some();
        let other = self
            .fields
            .iter()
            .find(has_label_lists)
            .map(|(name, _)| name.as_str());
        let mut gold = self
            .find(named_gold, GOLD, &document)?
            .or(other)
            .filter(|name| Some(*name) != predicted);
        if gold.is_none() && predicted == Some("entities") {
            document.has_gold_in_entities = true;
            gold = predicted.take();
        }
        if wanted == Wanted::Tokens {
            document.gold = gold.and_then(|name| {
                self.labels(name, &mut document, &mut Notes::default())
                    .ok()?
            });
            return Ok(Some(document));
        }
        let is_rejected = self
            .fields
            .get("answer")
            .is_some_and(|answer| answer == "reject" || answer == "ignore");
        let own_labels = gold.filter(|_| wanted != Wanted::Predicted || predicted.is_none());
        document.gold = own_labels
            .map(|name| self.labels(name, &mut document, notes))
            .transpose()?
            .flatten();
        if is_rejected || self.is_cancelled(gold) {
            notes.add(Oddity::RejectedRecord, self.path, self.line);
            return Ok(None);
        }
        if let Some(name) = predicted.filter(|_| wanted != Wanted::Gold) {
            let labels = self.labels(name, &mut document, notes)?;
            *(if wanted == Wanted::Both {
                &mut document.predicted
            } else {
                &mut document.gold
            }) = labels;
        } else if wanted == Wanted::Both {
            let names = self.field_names();
            return Err(self.error(format!(
                "does not have both gold labels and predicted `entities`; its fields are {names}, so pass --gold and --pred"
            )));
        }
        Ok(Some(document))
    }

    /// Whether every one of Label Studio's annotators skipped the task.
    fn is_cancelled(&self, gold: Option<&str>) -> bool {
        let saved = gold.and_then(|name| json_spans::read(name, self.field(name)?, &[]).ok());
        saved.is_some_and(|saved| saved.annotations == Some(0))
    }

    fn labels(
        &self,
        name: &str,
        document: &mut Document,
        notes: &mut Notes,
    ) -> Result<Option<Labels>> {
        let columns = &self.request.columns;
        let Some(value @ Value::Array(items)) = self.field(name) else {
            return Ok(None);
        };
        let lacks_tags = items.is_empty()
            && name.ends_with("tags")
            && !document.text.is_empty()
            && document.tokens.is_some();
        if may_be_spans(value) && !lacks_tags {
            let saved = json_spans::read(name, value, &columns.tag_names)
                .map_err(|problem| self.error(problem))?;
            if !saved.spans.is_empty() && self.text().is_none() {
                return Err(self.error(
                    "has spans but no text, so they could count characters or tokens; add the text, or give tags",
                ));
            }
            if saved.annotations > Some(1) {
                notes.add(Oddity::SeveralAnnotations, self.path, self.line);
            }
            return document
                .place(&saved.spans, saved.usual_unit, columns.offsets, notes)
                .map(Some);
        }
        if document.tokens.is_none() {
            let words: Vec<String> = document.text.split_whitespace().map(String::from).collect();
            document.tokens =
                find_in_order(&document.text, &words).filter(|_| words.len() == items.len());
        }
        let tokens = document.tokens.as_ref().map_or_else(
            || document.text.split_whitespace().count(),
            |own| own.tokens.len(),
        );
        if tokens != items.len() {
            return Err(self.error(format!(
                "has {tokens} tokens and {} tags in `{name}`; give one tag for each",
                items.len()
            )));
        }
        let texts: Vec<String> = items
            .iter()
            .map(|item| item.as_str().map_or_else(|| item.to_string(), String::from))
            .collect();
        let texts: Vec<&str> = texts.iter().map(|text| text.trim()).collect();
        Ok(Some(Labels::Tags(
            parse_all(&texts, &columns.tag_names).map_err(|problem| self.error(problem))?,
        )))
    }
}

fn field_name(column: Option<&Column>) -> Option<&str> {
    match column? {
        Column::Name(name) => Some(name),
        Column::Number(_) => None,
    }
}

/// A missing text, as pandas writes it, is an empty one.
fn text_of(value: &Value) -> Option<&str> {
    value.as_str().or(value.is_null().then_some(""))
}

/// Finds tokens in their text, with only white space between them.
fn find_in_order(text: &str, tokens: &[String]) -> Option<Located> {
    let mut places = Vec::with_capacity(tokens.len());
    let mut end = 0;
    for token in tokens {
        let rest = &text[end..];
        let start = if token == " " {
            end + usize::from(rest.starts_with("  "))
        } else {
            text.len() - rest.trim_start().len()
        };
        end = start
            + text[start..]
                .starts_with(token.as_str())
                .then_some(token.len())?;
        places.push(start..end);
    }
    Some(Located::new(tokens.to_vec(), places))
}
