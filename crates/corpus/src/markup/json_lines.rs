//! JSON Lines. Each line is a document whose text is read as plain text with marked phrases, or a
//! paragraph that is already split into tokens, with its phrases' spans.

use std::ops::Range;
use std::path::Path;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{marked, pretokenised};
use crate::piece::{Piece, trim_line};
use crate::text::{CLOSE, OPEN, Text};

/// Where text is looked for, in this order, unless a field is named.
const TEXT_FIELDS: [&str; 7] = [
    "text", "content", "body", "contents", "article", "sentence", "tokens",
];
/// The field that makes a record's `tokens` count as they are. Many datasets have other things
/// under `spans`.
pub(super) const SPANS_FIELD: &str = "phrase_spans";
/// How many of a record's fields an error lists.
const MAX_FIELDS_SHOWN: usize = 10;

/// Whether a file starts as JSON Lines do. One JSON list of objects is an error.
pub(super) fn is_json_lines(head: &str, path: &Path) -> Result<bool> {
    let head = head.trim_start();
    if let Some(items) = head.strip_prefix('[')
        && starts_object(items.trim_start())
    {
        return Err(Error::in_file(
            path,
            "is one JSON list; write an object on each line, as `jq -c '.[]'` does",
        ));
    }
    if starts_object(head) {
        return Ok(true);
    }
    // A title or a comment above the records must be reported, and not make them plain text.
    let second_line = head.lines().filter(|line| !line.trim().is_empty()).nth(1);
    Ok(second_line.is_some_and(|line| starts_object(line) && parse_record(line).is_ok()))
}

/// Whether text starts as `{"key":` does.
fn starts_object(text: &str) -> bool {
    if let Some(inside) = text.strip_prefix('{')
        && let Some(after_quote) = inside.trim_start().strip_prefix('"')
        && let Some((key, rest)) = after_quote.split_once('"')
    {
        // Tokenised text has spaces within its quotes.
        return !key.starts_with(' ') && rest.trim_start().starts_with(':');
    }
    false
}

pub(super) fn parse(piece: &Piece, text_field: Option<&str>) -> Result<Text> {
    let mut text = Text::default();
    let mut records = 0;
    for (number, line) in (piece.first_line..).zip(piece.text.lines()) {
        let line = trim_line(line);
        if line.is_empty() {
            continue;
        }
        add_record(line, text_field, &mut text)
            .map_err(|problem| Error::at_line(&piece.path, number, problem))?;
        records += 1;
    }
    text.records = Some(records);
    Ok(text)
}

fn add_record(line: &str, text_field: Option<&str>, text: &mut Text) -> Result<(), String> {
    let record = parse_record(line)?;
    let wants_tokens = text_field.is_none_or(|field| field == "tokens");
    if wants_tokens && record.get(SPANS_FIELD).is_some() {
        return add_tokens(&record, text);
    }
    let plain = text_of(&record, text_field)?;
    marked::add(&plain.replace([OPEN, CLOSE], ""), text);
    Ok(())
}

fn add_tokens(record: &Value, text: &mut Text) -> Result<(), String> {
    let tokens = Vec::<&str>::deserialize(&record["tokens"])
        .map_err(|error| format!("its `tokens` are not a list of strings ({error})"))?;
    pretokenised::check_tokens(&tokens)?;

    let spans = Vec::<[usize; 2]>::deserialize(&record[SPANS_FIELD]).map_err(|error| {
        let remedy = pretokenised::SPAN_REMEDY;
        format!("its spans are not pairs ({error}); {remedy}")
    })?;
    let mut phrases: Vec<Range<usize>> = spans.into_iter().map(|[start, end]| start..end).collect();
    pretokenised::sort_and_check_phrases(&mut phrases, tokens.len())?;

    text.push_tokens(&tokens, &phrases);
    Ok(())
}

pub(super) fn parse_record(line: &str) -> Result<Value, String> {
    serde_json::from_str(line).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 ", " at ");
        format!("is not one whole JSON value ({cause}); write an object on each line")
    })
}

/// A record's text. A list of strings is joined with spaces.
pub(super) fn text_of(record: &Value, text_field: Option<&str>) -> Result<String, String> {
    let value = match text_field {
        Some(field) => named_field(record, field),
        None => default_field(record),
    };
    match value {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Null) => Ok(String::new()),
        Some(Value::Array(items)) if items.iter().all(Value::is_string) => {
            let words: Vec<&str> = items.iter().filter_map(Value::as_str).collect();
            Ok(words.join(" "))
        }
        _ => Err(no_text(record, text_field.unwrap_or(TEXT_FIELDS[0]))),
    }
}

/// The field with this name, or else the nested one that its dots lead to.
fn named_field<'a>(record: &'a Value, name: &str) -> Option<&'a Value> {
    let nested = || record.pointer(&format!("/{}", name.replace('.', "/")));
    record.get(name).or_else(nested)
}

/// The first of [`TEXT_FIELDS`] that the record has, in any case. A bare string is its own text.
fn default_field(record: &Value) -> Option<&Value> {
    if record.is_string() {
        return Some(record);
    }
    let fields = record.as_object()?;
    for name in TEXT_FIELDS {
        for (key, value) in fields {
            if key.eq_ignore_ascii_case(name) {
                return Some(value);
            }
        }
    }
    None
}

fn no_text(record: &Value, wanted: &str) -> String {
    let mut keys = Vec::new();
    if let Some(fields) = record.as_object() {
        keys.extend(fields.keys().take(MAX_FIELDS_SHOWN).map(|key| excerpt(key)));
    }
    format!(
        "has no text under {}; its fields are [{}], so name one with --text-field",
        excerpt(wanted),
        keys.join(", ")
    )
}
