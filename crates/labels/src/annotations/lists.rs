//! A table with a sentence on each row: its tokens in one cell, and its tags or spans in another.

use std::cmp::Reverse;

use phrasemark_io::{Error, Result};
use phrasemark_table::{
    Candidate, Column, Fit, Layout, LineBreaks, Row, Sample, Separator, Settled,
};
use serde_json::{Map, Value};

use super::json_spans::may_be_spans;
use crate::column_names::{GOLD_NAMES, TOKEN_NAMES};
use crate::notation::is_clear_tag;
use crate::request::Request;

/// Which column is which, counted from 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ListColumns {
    text: usize,
    labels: usize,
}

impl ListColumns {
    pub(super) fn describe(self, layout: &Layout) -> String {
        format!(
            "sentences in {}, labels in {}",
            layout.column_name(self.text),
            layout.column_name(self.labels)
        )
    }

    /// A row as the record that it would be in JSON Lines.
    pub(super) fn to_fields(self, row: &Row, layout: &Layout) -> Map<String, Value> {
        let mut fields = Map::new();
        if let Some(header) = layout.header() {
            for (index, name) in header.cells().enumerate() {
                if index != self.text && index != self.labels {
                    fields.insert(name.into(), row.cell(index).into());
                }
            }
        }
        let labels = row.cell(self.labels);
        if let Some(spans) = parse_spans(labels) {
            fields.insert("text".into(), row.raw_cell(self.text).into());
            fields.insert("spans".into(), spans);
        } else {
            fields.insert("tokens".into(), split_items(row.cell(self.text)).into());
            fields.insert("ner_tags".into(), split_tags(labels).into());
        }
        fields
    }

    /// Whether a row's two cells go together, and are more than one token and its tag.
    fn hold_sentence(self, row: &Row, request: &Request) -> bool {
        let text = row.cell(self.text);
        let labels = row.cell(self.labels);
        let labels_are_list = labels.starts_with('[');
        if labels_are_list && parse_spans(labels).is_some_and(|spans| !spans[0].is_null()) {
            return true;
        }
        let tags = split_tags(labels);
        let may_be_integers = labels_are_list || !request.columns.tag_names.is_empty();
        let is_integer = |tag: &String| may_be_integers && tag.parse::<u32>().is_ok();
        let has_tags = tags.iter().any(|tag| is_clear_tag(tag)) || tags.iter().all(is_integer);
        let is_sentence = tags.len() > 1 || (labels_are_list && text.starts_with('['));
        is_sentence && has_tags && split_items(text).len() == tags.len()
    }
}

/// Chooses the layout and the two columns under which most rows of a sample are sentences.
pub(crate) fn settle_lists(sample: &Sample, request: &Request) -> Result<Settled<ListColumns>> {
    let mut choices = request.columns.choices(LineBreaks::AllowedInQuotes)?;
    choices
        .separators
        .retain(|separator| *separator != Separator::Spaces);
    sample.settle(&choices, |candidate| fit(candidate, request))
}

fn fit(candidate: &Candidate, request: &Request) -> Result<Fit<ListColumns>> {
    let mut best = None;
    let mut best_count = 0;
    for columns in column_pairs(candidate, request)? {
        let sentences = candidate
            .data()
            .filter(|row| columns.hold_sentence(row, request));
        let count = sentences.count();
        if count > best_count {
            best = Some(columns);
            best_count = count;
        }
    }
    // Many rows may have no span, but a stray row among tokens must not count.
    if 10 * best_count < candidate.data().count() {
        best = None;
    }
    let Some(columns) = best else {
        return Err(Error::in_file(
            candidate.layout.path(),
            "has no column of tags that match the tokens of another; give a tag for each token",
        ));
    };
    // A plausible header only breaks a tie.
    let has_header = candidate.layout.header().is_some_and(|header| {
        let name = header.cell(columns.labels);
        !is_clear_tag(name) && split_tags(name).len() == 1
    });
    let score = 2 * best_count as u32 + u32::from(has_header);
    Ok(Fit { score, columns })
}

/// The pairs of columns to try, the likeliest first.
fn column_pairs(candidate: &Candidate, request: &Request) -> Result<Vec<ListColumns>> {
    let text_names = [TOKEN_NAMES, &["sentence"]].concat();
    let mut text_columns = possible_columns(candidate, &request.columns.token, &text_names)?;
    let label_columns = possible_columns(candidate, &request.columns.tag, GOLD_NAMES)?;
    // With spans, nothing shows which column is the text but its length.
    let total_length =
        |index: usize| -> usize { candidate.data().map(|row| row.cell(index).len()).sum() };
    text_columns.sort_by_cached_key(|index| Reverse(total_length(*index)));

    let mut pairs = Vec::new();
    for &labels in label_columns.iter().rev() {
        for &text in &text_columns {
            if text != labels {
                pairs.push(ListColumns { text, labels });
            }
        }
    }
    Ok(pairs)
}

/// The column that the user chose, or the first of `names` in the header, or else every column.
fn possible_columns(
    candidate: &Candidate,
    chosen: &Option<Column>,
    names: &[&str],
) -> Result<Vec<usize>> {
    let width = candidate.width();
    let named = match chosen {
        Some(column) => Some(candidate.layout.find(column, width)?),
        None => candidate.layout.find_any(names),
    };
    let is_possible = |index: &usize| named.is_none_or(|named| named == *index);
    Ok((0..width).filter(is_possible).collect())
}

/// Whether a cell starts as a printed list of strings does.
fn starts_string_list(cell: &str) -> bool {
    cell.starts_with("['") || cell.starts_with("[\"")
}

/// The items of a cell: words with spaces between, or a list as Python, NumPy or JSON prints it.
fn split_items(cell: &str) -> Vec<String> {
    if !starts_string_list(cell) || !cell.ends_with(']') {
        return cell.split_ascii_whitespace().map(String::from).collect();
    }
    serde_json::from_str(cell).unwrap_or_else(|_| quoted_strings(&cell[1..cell.len() - 1]))
}

/// Every string in single or double quotes, whatever stands between them.
fn quoted_strings(text: &str) -> Vec<String> {
    let mut strings = Vec::new();
    let mut chars = text.chars();
    while let Some(quote) = chars.find(|c| matches!(c, '\'' | '"')) {
        let mut string = String::new();
        while let Some(c) = chars.next()
            && c != quote
        {
            if c != '\\' {
                string.push(c);
            } else if let Some(escaped) = chars.next() {
                string.push(escaped);
            }
        }
        strings.push(string);
    }
    strings
}

/// Tags may also have commas between them, and integers have no quotes.
fn split_tags(cell: &str) -> Vec<String> {
    if starts_string_list(cell) {
        return split_items(cell);
    }
    cell.split([' ', ',', '\n', '[', ']'])
        .filter(|tag| !tag.is_empty())
        .map(String::from)
        .collect()
}

/// Spans as JSON, as in Label Studio's CSV, or as Python prints them. An empty cell has no span.
fn parse_spans(cell: &str) -> Option<Value> {
    if cell.is_empty() {
        return Some(Value::Array(Vec::new()));
    }
    let from_python = || cell.replace('\'', "\"").replace('(', "[").replace(')', "]");
    let parsed = serde_json::from_str(cell).or_else(|_| serde_json::from_str(&from_python()));
    parsed.ok().filter(may_be_spans)
}
