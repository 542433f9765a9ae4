//! JSON Lines: a document on each line, whose text is read as plain text with marked phrases.

use std::path::Path;

use phrasemark_io::{Error, Result, excerpt};
use serde_json::Value;

use super::marked;
use crate::source::Piece;
use crate::text::{CLOSE, OPEN, Text};

/// Where text is looked for, in this order, unless a field is named.
const FIELDS: [&str; 7] = ["text", "content", "body", "contents", "article", "sentence", "tokens"];

pub(super) fn is_json(head: &str, path: &Path) -> Result<bool> {
    let head = head.trim_start();
    let opens_object = |text: &str| {
        let key = text.strip_prefix('{').and_then(|inside| inside.trim_start().strip_prefix('"')?.split_once('"'));
        // Tokenised text has spaces within its quotes.
        key.is_some_and(|(name, rest)| !name.starts_with(' ') && rest.trim_start().starts_with(':'))
    };
    if head.strip_prefix('[').is_some_and(|list| opens_object(list.trim_start())) {
        return Err(Error::in_file(path, "is one JSON list; write an object on each line, as `jq -c '.[]'` does"));
    }
    // A title or a comment above the records must get its message, and not make them plain text.
    let is_record = |line: &str| opens_object(line) && serde_json::from_str::<Value>(line).is_ok();
    Ok(opens_object(head) || head.lines().filter(|line| !line.trim().is_empty()).nth(1).is_some_and(is_record))
}

fn text_of(record: &Value, field: Option<&str>) -> Result<String, String> {
    let named =
        |name: &str| record.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    let value = match field {
        Some(field) => record.get(field).or_else(|| record.pointer(&format!("/{}", field.replace('.', "/")))),
        None => FIELDS.into_iter().find_map(named).or(record.is_string().then_some(record)),
    };
    match value {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Null) => Ok(String::new()),
        Some(Value::Array(items)) if items.iter().all(Value::is_string) => {
            Ok(items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "))
        }
        _ => {
            let keys: Vec<String> =
                record.as_object().into_iter().flatten().take(10).map(|(key, _)| excerpt(key)).collect();
            let wanted = excerpt(field.unwrap_or(FIELDS[0]));
            Err(format!(
                "has no text under {wanted}; its fields are [{}], so name one with --text-field",
                keys.join(", ")
            ))
        }
    }
}

pub(super) fn parse(piece: &Piece, field: Option<&str>) -> Result<Text> {
    let (mut plain, mut records) = (String::new(), 0);
    for (number, line) in piece.lines().filter(|(_, line)| !line.is_empty()) {
        let not_json = |error: serde_json::Error| {
            let cause = error.to_string().replace(" at line 1 ", " at ");
            format!("is not one whole JSON value ({cause}); write an object on each line")
        };
        let text = serde_json::from_str(line).map_err(not_json).and_then(|record| text_of(&record, field));
        plain.extend(text.map_err(|problem| Error::at_line(&piece.path, number, problem))?.split([OPEN, CLOSE]));
        plain.push('\n');
        records += 1;
    }
    let mut text = marked::parse(&plain);
    text.records = Some(records);
    Ok(text)
}
