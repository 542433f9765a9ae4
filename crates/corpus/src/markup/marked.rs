//! Plain text: a paragraph a line, with any phrases written `[[like this]]`.

use std::ops::Range;

use crate::text::{CLOSE, OPEN, Text};

/// The length of `[[`, and of `]]`.
const BRACKETS: usize = 2;

pub(super) fn parse(source: &str) -> Text {
    let mut text = Text::default();
    add(source, &mut text);
    text
}

/// Adds each line of `source` to `text` as a paragraph.
pub(super) fn add(source: &str, text: &mut Text) {
    let mut marked = String::new();
    for line in source.split(['\n', '\r']) {
        marked.clear();
        let mut rest = line;
        while let Some(phrase) = find_phrase(rest) {
            marked.push_str(&rest[..phrase.start]);
            marked.push(OPEN);
            marked.push_str(&rest[phrase.start + BRACKETS..phrase.end - BRACKETS]);
            marked.push(CLOSE);
            rest = &rest[phrase.end..];
        }
        marked.push_str(rest);
        text.push(&marked);
    }
}

/// The first phrase in a line, with its brackets.
fn find_phrase(line: &str) -> Option<Range<usize>> {
    let first_open = line.find("[[")?;
    let close = first_open + line[first_open..].find("]]")?;
    // Of several openings the last counts, and the others are text.
    let last_open = line[..close].rfind("[[").unwrap_or(first_open);
    // Extra brackets at either edge are tokens of the phrase.
    let before = line[..last_open].trim_end_matches('[');
    let after = line[close..].trim_start_matches(']');
    Some(before.len()..line.len() - after.len())
}
