//! Sentences that are already split into tokens: their checks, and a compact form as text.
//!
//! That form has a line for each sentence, with a space after each token, and [`OPEN`] and
//! [`CLOSE`] around each phrase. No token holds any of those characters, so it is unambiguous.

use std::ops::Range;

use phrasemark_io::internal::excerpt;

use crate::text::{CLOSE, OPEN, Text};

/// The remedy for a phrase span that is wrong.
pub(super) const SPAN_REMEDY: &str =
    "give each as the index of its first token, from 0, and the index after its last";

pub(crate) fn check_tokens(tokens: &[impl AsRef<str>]) -> Result<(), String> {
    for token in tokens {
        let token = token.as_ref();
        if token.is_empty() || token.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(format!(
                "the token {} is empty, or holds white space or a control character; drop it, or \
                 split it and give it a span",
                excerpt(token)
            ));
        }
    }
    Ok(())
}

/// Sorts a sentence's phrases, and checks that they lie within it and do not overlap.
pub(crate) fn sort_and_check_phrases(
    phrases: &mut [Range<usize>],
    token_count: usize,
) -> Result<(), String> {
    let show = |phrase: &Range<usize>| format!("[{}, {}]", phrase.start, phrase.end);
    phrases.sort_unstable_by_key(|phrase| (phrase.start, phrase.end));
    for phrase in phrases.iter() {
        if phrase.is_empty() || phrase.end > token_count {
            return Err(format!(
                "the span {} does not lie within its {token_count} tokens; {SPAN_REMEDY}",
                show(phrase)
            ));
        }
    }
    for [first, second] in phrases.array_windows() {
        if first.end > second.start {
            return Err(format!(
                "the spans {} and {} overlap; keep one of them",
                show(first),
                show(second)
            ));
        }
    }
    Ok(())
}

/// Appends a sentence whose tokens and phrases have been checked.
pub(crate) fn write_line(tokens: &[impl AsRef<str>], phrases: &[Range<usize>], out: &mut String) {
    let mut phrases = phrases.iter().peekable();
    for (index, token) in tokens.iter().enumerate() {
        if phrases.peek().is_some_and(|phrase| phrase.start == index) {
            out.push(OPEN);
        }
        out.push_str(token.as_ref());
        if phrases.next_if(|phrase| phrase.end == index + 1).is_some() {
            out.push(CLOSE);
        }
        out.push(' ');
    }
    out.push('\n');
}

/// Reads what [`write_line`] wrote.
pub(super) fn parse(source: &str) -> Text {
    let mut text = Text::default();
    let mut sentences = 0;
    let mut tokens = Vec::new();
    let mut phrases = Vec::new();
    for line in source.lines() {
        tokens.clear();
        phrases.clear();
        let mut phrase_start = 0;
        for (index, marked) in line.split_terminator(' ').enumerate() {
            if marked.starts_with(OPEN) {
                phrase_start = index;
            }
            if marked.ends_with(CLOSE) {
                phrases.push(phrase_start..index + 1);
            }
            tokens.push(marked.trim_matches([OPEN, CLOSE]));
        }
        text.push_tokens(&tokens, &phrases);
        sentences += 1;
    }
    text.records = Some(sentences);
    text
}
