//! Spans in JSON, as doccano, Prodigy, Label Studio, spaCy and phrasemark write them.

use phrasemark_io::internal::excerpt;
use serde_json::Value;

use super::resolve::SavedSpan;
use crate::offsets::Offsets;

/// Where a span keeps one of its members.
struct Member {
    /// Its index, if the span is a list.
    index: usize,
    /// Its possible names, if the span is an object.
    names: &'static [&'static str],
}

const START: Member = Member {
    index: 0,
    names: &["start", "start_offset", "start_char", "begin"],
};
const END: Member = Member {
    index: 1,
    names: &["end", "end_offset", "end_char"],
};
const TYPE: Member = Member {
    index: 2,
    names: &[
        "label",
        "labels",
        "type",
        "entity_group",
        "entity",
        "tag",
        "category",
    ],
};

impl Member {
    fn find<'a>(&self, span: &'a Value) -> Option<&'a Value> {
        let by_name = || self.names.iter().find_map(|name| span.get(name));
        span.get(self.index).or_else(by_name)
    }

    /// An offset may be written as `3.0`.
    fn find_offset(&self, span: &Value) -> Option<usize> {
        let number = self.find(span)?.as_f64()?;
        (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
    }
}

/// The spans of one field.
pub(super) struct SavedSpans {
    pub spans: Vec<SavedSpan>,
    /// The unit that the tool with this layout counts in.
    pub usual_unit: Offsets,
    /// Whether more than one of Label Studio's annotators finished the task.
    pub has_several_annotations: bool,
}

/// Whether a value is a list whose items could be spans. A list of strings or numbers is not.
pub(super) fn may_be_spans(value: &Value) -> bool {
    value
        .as_array()
        .is_some_and(|items| items.iter().all(|item| item.is_array() || item.is_object()))
}

/// Whether a field holds Label Studio's annotations, and all of them were cancelled.
pub(super) fn is_skipped_task(value: &Value) -> bool {
    let annotations = value
        .as_array()
        .and_then(|items| finished_annotations(items));
    annotations.is_some_and(|finished| finished.is_empty())
}

/// Reads the items of the field `field`. A type that is an integer is an index into `names`.
pub(super) fn read(field: &str, items: &[Value], names: &[String]) -> Result<SavedSpans, String> {
    let annotations = finished_annotations(items);
    let items = match &annotations {
        Some(finished) => spans_of_best_annotation(finished),
        None => items.iter().collect(),
    };
    let mut spans = Vec::new();
    for item in &items {
        if item["answer"] != "reject" {
            spans.extend(read_span(field, item, names)?);
        }
    }
    Ok(SavedSpans {
        spans,
        usual_unit: usual_unit(field, &items),
        has_several_annotations: annotations.is_some_and(|finished| finished.len() > 1),
    })
}

/// If the items are Label Studio's annotations, those that were not cancelled.
fn finished_annotations(items: &[Value]) -> Option<Vec<&Value>> {
    if items.iter().all(|item| item.get("result").is_none()) {
        return None;
    }
    let is_finished = |item: &&Value| item["was_cancelled"] != true && item["skipped"] != true;
    Some(items.iter().filter(is_finished).collect())
}

/// The spans of the annotation that is the ground truth, or else of the first.
fn spans_of_best_annotation<'a>(annotations: &[&'a Value]) -> Vec<&'a Value> {
    let ground_truth = annotations.iter().find(|item| item["ground_truth"] == true);
    let Some(best) = ground_truth.or(annotations.first()) else {
        return Vec::new();
    };
    let Some(results) = best["result"].as_array() else {
        return Vec::new();
    };
    // The results without labels are choices, relations and notes.
    let values = results.iter().map(|result| &result["value"]);
    values
        .filter(|value| value.get("labels").is_some())
        .collect()
}

/// doccano's page is JavaScript, and it saves the page's own offsets.
fn usual_unit(field: &str, items: &[&Value]) -> Offsets {
    let is_doccano = |item: &&Value| {
        item.get("start_offset").is_some() || (item.is_array() && field.starts_with("label"))
    };
    if items.iter().any(is_doccano) {
        Offsets::Utf16
    } else {
        Offsets::Chars
    }
}

/// Reads one item, which gives a span for each of its types.
fn read_span(field: &str, item: &Value, names: &[String]) -> Result<Vec<SavedSpan>, String> {
    let malformed = || {
        let shown = excerpt(&item.to_string());
        format!("{shown} in `{field}` is not a span with a start, an end and a type")
    };
    let start = START.find_offset(item).ok_or_else(malformed)?;
    let end = END.find_offset(item).ok_or_else(malformed)?;
    let kinds = match TYPE.find(item).ok_or_else(malformed)? {
        Value::Array(several) => several.as_slice(),
        one => std::slice::from_ref(one),
    };
    let offsets = start..end;
    let mut spans = Vec::new();
    for kind in kinds {
        spans.push(SavedSpan {
            parts: vec![offsets.clone()],
            kind: type_name(kind, names)?,
            quoted: item["text"].as_str().map(String::from),
        });
    }
    Ok(spans)
}

/// A type's name, with single spaces between its words.
fn type_name(kind: &Value, names: &[String]) -> Result<String, String> {
    let name = match kind.as_u64() {
        Some(index) => names.get(index as usize).map(String::as_str),
        None => kind.as_str(),
    };
    let words: Vec<&str> = name.unwrap_or_default().split_whitespace().collect();
    if words.is_empty() {
        return Err(format!(
            "the type {} is no name; if types are numbers, pass --tag-names",
            excerpt(&kind.to_string())
        ));
    }
    Ok(words.join(" "))
}
