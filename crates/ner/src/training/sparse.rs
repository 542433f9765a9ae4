//! Trains the vectors of the sparse features, with Adagrad.
//!
//! A batch touches few of them, so they stay outside Candle, whose gradient would be as large as
//! their whole table.

use phrasemark_runtime::internal::{
    FeatureGroup, FeatureKey, FeatureTable, Mask, SentenceFeatures,
};
use rayon::prelude::*;

/// A rarer feature would only let the tagger memorise its training set.
const MIN_COUNT: usize = 10;
/// Keeps the first step finite where the gradient is zero.
const EPSILON: f32 = 1e-6;

/// The sparse features that occur often enough to be learnt, in the order of their keys.
pub(super) fn frequent_keys(sentences: &[SentenceFeatures]) -> Vec<FeatureKey> {
    let mut keys = Vec::new();
    for token in sentences.iter().flatten() {
        keys.extend_from_slice(&token.sparse);
    }
    keys.par_sort_unstable();
    keys.chunk_by(|first, second| first == second)
        .filter(|occurrences| occurrences.len() >= MIN_COUNT)
        .map(|occurrences| occurrences[0])
        .collect()
}

/// What the updates of one token's features in one group share.
struct GroupGradient<'a> {
    values: &'a [f32],
    mean_square: f32,
    rate: f32,
}

/// Moves the vectors of a token's features against the gradient of its input.
pub(super) fn update_features(
    table: &mut FeatureTable,
    keys: &[FeatureKey],
    mask: Mask,
    d_input: &[f32],
    decay: f32,
) {
    let columns = table.columns();
    let group_gradient = |group, initial_rate: f32| {
        let values = &d_input[columns.of_group(group)];
        let squares: f32 = values.iter().map(|value| value * value).sum();
        GroupGradient {
            values,
            mean_square: squares / values.len() as f32,
            rate: decay * initial_rate,
        }
    };
    let word = group_gradient(FeatureGroup::Word, 0.005);
    let characters = group_gradient(FeatureGroup::Characters, 0.02);
    let context = group_gradient(FeatureGroup::Context, 0.03);

    for &key in keys {
        if mask.hides(key) {
            continue;
        }
        let Some([vector @ .., sum_of_squares]) = table.row_mut(key) else {
            continue;
        };
        let gradient = match key.group() {
            FeatureGroup::Word => &word,
            FeatureGroup::Characters => &characters,
            FeatureGroup::Context => &context,
        };
        *sum_of_squares += gradient.mean_square;
        let step = gradient.rate / (*sum_of_squares + EPSILON).sqrt();
        for (value, slope) in vector.iter_mut().zip(gradient.values) {
            *value -= step * slope;
        }
    }
}
