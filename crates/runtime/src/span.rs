//! Entities, as ranges of tokens and as ranges of text.

use std::ops::Range;

use crate::text::Located;

/// An entity: a run of tokens, and its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    /// Its first token, from 0.
    pub start: usize,
    /// The token after its last.
    pub end: usize,
    /// Its type, such as `PER`.
    pub kind: String,
}

/// An entity as bytes of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextSpan {
    /// Its bytes.
    pub bytes: Range<usize>,
    /// Its type.
    pub kind: String,
}

/// An entity that was found in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Entity {
    /// The entity as it is written.
    pub text: String,
    /// Its type, such as `PER`.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub kind: String,
    /// The offset of its start, in Unicode code points.
    pub start: usize,
    /// The offset of its end, in Unicode code points.
    pub end: usize,
    /// Its range in UTF-8 bytes, which slices the text in Rust.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub bytes: Range<usize>,
}

/// Converts spans of a sentence's tokens to spans of the text that the sentence came from.
pub fn text_spans(sentence: &Located, spans: Vec<Span>) -> impl Iterator<Item = TextSpan> {
    spans.into_iter().map(|span| TextSpan {
        bytes: sentence.places[span.start].start..sentence.places[span.end - 1].end,
        kind: span.kind,
    })
}

/// Converts spans of a text's bytes to entities.
pub fn entities_from_bytes(text: &str, spans: impl IntoIterator<Item = TextSpan>) -> Vec<Entity> {
    // Spans mostly come in order, so each character is counted only once.
    let mut counted_bytes = 0;
    let mut counted_chars = 0;
    let mut entities = Vec::new();
    for TextSpan { bytes, kind } in spans {
        if bytes.start < counted_bytes {
            counted_bytes = 0;
            counted_chars = 0;
        }
        counted_chars += text[counted_bytes..bytes.start].chars().count();
        counted_bytes = bytes.start;
        let written = &text[bytes.clone()];
        entities.push(Entity {
            text: written.into(),
            kind,
            start: counted_chars,
            end: counted_chars + written.chars().count(),
            bytes,
        });
    }
    entities
}

/// Converts the spans of each sentence of a text to entities.
///
/// It takes one item of `spans` for each sentence, and leaves the rest.
pub fn entities_from_tokens(
    text: &str,
    sentences: &[Located],
    spans: impl IntoIterator<Item = Vec<Span>>,
) -> Vec<Entity> {
    let in_bytes = sentences
        .iter()
        .zip(spans)
        .flat_map(|(sentence, spans)| text_spans(sentence, spans));
    entities_from_bytes(text, in_bytes)
}
