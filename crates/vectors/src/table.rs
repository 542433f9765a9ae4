//! The table of vectors.

use std::sync::Arc;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use phrasemark_runtime::internal::{Embeddings, NgramLengths, Subwords, Vocabulary};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// A table is one of skip-bigrams if over one word in this many looks like one.
const SKIP_BIGRAM_RATIO: usize = 10;

/// Distinct words, usually by falling frequency, each with a row of finite numbers.
///
/// A clone shares the table's memory. Tables are equal if they have the same rows in the same
/// order.
#[derive(Clone, Debug, PartialEq)]
pub struct Vectors {
    embeddings: Arc<Embeddings>,
}

impl Vectors {
    /// Makes a table from its words and their rows, one after another in `values`.
    pub fn new(
        words: impl IntoIterator<Item = impl Into<Box<str>>>,
        dim: usize,
        values: Vec<f32>,
    ) -> Result<Self> {
        let mut vocabulary = Vocabulary::default();
        for word in words {
            let word = word.into();
            if !vocabulary.insert(&word) {
                let problem = format!("the word {} is given twice", excerpt(&word));
                return Err(Error::Settings(problem));
            }
        }
        let vectors = Self::from_vocabulary(vocabulary, dim, values)?;
        if let Some(index) = vectors.values().iter().position(|value| !value.is_finite()) {
            let word = excerpt(vectors.word(index / dim));
            return Err(Error::Settings(format!(
                "the vector of {word} is not finite"
            )));
        }
        Ok(vectors)
    }

    /// The caller checks that the values are finite.
    pub(crate) fn from_vocabulary(
        vocabulary: Vocabulary,
        dim: usize,
        values: Vec<f32>,
    ) -> Result<Self> {
        let rows = vocabulary.len();
        let count = values.len();
        match Embeddings::new(vocabulary, dim, values) {
            Some(embeddings) => Ok(Self {
                embeddings: Arc::new(embeddings),
            }),
            None => Err(Error::Settings(format!(
                "{count} values do not make {rows} rows of {dim}"
            ))),
        }
    }

    /// The same words with random vectors: a baseline that knows nothing but which words exist.
    pub fn randomised(mut self, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let embeddings = Arc::make_mut(&mut self.embeddings);
        embeddings
            .values_mut()
            .fill_with(|| rng.random_range(-1.0..1.0));
        embeddings.set_subwords(None);
        self
    }

    /// The same words and vectors, paired at random: a control that keeps the numbers'
    /// distribution.
    pub fn shuffled(mut self, seed: u64) -> Self {
        let mut rows: Vec<&[f32]> = self.values().chunks(self.dim()).collect();
        rows.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let values = rows.concat();
        Arc::make_mut(&mut self.embeddings)
            .values_mut()
            .copy_from_slice(&values);
        self
    }

    /// The number of words.
    #[inline]
    pub fn len(&self) -> usize {
        self.embeddings.vocabulary().len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of each vector.
    #[inline]
    pub fn dim(&self) -> usize {
        self.embeddings.dim()
    }

    /// The words, in row order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.embeddings.vocabulary().words()
    }

    /// The word of a row.
    #[inline]
    pub fn word(&self, row: usize) -> &str {
        self.embeddings.vocabulary().word(row)
    }

    /// The row of a word spelled exactly so. [`Lookup`](crate::Lookup) is more forgiving.
    pub fn row(&self, word: &str) -> Option<usize> {
        self.embeddings.vocabulary().row(word)
    }

    /// The vector of a row.
    #[inline]
    pub fn vector(&self, row: usize) -> &[f32] {
        self.embeddings.vector(row)
    }

    /// The vector of a row at length 1, or all zeros if it has no length.
    pub fn unit_vector(&self, row: usize) -> Vec<f32> {
        to_unit_length(self.vector(row))
    }

    /// Whether this is a table of skip-bigrams such as `the*of`, and not one with a few `*` in
    /// words.
    pub fn has_skip_bigrams(&self) -> bool {
        let skip_bigrams = self.words().filter(|word| is_skip_bigram(word)).count();
        skip_bigrams * SKIP_BIGRAM_RATIO > self.len()
    }

    /// Whether character n-grams give a vector to words that are not in the table.
    pub fn has_subwords(&self) -> bool {
        self.subwords().is_some()
    }

    /// All the rows, one after another.
    pub fn values(&self) -> &[f32] {
        self.embeddings.values()
    }

    pub(crate) fn subwords(&self) -> Option<&Subwords> {
        self.embeddings.subwords()
    }

    pub(crate) fn set_subwords(&mut self, subwords: Option<Subwords>) {
        Arc::make_mut(&mut self.embeddings).set_subwords(subwords);
    }
}

/// The table as the runtime holds it. A model shares it with no copy.
pub fn shared_embeddings(vectors: &Vectors) -> &Arc<Embeddings> {
    &vectors.embeddings
}

/// Adds a row for each bucket of fastText's character n-grams.
pub fn with_subwords(
    mut vectors: Vectors,
    lengths: NgramLengths,
    values: Vec<f32>,
) -> Result<Vectors> {
    let Some(subwords) = Subwords::new(lengths, vectors.dim(), values) else {
        let problem = "the subwords are not whole rows of finite numbers";
        return Err(Error::Settings(problem.into()));
    };
    vectors.set_subwords(Some(subwords));
    Ok(vectors)
}

/// A digest of a table's words and all its numbers. Checkpoints hold it, so it must not change.
pub fn digest(vectors: &Vectors) -> String {
    let mut hasher = blake3::Hasher::new();
    for word in vectors.words() {
        hasher.update(word.as_bytes());
        hasher.update(b"\n");
    }
    hasher.update(bytemuck::cast_slice(vectors.values()));
    if let Some(subwords) = vectors.subwords() {
        hasher.update(bytemuck::cast_slice(subwords.values()));
    }
    hasher.finalize().to_string()
}

/// Whether a word has a `*` between two other characters.
pub(crate) fn is_skip_bigram(word: &str) -> bool {
    match word.as_bytes() {
        [_, inner @ .., _] => inner.contains(&b'*'),
        _ => false,
    }
}

/// A vector scaled to length 1. One of zeros stays as it is.
pub(crate) fn to_unit_length(vector: &[f32]) -> Vec<f32> {
    let squares: f64 = vector.iter().map(|&value| f64::from(value).powi(2)).sum();
    let length = squares.sqrt();
    let scale = if length > 0.0 { length.recip() } else { 0.0 };
    vector
        .iter()
        .map(|&value| (f64::from(value) * scale) as f32)
        .collect()
}
