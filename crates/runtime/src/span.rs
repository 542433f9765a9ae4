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

/// An entity that a tagger found among tokens.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoredSpan {
    /// Its tokens and type.
    pub span: Span,
    /// How likely it is that both are right, from 0 to 1.
    pub score: f64,
}

impl ScoredSpan {
    /// The spans alone.
    pub fn spans(scored: Vec<Self>) -> Vec<Span> {
        scored.into_iter().map(|scored| scored.span).collect()
    }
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
#[derive(Clone, Debug, PartialEq)]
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
    /// How likely it is that its edges and type are right, from 0 to 1.
    pub score: f64,
    /// Its range in UTF-8 bytes, which slices the text in Rust.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub bytes: Range<usize>,
}

// A score is never NaN.
impl Eq for Entity {}

/// Converts spans of a sentence's tokens to spans of the text that the sentence came from.
pub fn text_spans(sentence: &Located, spans: Vec<Span>) -> impl Iterator<Item = TextSpan> {
    spans.into_iter().map(|span| TextSpan {
        bytes: sentence.places[span.start].start..sentence.places[span.end - 1].end,
        kind: span.kind,
    })
}

/// Converts spans of a text's bytes to entities, each with a score of 1.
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
            score: 1.0,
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
    spans: impl IntoIterator<Item = Vec<ScoredSpan>>,
) -> Vec<Entity> {
    let mut in_bytes = Vec::new();
    let mut scores = Vec::new();
    for (sentence, found) in sentences.iter().zip(spans) {
        scores.extend(found.iter().map(|scored| scored.score));
        in_bytes.extend(text_spans(sentence, ScoredSpan::spans(found)));
    }
    let mut entities = entities_from_bytes(text, in_bytes);
    for (entity, score) in entities.iter_mut().zip(scores) {
        entity.score = score;
    }
    entities
}
