//! Finds and reads the gold and predicted labels among the fields of a JSON record.

use phrasemark_io::Result;
use phrasemark_io::internal::excerpt;
use serde_json::Value;

use super::document::{Document, Labels};
use super::json_spans::{self, may_be_spans};
use super::record::{Record, field_name, locate_tokens};
use super::resolve::Unit;
use crate::notation::{is_clear_tag, parse_tags};
use crate::notes::{Notes, Oddity};
use crate::request::Wanted;

/// The fields of a record's own labels, in order of preference. `entities` is one only if there is
/// no other.
const GOLD_FIELDS: &[&str] = &[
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
/// The fields of predictions, in order of preference.
const PREDICTED_FIELDS: &[&str] = &[
    "entities",
    "predicted_tags",
    "pred_tags",
    "predicted",
    "predictions",
    "pred",
];

/// A record as a document with the labels that are wanted, or `None` if its annotator rejected it.
pub(super) fn labelled_document(record: &Record, notes: &mut Notes) -> Result<Option<Document>> {
    let mut document = record.unlabelled_document()?;
    let fields = LabelFields::find(record, &mut document)?;
    let wanted = record.request.wanted;

    // When only tokens are wanted, faulty labels are no error and give no warning.
    if wanted == Wanted::Tokens {
        if let Some(name) = fields.gold {
            let labels = read_labels(record, name, &mut document, &mut Notes::default());
            document.gold = labels.unwrap_or(None);
        }
        return Ok(Some(document));
    }

    let prefers_predictions = wanted == Wanted::Predicted && fields.predicted.is_some();
    if !prefers_predictions && let Some(name) = fields.gold {
        document.gold = read_labels(record, name, &mut document, notes)?;
    }
    if is_rejected(record, fields.gold) {
        document.note(Oddity::RejectedRecord, notes);
        return Ok(None);
    }
    match (wanted, fields.predicted) {
        (Wanted::Predicted, Some(name)) => {
            document.gold = read_labels(record, name, &mut document, notes)?;
        }
        (Wanted::Both, Some(name)) => {
            document.predicted = read_labels(record, name, &mut document, notes)?;
        }
        (Wanted::Both, None) => {
            return Err(record.error(format!(
                "does not have both gold labels and predicted `entities`; its fields are {}, so \
                 pass --gold and --pred",
                record.field_names()
            )));
        }
        _ => {}
    }
    Ok(Some(document))
}

/// The names of the fields that hold a record's labels.
struct LabelFields<'a> {
    gold: Option<&'a str>,
    predicted: Option<&'a str>,
}

impl<'a> LabelFields<'a> {
    /// Also records in `document` whether `entities` is the gold field.
    fn find(record: &Record<'a>, document: &mut Document) -> Result<Self> {
        let columns = &record.request.columns;
        let chosen_predicted = field_name(&columns.predicted);
        let mut predicted = find_field(record, chosen_predicted, PREDICTED_FIELDS, document)?;

        // A file of predictions need not have the field that the user named for the gold file.
        let is_gold_unused = record.request.wanted == Wanted::Predicted && predicted.is_some();
        let chosen_gold = if is_gold_unused {
            None
        } else {
            field_name(&columns.tag)
        };
        let mut gold = find_field(record, chosen_gold, GOLD_FIELDS, document)?
            .or_else(|| label_studio_field(record))
            .filter(|name| Some(*name) != predicted);
        if gold.is_none() && predicted == Some("entities") {
            document.has_gold_in_entities = true;
            gold = predicted.take();
        }
        Ok(Self { gold, predicted })
    }
}

