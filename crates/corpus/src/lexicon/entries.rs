//! Reads the two-word entries of lists and Wiktionary dumps.

use std::ops::ControlFlow::Continue;

use phrasemark_io::{Input, Lines, Result};
use phrasemark_table::{Row, Selection};

use super::phrase::Phrase;
use crate::dump::{OnTruncation, is_dump, read_articles};
use crate::phrase_table::PhraseTable;
use crate::text::tokenise;

/// What dictionaries write in a phrase's gap, as in the paper's "take (something) apart".
const PLACEHOLDERS: [&str; 7] = [
    "something",
    "someone",
    "somebody",
    "oneself",
    "one's",
    "someone's",
    "somebody's",
];

/// The two tokens of an entry such as `turn_off` or `Take something apart`, if it has just two.
pub(super) fn parse_entry(entry: &str) -> Option<Phrase> {
    // Wiktionary keeps an entry's quotations on a page of this name.
    let entry = entry.trim_start_matches("Citations:");
    let entry = entry.replace('_', " ").to_lowercase();
    let mut words: Vec<&str> = entry.split_whitespace().collect();
    if words.len() == 3 && PLACEHOLDERS.contains(&words[1].trim_matches(['(', ')'])) {
        words.remove(1);
    }
    if words.len() != 2 {
        return None;
    }
    let [first, second] = tokenise(&words.join(" ")).try_into().ok()?;
    Some(Phrase { first, second })
}

/// The two-word entries of a list or a dump, with any repeats.
pub(super) fn read_entries(input: Input) -> Result<Vec<Phrase>> {
    let input = input.into_text()?;
    if is_dump(input.head()) {
        read_wiktionary(input)
    } else {
        read_list(Lines::new(input)?)
    }
}

/// The titles of the pages that have an English section.
fn read_wiktionary(input: Input) -> Result<Vec<Phrase>> {
    let is_english_heading =
        |line: &str| line.starts_with("==") && line.trim_matches(['=', ' ']) == "English";
    let mut phrases = Vec::new();
    let _ = read_articles(input, OnTruncation::Fail, |page| {
        if page.text.lines().any(is_english_heading)
            && let Some(phrase) = parse_entry(&page.title)
        {
            phrases.push(phrase);
        }
        Continue(())
    })?;
    Ok(phrases)
}

fn read_list(lines: Lines) -> Result<Vec<Phrase>> {
    let mut list = PhraseTable::open(lines, &Selection::default())?;
    let mut phrases = Vec::new();
    while let Some(row) = list.reader.read_data()? {
        let entry = entry_of(row, list.column);
        // An entry may be a JSON string, with escapes.
        let entry = serde_json::from_str::<String>(&entry).unwrap_or(entry);
        if let Some(phrase) = parse_entry(&entry) {
            phrases.push(phrase);
        }
    }
    Ok(phrases)
}

/// A row's entry. A list may have each of the two words in a column of its own.
fn entry_of(row: &Row, column: usize) -> String {
    let cell = row.cell(column);
    let next_cell = row.cell(column + 1);
    let is_one_word = !cell.contains([' ', '_']);
    let next_is_count = next_cell.contains(|c: char| c.is_ascii_digit());
    if row.filled_len() == 2 && is_one_word && !next_is_count {
        format!("{cell} {next_cell}")
    } else {
        cell.to_owned()
    }
}
