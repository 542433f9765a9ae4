//! The embedding matrix and its vocabulary.

use std::sync::OnceLock;

use super::spelling::Spelling;
use super::subwords::Subwords;
use super::vocabulary::Vocabulary;

/// Distinct words, usually by falling frequency, each with a row of numbers.
#[derive(Clone, Debug)]
pub struct Embeddings {
    vocabulary: Vocabulary,
    dim: usize,
    values: Vec<f32>,
    subwords: Option<Subwords>,
    /// Detected at the first look-up, since that takes a pass over all the words.
    spelling: OnceLock<Spelling>,
}

impl Embeddings {
    /// Returns `None` unless `values` are one row of `dim` numbers for each word.
    ///
    /// The caller checks that the numbers are finite, since it can say where a bad one came from.
    pub fn new(vocabulary: Vocabulary, dim: usize, values: Vec<f32>) -> Option<Self> {
        if dim == 0 || vocabulary.len().checked_mul(dim) != Some(values.len()) {
            return None;
        }
        Some(Self {
            vocabulary,
            dim,
            values,
            subwords: None,
            spelling: OnceLock::new(),
        })
    }

    /// The words.
    #[inline]
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The length of each vector.
    #[inline]
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// The vector of a row.
    #[inline]
    pub fn vector(&self, row: usize) -> &[f32] {
        &self.values[row * self.dim..][..self.dim]
    }

    /// All the rows, one after another.
    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// All the rows, to be changed in place.
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// The vectors of character n-grams, if there are any.
    pub fn subwords(&self) -> Option<&Subwords> {
        self.subwords.as_ref()
    }

    /// Replaces the vectors of character n-grams, which must have the words' dimension.
    pub fn set_subwords(&mut self, subwords: Option<Subwords>) {
        self.subwords = subwords;
    }

    pub(super) fn spelling(&self) -> &Spelling {
        self.spelling
            .get_or_init(|| Spelling::detect(&self.vocabulary))
    }
}

impl PartialEq for Embeddings {
    fn eq(&self, other: &Self) -> bool {
        self.vocabulary == other.vocabulary
            && self.values == other.values
            && self.subwords == other.subwords
    }
}
