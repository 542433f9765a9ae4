//! What the tagger knows about each token: some word vectors, and some sparse features.
//!
//! A stored tagger gives the same tags only if it gets the same features in the same order, so an
//! existing feature must never change. To add one, add a [`Feature`], its variants of
//! [`SparseFeature`], and a module that [`extract_features`] calls.

mod case;
mod document;
mod names;
mod selection;
mod sparse;
mod token;
mod word;

pub use selection::Feature;
pub(super) use selection::vectors_per_token;
pub use sparse::{FeatureGroup, FeatureKey, SparseFeature};
pub(crate) use token::Location;
pub use token::{SentenceFeatures, TokenFeatures};
pub(super) use word::{character_ngram_keys, word_key};

use super::passages::{Sentence, passages};
use crate::embeddings::{Embeddings, Lookup};

/// The features of each token of each sentence.
pub fn extract_features<'a>(
    embeddings: &'a Embeddings,
    features: &[Feature],
    sentences: &[Sentence],
) -> Vec<SentenceFeatures<'a>> {
    let lookup = Lookup::new(embeddings);
    let mut extracted = Vec::with_capacity(sentences.len());
    for passage in passages(sentences) {
        let first_sentence = extracted.len();
        for sentence in passage {
            extracted.push(sentence_features(lookup, features, sentence.tokens));
        }
        if features.contains(&Feature::Document) {
            document::add_features(passage, first_sentence, &mut extracted[first_sentence..]);
        }
    }
    extracted
}

/// The features that depend on one sentence alone.
fn sentence_features<'a>(
    lookup: Lookup<'a>,
    features: &[Feature],
    words: &[String],
) -> SentenceFeatures<'a> {
    let mut tokens: SentenceFeatures = words
        .iter()
        .map(|word| TokenFeatures::new(lookup.vector(word)))
        .collect();
    if features.contains(&Feature::Case) {
        case::add_features(lookup, words, &mut tokens);
    }
    if features.contains(&Feature::Names) {
        names::add_features(lookup, words, &mut tokens);
    }
    for (word, token) in words.iter().zip(&mut tokens) {
        if features.contains(&Feature::Tuning) {
            token.sparse.push(word_key(word));
        }
        if features.contains(&Feature::Characters) {
            character_ngram_keys(word, &mut token.sparse);
        }
    }
    tokens
}
