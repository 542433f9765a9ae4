//! The features of one token.

use std::borrow::Cow;

use super::sparse::{FeatureKey, SparseFeature};

/// Where a token is among some sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The index of its sentence.
    pub sentence: usize,
    /// Its index in that sentence.
    pub position: usize,
}

/// All that the tagger knows about a token. Vectors are borrowed from the embeddings where
/// possible.
#[derive(Clone, Debug, Default)]
pub struct TokenFeatures<'a> {
    /// The word's own vector, if it has one.
    pub vector: Option<Cow<'a, [f32]>>,
    /// The vectors that features add. Every token has the same number, and `None` stands for zeros.
    pub extra_vectors: Vec<Option<Cow<'a, [f32]>>>,
    /// Its sparse features.
    pub sparse: Vec<FeatureKey>,
    /// For a capitalised word, its first mention in the passage. Tokens that share one vote
    /// together.
    pub first_mention: Option<Location>,
}

/// The features of each token of a sentence.
pub type SentenceFeatures<'a> = Vec<TokenFeatures<'a>>;

impl<'a> TokenFeatures<'a> {
    pub(super) fn new(vector: Option<Cow<'a, [f32]>>) -> Self {
        Self {
            vector,
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, feature: SparseFeature) {
        self.sparse.push(feature.key());
    }
}
