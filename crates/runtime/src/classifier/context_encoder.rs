//! The features of a mention's context, given the text before it and the text after it.
//!
//! They are those of Yin and Schütze (2014) for animacy, all together: the word on each side, those
//! words' vectors, and the vector of the skip-bigram that they make.

use super::encoder::{Encoder, Features};
use super::terms::Marker;
use super::text_encoder::word_key;
use super::vectors::{fill, folded_key, unit_scale};
use crate::compact::key::Key;

/// Each table gives the vectors of the two words and of their skip-bigram.
pub(super) const SEGMENTS: usize = 3;
/// It gives a term of middling IDF about the length of a vector.
const TERM_WEIGHT: f32 = 0.15;

/// The tokens on either side of the mention. One is empty at the edge of a text.
fn neighbours<'a>([before, after]: [&[&'a str]; 2]) -> [&'a str; 2] {
    [before.last(), after.first()].map(|token| token.copied().unwrap_or_default())
}

pub(super) fn terms(tokens: [&[&str]; 2]) -> [Key; 3] {
    let [left, right] = neighbours(tokens).map(word_key);
    [
        Marker::First.on(left),
        Marker::Second.on(right),
        Marker::Gap.on(left).then_word(right),
    ]
}

pub(super) fn encode(encoder: &Encoder, tokens: [&[&str]; 2]) -> Features {
    let mut features = Features::default();
    for key in terms(tokens) {
        encoder
            .vocabulary
            .push(key, TERM_WEIGHT, &mut features.terms);
    }
    let [left, right] = neighbours(tokens);
    let both = format!("{left}*{right}");
    for table in &encoder.vectors {
        let dim = table.dim();
        let mut segments = vec![0.0; SEGMENTS * dim];
        for (word, vector) in [left, right].into_iter().zip(segments.chunks_mut(dim)) {
            fill(table, word, folded_key(word), vector);
        }
        // Pieces would make up a vector for any two words.
        table.fill_whole(&both, folded_key(&both), &mut segments[2 * dim..]);
        let scale = unit_scale(table);
        features
            .columns
            .extend(segments.iter().map(|value| value * scale));
    }
    features
}
