//! Splits a text of several paragraphs into sentences.

use super::locate::{Located, locate_with};

/// What a line break in raw text means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineBreaks {
    /// It ends a paragraph, so no entity crosses one.
    #[default]
    EndParagraph,
    /// The text is wrapped: a line break is a space, and a blank line ends a paragraph.
    Wrap,
}

/// Splits each paragraph of a text as [`locate_with`] does. Offsets count from the start of `text`.
pub fn locate_paragraphs(
    text: &str,
    line_breaks: LineBreaks,
    is_known: &dyn Fn(&str) -> bool,
) -> Vec<Located> {
    match line_breaks {
        LineBreaks::EndParagraph => locate_lines(text, is_known),
        LineBreaks::Wrap => locate_each(wrapped_paragraphs(text), is_known),
    }
}

/// Splits a text in which each line is a paragraph.
pub fn locate_lines(text: &str, is_known: &dyn Fn(&str) -> bool) -> Vec<Located> {
    locate_each(text.split_inclusive(['\n', '\r']), is_known)
}

/// Cuts a text after each blank line.
fn wrapped_paragraphs(text: &str) -> Vec<&str> {
    let mut paragraphs = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        if line.trim().is_empty() || end == text.len() {
            paragraphs.push(&text[start..end]);
            start = end;
        }
    }
    paragraphs
}

/// `paragraphs` are consecutive pieces of one text, with nothing left out between them.
fn locate_each<'a>(
    paragraphs: impl IntoIterator<Item = &'a str>,
    is_known: &dyn Fn(&str) -> bool,
) -> Vec<Located> {
    let mut sentences = Vec::new();
    let mut offset = 0;
    for paragraph in paragraphs {
        for mut sentence in locate_with(paragraph, is_known) {
            for place in &mut sentence.places {
                *place = offset + place.start..offset + place.end;
            }
            sentences.push(sentence);
        }
        offset += paragraph.len();
    }
    sentences
}
