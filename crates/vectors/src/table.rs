//! The table itself.

use std::sync::OnceLock;

use indexmap::IndexSet;
use std::borrow::Cow;

use phrasemark_io::{Error, Result, excerpt};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::lookup::Habits;
use crate::subwords::Subwords;

pub(crate) type Words = IndexSet<Box<str>, foldhash::fast::RandomState>;

pub(crate) fn is_skip_bigram(word: &str) -> bool {
    word.len() >= 3 && word.as_bytes()[1..word.len() - 1].contains(&b'*')
}

pub(crate) fn unit(vector: &[f32]) -> Vec<f32> {
    let length = vector
        .iter()
        .map(|&value| f64::from(value).powi(2))
        .sum::<f64>()
        .sqrt();
    let scale = if length > 0.0 { length.recip() } else { 0.0 };
    vector
        .iter()
        .map(|&value| (f64::from(value) * scale) as f32)
        .collect()
}

/// Distinct words, usually by falling frequency, each with a row of finite numbers.
#[derive(Clone, Debug)]
pub struct Vectors {
    pub(crate) words: Words,
    pub(crate) dim: usize,
    pub(crate) values: Vec<f32>,
    pub(crate) subwords: Option<Subwords>,
    pub(crate) habits: OnceLock<Habits>,
}

impl Vectors {
    /// Makes a table from its words and their rows, one after another in `values`.
    pub fn new(
        words: impl IntoIterator<Item = impl Into<Box<str>>>,
        dim: usize,
        values: Vec<f32>,
    ) -> Result<Self> {
        let mut distinct = Words::default();
        for word in words {
            if let (first, false) = distinct.insert_full(word.into()) {
                return Err(Error::Settings(format!(
                    "the word {} is given twice",
                    excerpt(&distinct[first])
                )));
            }
        }
        if dim == 0 || distinct.len().checked_mul(dim) != Some(values.len()) {
            let (words, values) = (distinct.len(), values.len());
            return Err(Error::Settings(format!(
                "{values} values do not make {words} rows of {dim}"
            )));
        }
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            return Err(Error::Settings(format!(
                "the vector of {} is not finite",
                excerpt(&distinct[at / dim])
            )));
        }
        Ok(Self::assemble(distinct, dim, values))
    }

    pub(crate) fn assemble(words: Words, dim: usize, values: Vec<f32>) -> Self {
        Self {
            words,
            dim,
            values,
            subwords: None,
            habits: OnceLock::new(),
        }
    }

    /// Adds a row for each bucket of fastText's character n-grams, whose shortest and longest have `lengths`.
    #[doc(hidden)]
    pub fn with_subwords(self, lengths: [u32; 2], values: Vec<f32>) -> Result<Self> {
        let subwords = Subwords::new(lengths, self.dim, values).ok_or_else(|| {
            Error::Settings("the subwords are not whole rows of finite numbers".into())
        })?;
        Ok(Self {
            subwords: Some(subwords),
            ..self
        })
    }

    /// A digest of the words and all the numbers.
    #[doc(hidden)]
    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        self.words()
            .for_each(|word| _ = hasher.update(word.as_bytes()).update(b"\n"));
        hasher.update(bytemuck::cast_slice(&self.values));
        self.subwords
            .iter()
            .for_each(|subwords| _ = hasher.update(bytemuck::cast_slice(&subwords.values)));
        hasher.finalize().to_string()
    }

    /// The table as the plain data that a model file holds.
    #[doc(hidden)]
    pub fn to_parts(&self) -> Parts<'_> {
        let subwords = self.subwords.as_ref();
        Parts {
            dim: self.dim,
            ngram_lengths: subwords.map(|subwords| subwords.lengths),
            words: self.words().map(str::to_owned).collect(),
            values: Cow::Borrowed(&self.values),
            ngram_values: Cow::Borrowed(subwords.map_or(&[], |subwords| &subwords.values)),
        }
    }

    /// The reverse of [`to_parts`](Self::to_parts), or `None` if the parts do not fit together.
    #[doc(hidden)]
    pub fn from_parts(parts: Parts) -> Option<Self> {
        let mut vectors = Self::new(parts.words, parts.dim, parts.values.into_owned()).ok()?;
        if let Some(lengths) = parts.ngram_lengths {
            let values = parts.ngram_values.into_owned();
            vectors.subwords = Some(Subwords::new(lengths, parts.dim, values)?);
        }
        Some(vectors)
    }

    /// The same words with random vectors: a baseline that knows nothing but which words exist.
    pub fn randomised(mut self, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        self.values.fill_with(|| rng.random_range(-1.0..1.0));
        Self {
            subwords: None,
            ..self
        }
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
        unit(self.vector(row))
    }

    /// Whether this is a table of skip-bigrams, and not one with the odd `*` in a word.
    #[doc(hidden)]
    pub fn has_skip_bigrams(&self) -> bool {
        self.words().filter(|word| is_skip_bigram(word)).count() * 10 > self.len()
    }

    /// Whether character n-grams give a vector to words that are not in the table.
    pub fn has_subwords(&self) -> bool {
        self.subwords.is_some()
    }

    /// All the rows, one after another.
    pub fn values(&self) -> &[f32] {
        &self.values
    }
}

/// Tables are equal if they have the same rows in the same order.
impl PartialEq for Vectors {
    fn eq(&self, other: &Self) -> bool {
        self.words().eq(other.words())
            && self.values == other.values
            && self.subwords == other.subwords
    }
}

/// A table of vectors as plain data.
#[doc(hidden)]
pub struct Parts<'a> {
    pub dim: usize,
    pub ngram_lengths: Option<[u32; 2]>,
    pub words: Vec<String>,
    pub values: Cow<'a, [f32]>,
    pub ngram_values: Cow<'a, [f32]>,
}
