//! Spans in JSON, as doccano, Prodigy, Label Studio, spaCy and phrasemark write them.

use phrasemark_io::excerpt;
use serde_json::Value;

use super::offsets::{Offsets, SavedSpan};

const STARTS: &[&str] = &["start", "start_offset", "start_char", "begin"];
const ENDS: &[&str] = &["end", "end_offset", "end_char"];
const TYPES: &[&str] = &[
    "label",
    "labels",
    "type",
    "entity_group",
    "entity",
    "tag",
    "category",
];

/// The spans of one field.
pub(super) struct SavedSpans {
    pub spans: Vec<SavedSpan>,
    /// The unit that the tool with this layout counts in.
    pub usual_unit: Offsets,
    /// How many of Label Studio's annotators finished the task, if any started it.
    pub annotations: Option<usize>,
}

/// Whether a value is a list whose items could be spans. A list of strings or numbers is not.
pub(super) fn may_be_spans(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|items| items.iter().all(|item| item.is_array() || item.is_object()))
}

pub(super) fn read(field: &str, value: &Value, names: &[String]) -> Result<SavedSpans, String> {
    let mut items: Vec<&Value> = value.as_array().into_iter().flatten().collect();
    let mut annotations = None;
    if items.iter().any(|item| item.get("result").is_some()) {
        items.retain(|item| item["was_cancelled"] != true && item["skipped"] != true);
        annotations = Some(items.len());
        let chosen = items
            .iter()
            .find(|item| item["ground_truth"] == true)
            .or(items.first());
        let results = chosen
            .and_then(|item| item["result"].as_array())
            .into_iter()
            .flatten();
        // The other results are choices, relations and notes.
        items = results
            .map(|result| &result["value"])
            .filter(|value| value.get("labels").is_some())
            .collect();
    }
    // doccano's page is JavaScript, and it saves the page's own offsets.
    let is_doccano = |item: &&Value| {
        item.get("start_offset").is_some() || (item.is_array() && field.starts_with("label"))
    };
    let usual_unit = if items.iter().any(is_doccano) {
        Offsets::Utf16
    } else {
        Offsets::Chars
    };
    let mut spans = Vec::new();
    for item in items.into_iter().filter(|item| item["answer"] != "reject") {
        let problem = || {
            format!(
                "{} in `{field}` is not a span with a start, an end and a type",
                excerpt(&item.to_string())
            )
        };
        let start = offset(item, 0, STARTS).ok_or_else(problem)?;
        let end = offset(item, 1, ENDS).ok_or_else(problem)?;
        let kinds = match part(item, 2, TYPES).ok_or_else(problem)? {
            Value::Array(several) => several.iter().collect(),
            one => vec![one],
        };
        for kind in kinds {
            let quoted = item["text"].as_str().map(String::from);
            spans.push(SavedSpan {
                parts: std::iter::once(start..end).collect(),
                kind: type_name(kind, names)?,
                quoted,
            });
        }
    }
    Ok(SavedSpans {
        spans,
        usual_unit,
        annotations,
    })
}

/// A part of a span: by its place in a list, or by its name in an object.
fn part<'a>(item: &'a Value, place: usize, names: &[&str]) -> Option<&'a Value> {
    item.get(place)
        .or_else(|| names.iter().find_map(|name| item.get(name)))
}

fn offset(item: &Value, place: usize, names: &[&str]) -> Option<usize> {
    let number = part(item, place, names)?.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

fn type_name(kind: &Value, names: &[String]) -> Result<String, String> {
    let numbered = kind.as_u64().and_then(|number| names.get(number as usize));
    let name = kind
        .as_str()
        .or(numbered.map(String::as_str))
        .filter(|name| !name.trim().is_empty());
    let problem = || {
        format!(
            "the type {} is no name; if types are numbers, pass --tag-names",
            excerpt(&kind.to_string())
        )
    };
    Ok(name
        .ok_or_else(problem)?
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" "))
}
