//! JSON Lines: a document on each line, whose text is read as plain text with marked phrases;
//! or a paragraph that is already split into tokens, with its phrases' spans.

use std::path::Path;

use phrasemark_io::{Error, Result, excerpt};
use serde::Deserialize;
use serde_json::Value;

use super::marked;
use crate::source::Piece;
use crate::text::{CLOSE, OPEN, Text};

/// Where text is looked for, in this order, unless a field is named.
const FIELDS: [&str; 7] = [
    "text", "content", "body", "contents", "article", "sentence", "tokens",
];

/// The field that makes a record's `tokens` count as they are. Many datasets have other things under `spans`.
pub(super) const SPANS: &str = "phrase_spans";

pub(super) fn is_json(head: &str, path: &Path) -> Result<bool> {
    let head = head.trim_start();
    let opens_object = |text: &str| {
        let key = text
            .strip_prefix('{')
            .and_then(|inside| inside.trim_start().strip_prefix('"')?.split_once('"'));
        // Tokenised text has spaces within its quotes.
        key.is_some_and(|(name, rest)| !name.starts_with(' ') && rest.trim_start().starts_with(':'))
    };
    if head
        .strip_prefix('[')
        .is_some_and(|list| opens_object(list.trim_start()))
    {
        return Err(Error::in_file(
            path,
            "is one JSON list; write an object on each line, as `jq -c '.[]'` does",
        ));
    }
    // A title or a comment above the records must get its message, and not make them plain text.
    let is_record = |line: &str| opens_object(line) && serde_json::from_str::<Value>(line).is_ok();
    Ok(opens_object(head)
        || head
            .lines()
            .filter(|line| !line.trim().is_empty())
            .nth(1)
            .is_some_and(is_record))
}

/// Parses one line.
pub(super) fn record(line: &str) -> Result<Value, String> {
    serde_json::from_str(line).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 ", " at ");
        format!("is not one whole JSON value ({cause}); write an object on each line")
    })
}

pub(super) fn text_of(record: &Value, field: Option<&str>) -> Result<String, String> {
    let named = |name: &str| {
        record
            .as_object()?
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    };
    let value = match field {
        Some(field) => record
            .get(field)
            .or_else(|| record.pointer(&format!("/{}", field.replace('.', "/")))),
        None => FIELDS
            .into_iter()
            .find_map(named)
            .or(record.is_string().then_some(record)),
    };
    match value {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Null) => Ok(String::new()),
        Some(Value::Array(items)) if items.iter().all(Value::is_string) => Ok(items
            .iter()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join(" ")),
        _ => {
            let keys: Vec<String> = record
                .as_object()
                .into_iter()
                .flatten()
                .take(10)
                .map(|(key, _)| excerpt(key))
                .collect();
            let wanted = excerpt(field.unwrap_or(FIELDS[0]));
            Err(format!(
                "has no text under {wanted}; its fields are [{}], so name one with --text-field",
                keys.join(", ")
            ))
        }
    }
}

fn add_tokens(record: &Value, text: &mut Text) -> Result<(), String> {
    let tokens = Vec::<&str>::deserialize(&record["tokens"])
        .map_err(|error| format!("its `tokens` are not a list of strings ({error})"))?;
    if let Some(token) = tokens.iter().find(|token| {
        token.is_empty() || token.contains(|c: char| c.is_whitespace() || c.is_control())
    }) {
        let token = excerpt(token);
        return Err(format!(
            "the token {token} is empty, or holds white space or a control character; drop it, or split it and give it a span"
        ));
    }
    const FORM: &str = "give each as its first token's place, from 0, and the place after its last";
    let mut spans = Vec::<[usize; 2]>::deserialize(&record[SPANS])
        .map_err(|error| format!("its spans are not pairs ({error}); {FORM}"))?;
    spans.sort_unstable();
    if let Some([start, end]) = spans
        .iter()
        .find(|[start, end]| start >= end || *end > tokens.len())
    {
        return Err(format!(
            "the span [{start}, {end}] does not lie within its {} tokens; {FORM}",
            tokens.len()
        ));
    } else if let Some([first, second]) = spans
        .array_windows()
        .find(|[first, second]| first[1] > second[0])
    {
        return Err(format!(
            "the spans {first:?} and {second:?} overlap; keep one of them"
        ));
    }
    text.push_tokens(&tokens, &spans);
    Ok(())
}

pub(super) fn parse(piece: &Piece, field: Option<&str>) -> Result<Text> {
    let (mut text, mut records) = (Text::default(), 0);
    for (number, line) in piece.lines().filter(|(_, line)| !line.is_empty()) {
        let add = |record: Value| match record.get(SPANS) {
            Some(_) if field.is_none_or(|field| field == "tokens") => {
                add_tokens(&record, &mut text)
            }
            _ => text_of(&record, field)
                .map(|plain| marked::add(&plain.replace([OPEN, CLOSE], ""), &mut text)),
        };
        record(line)
            .and_then(add)
            .map_err(|problem| Error::at_line(&piece.path, number, problem))?;
        records += 1;
    }
    text.records = Some(records);
    Ok(text)
}
