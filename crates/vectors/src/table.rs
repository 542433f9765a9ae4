//! The table itself.

use indexmap::IndexSet;
use phrasemark_io::{Error, Result, excerpt};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

pub(crate) type Words = IndexSet<Box<str>, foldhash::fast::RandomState>;

pub(crate) fn is_skip_bigram(word: &str) -> bool {
    word.len() >= 3 && word.as_bytes()[1..word.len() - 1].contains(&b'*')
}

/// Distinct words, usually by falling frequency, each with a row of finite numbers.
#[derive(Clone, Debug)]
pub struct Vectors {
    pub(crate) words: Words,
    pub(crate) dim: usize,
    pub(crate) values: Vec<f32>,
}

impl Vectors {
    /// Makes a table from its words and their rows, one after another in `values`.
    pub fn new(words: impl IntoIterator<Item = impl Into<Box<str>>>, dim: usize, values: Vec<f32>) -> Result<Self> {
        let mut distinct = Words::default();
        for word in words {
            if let (first, false) = distinct.insert_full(word.into()) {
                return Err(Error::Settings(format!("the word {} is given twice", excerpt(&distinct[first]))));
            }
        }
        if dim == 0 || distinct.len().checked_mul(dim) != Some(values.len()) {
            let (words, values) = (distinct.len(), values.len());
            return Err(Error::Settings(format!("{values} values do not make {words} rows of {dim}")));
        }
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            return Err(Error::Settings(format!("the vector of {} is not finite", excerpt(&distinct[at / dim]))));
        }
        Ok(Self { words: distinct, dim, values })
    }

    /// The same words with random vectors: a baseline that knows nothing but which words exist.
    pub fn randomised(mut self, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        self.values.fill_with(|| rng.random_range(-1.0..1.0));
        self
    }

    /// The same words and vectors, paired at random: a control that keeps the numbers' shape.
    pub fn shuffled(mut self, seed: u64) -> Self {
        let mut rows: Vec<&[f32]> = self.values.chunks(self.dim).collect();
        rows.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        self.values = rows.concat();
        self
    }

    /// How many words there are.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The length of each vector.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// The words, in row order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter().map(|word| &**word)
    }

    /// The word of a row.
    pub fn word(&self, row: usize) -> &str {
        &self.words[row]
    }

    /// The row of a word spelled exactly so. [`Lookup`](crate::Lookup) is more forgiving.
    pub fn row(&self, word: &str) -> Option<usize> {
        self.words.get_index_of(word)
    }

    /// The vector of a row.
    pub fn vector(&self, row: usize) -> &[f32] {
        &self.values[row * self.dim..][..self.dim]
    }

    /// The vector of a row at length 1, or all zeros if it has no length.
    pub fn unit_vector(&self, row: usize) -> Vec<f32> {
        let length = self.vector(row).iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
        let scale = if length > 0.0 { length.recip() } else { 0.0 };
        self.vector(row).iter().map(|&value| (f64::from(value) * scale) as f32).collect()
    }

    /// Whether this is a table of skip-bigrams, and not one with the odd `*` in a word.
    pub fn has_skip_bigrams(&self) -> bool {
        self.words().filter(|word| is_skip_bigram(word)).count() * 10 > self.len()
    }

    /// All the rows, one after another.
    pub fn values(&self) -> &[f32] {
        &self.values
    }
}

/// Tables are equal if they have the same rows in the same order.
impl PartialEq for Vectors {
    fn eq(&self, other: &Self) -> bool {
        self.words().eq(other.words()) && self.values == other.values
    }
}
