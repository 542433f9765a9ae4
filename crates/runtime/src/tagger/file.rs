//! Reads a full tagger's file.
//!
//! Format 1 is a [container](crate::container) of five parts:
//!
//! 1. The header, a JSON object. Tagging needs `settings` (with `hidden`, `bidirectional` and
//!    `features`), `kinds`, `clues` (the keys of the sparse features) and `vote`.
//! 2. The network's weights, and then the rows of the sparse features.
//! 3. The vocabulary, as JSON: `[dimension, [shortest n-gram, longest n-gram] or null, words]`.
//! 4. The word vectors.
//! 5. The vectors of the n-grams' buckets.
//!
//! Anyone can compute the container's digest, so it guards only against accidents. Every size is
//! checked against the data before anything is allocated for it.

use std::sync::Arc;

use phrasemark_simd::Level;
use serde_json::Value;

use super::encoder::Encoder;
use super::feature_table::{FeatureTable, InputColumns};
use super::features::{Feature, FeatureKey};
use super::lstm::{Direction, LstmShape};
use super::model::Model;
use super::network::{Network, NetworkShape};
use super::tag_set::{MAX_ENTITY_TYPES, TagSet};
use crate::container::{ContainerReader, ReadError};
use crate::embeddings::{Embeddings, NgramLengths, Subwords, Vocabulary};
use crate::error::Error;
use crate::floats::all_finite;

/// Reads the parts that follow the `header`, and checks the container's digest.
pub(crate) fn read_model(
    header: &[u8],
    mut container: ContainerReader,
    level: Level,
) -> Result<Model, ReadError> {
    let weights = container.part()?;
    let vocabulary = container.part()?;
    let word_vectors = container.part()?;
    let ngram_vectors = container.part()?;
    container.finish()?;

    let header = Header::parse(header).ok_or(Error::Damaged)?;
    let embeddings =
        build_embeddings(&vocabulary, word_vectors, ngram_vectors).ok_or(Error::Damaged)?;
    Ok(build_model(header, embeddings, &weights, level).ok_or(Error::Damaged)?)
}

/// The fields of the header that tagging needs.
struct Header {
    hidden: usize,
    directions: &'static [Direction],
    features: Vec<Feature>,
    kinds: Vec<String>,
    keys: Vec<FeatureKey>,
    vote_weight: f32,
}

impl Header {
    /// serde's derive macros would double this crate's build time, so the fields are read by hand.
    fn parse(json: &[u8]) -> Option<Self> {
        let header: Value = serde_json::from_slice(json).ok()?;
        let settings = &header["settings"];
        let hidden = usize::try_from(settings["hidden"].as_u64()?).ok()?;
        let directions = if settings["bidirectional"].as_bool()? {
            Direction::BOTH
        } else {
            Direction::FORWARD_ONLY
        };
        let mut features: Vec<Feature> =
            parse_list(&settings["features"], |name| name.as_str()?.parse().ok())?;
        features.sort();
        features.dedup();
        let kinds = parse_list(&header["kinds"], |kind| kind.as_str().map(String::from))?;
        let keys = parse_list(&header["clues"], |key| key.as_u64().map(FeatureKey))?;
        let vote_weight = match &header["vote"] {
            Value::Null => 0.0,
            weight => weight.as_f64()? as f32,
        };
        if !(1..=LstmShape::MAX_HIDDEN).contains(&hidden) || kinds.len() > MAX_ENTITY_TYPES {
            return None;
        }
        Some(Self {
            hidden,
            directions,
            features,
            kinds,
            keys,
            vote_weight,
        })
    }
}

/// Parses each item of a JSON array. A missing array is empty.
fn parse_list<T>(list: &Value, parse: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    if list.is_null() {
        return Some(Vec::new());
    }
    list.as_array()?.iter().map(parse).collect()
}

fn build_embeddings(
    vocabulary_json: &[u8],
    word_vectors: Vec<f32>,
    ngram_vectors: Vec<f32>,
) -> Option<Embeddings> {
    let (dim, ngram_lengths, words): (usize, Option<[u32; 2]>, Vec<String>) =
        serde_json::from_slice(vocabulary_json).ok()?;
    let mut vocabulary = Vocabulary::default();
    vocabulary.grow_to(words.len());
    for word in words {
        if !vocabulary.insert(&word) {
            return None;
        }
    }
    // With no words, nothing would bound the dimension.
    if vocabulary.is_empty() || !all_finite(&word_vectors) {
        return None;
    }
    let mut embeddings = Embeddings::new(vocabulary, dim, word_vectors)?;
    if let Some([shortest, longest]) = ngram_lengths {
        let lengths = NgramLengths { shortest, longest };
        embeddings.set_subwords(Some(Subwords::new(lengths, dim, ngram_vectors)?));
    }
    Some(embeddings)
}

fn build_model(
    header: Header,
    embeddings: Embeddings,
    weights: &[f32],
    level: Level,
) -> Option<Model> {
    if !all_finite(weights) {
        return None;
    }
    let columns = InputColumns::new(embeddings.dim(), &header.features, &header.keys);
    let tags = TagSet::new(header.kinds);
    let shape = NetworkShape {
        lstm: LstmShape {
            inputs: columns.width(),
            hidden: header.hidden,
            directions: header.directions,
        },
        tags: tags.count(),
    };
    let (network_weights, table_values) = weights.split_at_checked(shape.weight_count())?;
    let table = FeatureTable::new(header.keys, columns, table_values)?;
    let encoder = Encoder::new(Arc::new(embeddings), header.features, table);
    let network = Network::new(shape, network_weights.to_vec());
    let mut model = Model::new(encoder, network, tags, level);
    model.set_vote_weight(header.vote_weight);
    Some(model)
}
