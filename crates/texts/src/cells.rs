//! Labels and texts as they stand in cells.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// What starts a label in fastText's files.
pub(crate) const FASTTEXT_PREFIX: &str = "__label__";
/// What a table says where a classifier gives no label.
pub const NONE: &str = "none";

fn is_formula(text: &str) -> bool {
    let starts_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    text.starts_with(['\t', '\r']) || starts_formula && !is_number(text)
}

/// Whether a text is a number in digits.
pub(crate) fn is_number(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

/// Puts an apostrophe before a text that a spreadsheet would run as a formula.
pub fn as_spreadsheet_text(text: &str) -> Cow<'_, str> {
    if is_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// The labels in a cell: one, several with `separator` between them, or a list such as `['a', 'b']`.
pub(crate) fn labels_in(cell: &str, separator: Option<&str>) -> Vec<String> {
    let cell = cell.trim();
    let cell = cell
        .strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(cell);
    if let Some(labels) = list_in(cell) {
        return distinct(labels.iter().map(String::as_str));
    }
    match separator {
        Some(separator) => distinct(cell.split(separator)),
        None if cell.starts_with(FASTTEXT_PREFIX) => distinct(cell.split(FASTTEXT_PREFIX)),
        None => distinct([cell]),
    }
}

/// The items of a list as JSON or Python writes it.
fn list_in(cell: &str) -> Option<Vec<String>> {
    if !cell.starts_with('[') {
        return None;
    }
    let items: Vec<serde_json::Value> = serde_json::from_str(cell)
        .or_else(|_| serde_json::from_str(&cell.replace('\'', "\"")))
        .ok()?;
    let text_of = |item: serde_json::Value| match item {
        serde_json::Value::String(text) => Some(text),
        serde_json::Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    items.into_iter().map(text_of).collect()
}

/// The labels that are not blank, trimmed, composed (NFC), sorted and each once.
pub(crate) fn distinct<'a>(labels: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let trimmed = labels.into_iter().map(str::trim);
    let mut labels: Vec<String> = trimmed
        .filter(|label| !label.is_empty())
        .map(|label| label.nfc().collect())
        .collect();
    labels.sort();
    labels.dedup();
    labels
}
