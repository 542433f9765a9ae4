//! A table with a sentence on each row: its tokens in one cell, and its tags or spans in another.

use phrasemark_io::{Error, Result};
use phrasemark_table::{Candidate, Fit, Layout, LineBreaks, Row, Sample, Separator, Settled};
use serde_json::{Map, Value};

use super::json_spans::may_be_spans;
use crate::notation::is_clear_tag;
use crate::rows::{GOLD_NAMES, Request, TOKEN_NAMES};

/// Which column is which, counted from 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ListColumns {
    text: usize,
    labels: usize,
}

/// The items of a cell: words with spaces between, or a list as Python, NumPy or JSON prints it.
fn items(cell: &str) -> Vec<String> {
    let inside = cell
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let Some(inside) = inside.filter(|inside| inside.starts_with(['\'', '"'])) else {
        return cell.split_ascii_whitespace().map(String::from).collect();
    };
    if let Ok(items) = serde_json::from_str(cell) {
        return items;
    }
    let mut items = Vec::new();
    let mut chars = inside.chars();
    while let Some(quote) = chars.find(|c| matches!(c, '\'' | '"')) {
        let mut item = String::new();
        while let Some(c) = chars.next().filter(|c| *c != quote) {
            item.extend(if c == '\\' { chars.next() } else { Some(c) });
        }
        items.push(item);
    }
    items
}

/// Tags may also have commas between them, and integers have no quotes.
fn tags(cell: &str) -> Vec<String> {
    if cell.starts_with("['") || cell.starts_with("[\"") {
        return items(cell);
    }
    cell.split([' ', ',', '\n', '[', ']'])
        .filter(|tag| !tag.is_empty())
        .map(String::from)
        .collect()
}

/// Spans as JSON, as in Label Studio's CSV, or as Python prints them.
fn spans(cell: &str) -> Option<Value> {
    let as_json = || cell.replace('\'', "\"").replace('(', "[").replace(')', "]");
    let parsed = serde_json::from_str(cell).or_else(|_| serde_json::from_str(&as_json()));
    parsed.ok().filter(may_be_spans)
}

/// Whether a row's two cells go together, and are more than one token and its tag.
fn is_sentence(row: &Row, columns: ListColumns, request: &Request) -> bool {
    let cell = row.cell(columns.labels);
    if cell.starts_with('[') && spans(cell).is_some_and(|spans| !spans[0].is_null()) {
        return true;
    }
    let tags = tags(cell);
    let is_integer = |tag: &String| {
        tag.parse::<u32>().is_ok()
            && (cell.starts_with('[') || !request.columns.tag_names.is_empty())
    };
    let has_tags = tags.iter().any(|tag| is_clear_tag(tag)) || tags.iter().all(is_integer);
    let text = row.cell(columns.text);
    let are_lists = cell.starts_with('[') && text.starts_with('[');
    (tags.len() > 1 || are_lists) && has_tags && items(text).len() == tags.len()
}

fn judge(candidate: &Candidate, request: &Request) -> Result<Fit<ListColumns>> {
    let layout = candidate.layout;
    let width = candidate.width();
    let find = |column, names: &[&str]| match column {
        Some(column) => layout.find(column, width).map(Some),
        None => Ok(layout.find_any(names)),
    };
    let named_text = find(
        request.columns.token.as_ref(),
        &[TOKEN_NAMES, &["sentence"]].concat(),
    )?;
    let named_labels = find(request.columns.tag.as_ref(), GOLD_NAMES)?;
    let mut best: Option<Fit<ListColumns>> = None;
    for labels in (0..width)
        .rev()
        .filter(|index| named_labels.is_none_or(|named| named == *index))
    {
        // With spans, nothing shows which column is the text but its length.
        let mut texts: Vec<usize> = (0..width)
            .filter(|index| *index != labels && named_text.is_none_or(|named| named == *index))
            .collect();
        texts.sort_by_key(|index| {
            std::cmp::Reverse(
                candidate
                    .data()
                    .map(|row| row.cell(*index).len())
                    .sum::<usize>(),
            )
        });
        for text in texts {
            let columns = ListColumns { text, labels };
            let score = candidate
                .data()
                .filter(|row| is_sentence(row, columns, request))
                .count() as u32;
            if score > best.as_ref().map_or(0, |best| best.score) {
                best = Some(Fit { score, columns });
            }
        }
    }
    // Many rows may have no span, but a stray row among tokens must not count.
    let best = best.filter(|best| 10 * best.score as usize >= candidate.data().count());
    let problem =
        "has no column of tags that match the tokens of another; give a tag for each token";
    let mut fit = best.ok_or_else(|| Error::in_file(layout.path(), problem))?;
    let is_header = |header: &Row| {
        !is_clear_tag(header.cell(fit.columns.labels))
            && tags(header.cell(fit.columns.labels)).len() == 1
    };
    fit.score = 2 * fit.score + u32::from(layout.header().is_some_and(is_header));
    Ok(fit)
}

pub(crate) fn settle(sample: &Sample, request: &Request) -> Result<Settled<ListColumns>> {
    let mut choices = request.columns.choices(LineBreaks::AllowedInQuotes)?;
    choices
        .separators
        .retain(|separator| *separator != Separator::Spaces);
    sample.settle(&choices, |candidate| judge(candidate, request))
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
    pub(super) fn record(self, row: &Row, layout: &Layout) -> Map<String, Value> {
        let mut fields = Map::new();
        let names = layout.header().into_iter().flat_map(Row::cells).enumerate();
        for (index, name) in names.filter(|(index, _)| *index != self.text && *index != self.labels)
        {
            fields.insert(name.into(), row.cell(index).into());
        }
        let cell = row.cell(self.labels);
        match if cell.is_empty() {
            Some(Value::Array(Vec::new()))
        } else {
            spans(cell)
        } {
            Some(spans) => {
                fields.insert("text".into(), row.raw_cell(self.text).into());
                fields.insert("spans".into(), spans);
            }
            None => {
                fields.insert("tokens".into(), items(row.cell(self.text)).into());
                fields.insert("ner_tags".into(), tags(cell).into());
            }
        }
        fields
    }
}
