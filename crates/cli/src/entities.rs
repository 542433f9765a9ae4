//! A tagger's spans of tokens, as stretches of the raw text.

use phrasemark_corpus::Located;
use phrasemark_ner::Span;

/// An entity, with its offsets in characters.
#[derive(serde::Serialize)]
pub struct Entity {
    /// As it is written.
    pub text: String,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// The characters before it.
    pub start: usize,
    /// The characters before its end.
    pub end: usize,
}

/// `found` gives the spans of each of the text's `sentences`, and is taken no further.
pub(crate) fn entities(text: &str, sentences: &[Located], found: impl Iterator<Item = Vec<Span>>) -> Vec<Entity> {
    // Entities come in order, so characters are counted only once.
    let (mut entities, mut counted) = (Vec::new(), (0, 0));
    let mut characters = |byte: usize| {
        counted = (byte.max(counted.0), counted.1 + text[counted.0..byte.max(counted.0)].chars().count());
        counted.1
    };
    for (Located { places, .. }, spans) in sentences.iter().zip(found) {
        for Span { start, end, kind } in spans {
            let (start, end) = (places[start].start, places[end - 1].end);
            entities.push(Entity {
                text: text[start..end].into(),
                kind,
                start: characters(start),
                end: characters(end),
            });
        }
    }
    entities
}