/// The `chosen` field, or else the first of `names` that holds labels. One that is empty gives way
/// to one that is not.
fn find_field<'a>(
    record: &Record,
    chosen: Option<&'a str>,
    names: &[&'a str],
    document: &Document,
) -> Result<Option<&'a str>> {
    if let Some(name) = chosen {
        if record.field(name).is_some_and(Value::is_array) {
            return Ok(Some(name));
        }
        return Err(record.error(format!(
            "has no list under {}; its fields are {}",
            excerpt(name),
            record.field_names()
        )));
    }
    let mut first_empty = None;
    for &name in names {
        let Some(value) = record.field(name) else {
            continue;
        };
        if !holds_labels(value, document) {
            continue;
        }
        if !value[0].is_null() {
            return Ok(Some(name));
        }
        first_empty.get_or_insert(name);
    }
    Ok(first_empty)
}

/// Whether a field holds spans or tags, and not something else of that name, such as a text's
/// class.
fn holds_labels(value: &Value, document: &Document) -> bool {
    let Value::Array(items) = value else {
        return false;
    };
    let is_tag = |item: &Value| item.as_str().is_some_and(is_clear_tag);
    may_be_spans(value) || document.tokens.is_some() || items.iter().all(is_tag)
}

/// Label Studio's short export names the field after the project's own control.
fn label_studio_field<'a>(record: &Record<'a>) -> Option<&'a str> {
    let mut fields = record.fields.iter();
    let (name, _) = fields.find(|(_, value)| value[0].get("labels").is_some())?;
    Some(name)
}

/// Whether Prodigy's annotator rejected the record, or every one of Label Studio's skipped it.
fn is_rejected(record: &Record, gold_field: Option<&str>) -> bool {
    let answer = record.fields.get("answer").and_then(Value::as_str);
    if matches!(answer, Some("reject" | "ignore")) {
        return true;
    }
    if let Some(name) = gold_field
        && let Some(value) = record.field(name)
    {
        return json_spans::is_skipped_task(value);
    }
    false
}

/// Reads a field as spans or as tags. Tags for a document with no tokens give it some.
fn read_labels(
    record: &Record,
    name: &str,
    document: &mut Document,
    notes: &mut Notes,
) -> Result<Option<Labels>> {
    let Some(value @ Value::Array(items)) = record.field(name) else {
        return Ok(None);
    };
    // An empty list of spans is no entity, but an empty list of tags is too few.
    let lacks_tags = items.is_empty()
        && name.ends_with("tags")
        && !document.text.is_empty()
        && document.tokens.is_some();
    if may_be_spans(value) && !lacks_tags {
        read_spans(record, name, items, document, notes).map(Some)
    } else {
        read_tags(record, name, items, document).map(Some)
    }
}

fn read_spans(
    record: &Record,
    name: &str,
    items: &[Value],
    document: &Document,
    notes: &mut Notes,
) -> Result<Labels> {
    let columns = &record.request.columns;
    let saved = json_spans::read(name, items, &columns.tag_names)
        .map_err(|problem| record.error(problem))?;
    if !saved.spans.is_empty() && record.text().is_none() {
        return Err(record.error(
            "has spans but no text, so they could count characters or tokens; add the text, or \
             give tags",
        ));
    }
    if saved.has_several_annotations {
        document.note(Oddity::SeveralAnnotations, notes);
    }
    let unit = Unit::new(columns.offsets, saved.usual_unit);
    document.resolve_spans(&saved.spans, unit, notes)
}

fn read_tags(
    record: &Record,
    name: &str,
    items: &[Value],
    document: &mut Document,
) -> Result<Labels> {
    let token_count = match &document.tokens {
        Some(located) => located.tokens.len(),
        None => document.text.split_whitespace().count(),
    };
    if token_count != items.len() {
        return Err(record.error(format!(
            "has {token_count} tokens and {} tags in `{name}`; give one tag for each",
            items.len()
        )));
    }
    if document.tokens.is_none() {
        let words: Vec<String> = document.text.split_whitespace().map(String::from).collect();
        document.tokens = locate_tokens(&document.text, &words);
    }

    let as_text = |item: &Value| match item {
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    };
    let texts: Vec<String> = items.iter().map(as_text).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let tags = parse_tags(&texts, &record.request.columns.tag_names);
    tags.map(Labels::Tags)
        .map_err(|problem| record.error(problem))
}
