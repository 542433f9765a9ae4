//! Turns each token's features into the network's input vector.

use std::sync::Arc;

use super::feature_table::{FeatureTable, Mask};
use super::features::{Feature, TokenFeatures, character_ngram_keys, word_key};
use crate::embeddings::Embeddings;

/// All embeddings are scaled to this standard deviation, so that none gains by the size of its
/// numbers.
const DEVIATION: f64 = 0.5;

/// The frozen word vectors, and the learnt vectors of the sparse features.
#[derive(Clone)]
pub struct Encoder {
    embeddings: Arc<Embeddings>,
    standardiser: Standardiser,
    features: Vec<Feature>,
    table: FeatureTable,
}

impl Encoder {
    /// The table's columns must be those for these embeddings and features.
    pub fn new(embeddings: Arc<Embeddings>, features: Vec<Feature>, table: FeatureTable) -> Self {
        Self {
            standardiser: Standardiser::fit(&embeddings),
            embeddings,
            features,
            table,
        }
    }

    /// The word vectors.
    pub fn embeddings(&self) -> &Embeddings {
        &self.embeddings
    }

    /// The features that it expects tokens to have.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The vectors of the sparse features.
    pub fn table(&self) -> &FeatureTable {
        &self.table
    }

    /// The vectors of the sparse features, to be trained.
    pub fn table_mut(&mut self) -> &mut FeatureTable {
        &mut self.table
    }

    /// The length of a token's input.
    pub fn width(&self) -> usize {
        self.table.columns().width()
    }

    /// Whether training saw a word often, as far as the sparse features show. With no features of
    /// spelling, whether the word has a vector.
    pub(crate) fn knows_word(&self, word: &str) -> bool {
        if self.features.contains(&Feature::Characters) {
            let mut keys = Vec::new();
            character_ngram_keys(word, &mut keys);
            keys.into_iter().all(|key| self.table.contains(key))
        } else if self.features.contains(&Feature::Tuning) {
            self.table.contains(word_key(word))
        } else {
            self.embeddings.vocabulary().row(word).is_some()
        }
    }

    /// A row of inputs for each token.
    pub(super) fn encode(&self, tokens: &[&TokenFeatures]) -> Vec<f32> {
        let mut inputs = vec![0.0; tokens.len() * self.width()];
        for (token, input) in tokens.iter().zip(inputs.chunks_mut(self.width())) {
            self.encode_token(token, Mask::default(), input);
        }
        inputs
    }

    /// Writes a token's input, without what its mask hides.
    ///
    /// `input` starts as zeros. A missing vector leaves them, and so counts as the mean vector.
    pub fn encode_token(&self, token: &TokenFeatures, mask: Mask, input: &mut [f32]) {
        let dim = self.embeddings.dim();
        let (own_columns, other_columns) = input.split_at_mut(dim);
        if let Some(vector) = &token.vector
            && !mask.hides_vector
        {
            self.standardiser.apply(vector, own_columns);
        }
        for (vector, columns) in token
            .extra_vectors
            .iter()
            .zip(other_columns.chunks_mut(dim))
        {
            if let Some(vector) = vector {
                self.standardiser.apply(vector, columns);
            }
        }
        self.table.add_to_input(input, &token.sparse, mask);
    }
}

/// Centres word vectors on their mean, and scales them to [`DEVIATION`].
#[derive(Clone)]
struct Standardiser {
    mean: Vec<f32>,
    scale: f32,
}

impl Standardiser {
    fn fit(embeddings: &Embeddings) -> Self {
        let values = embeddings.values();
        let mut mean = vec![0.0; embeddings.dim()];
        for row in values.chunks(embeddings.dim()) {
            for (sum, &value) in mean.iter_mut().zip(row) {
                *sum += f64::from(value);
            }
        }
        for sum in &mut mean {
            *sum /= embeddings.vocabulary().len() as f64;
        }
        let mut squares = 0.0;
        for row in values.chunks(embeddings.dim()) {
            for (&value, mean) in row.iter().zip(&mean) {
                squares += (f64::from(value) - mean).powi(2);
            }
        }
        let scale = if squares > 0.0 {
            DEVIATION / (squares / values.len() as f64).sqrt()
        } else {
            0.0
        };
        Self {
            mean: mean.into_iter().map(|mean| mean as f32).collect(),
            scale: scale as f32,
        }
    }

    fn apply(&self, vector: &[f32], out: &mut [f32]) {
        for ((out, value), mean) in out.iter_mut().zip(vector).zip(&self.mean) {
            *out = (value - mean) * self.scale;
        }
    }
}
