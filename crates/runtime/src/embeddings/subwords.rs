//! fastText's vectors for character n-grams (Bojanowski et al. 2017).

use crate::floats::{add_to, all_finite};

/// The longest n-gram that a model may ask for. fastText's default is 6.
const MAX_NGRAM_LENGTH: u32 = 100;
/// The constants of 32-bit FNV-1a.
const FNV_OFFSET: u32 = 2_166_136_261;
const FNV_PRIME: u32 = 16_777_619;

/// The range of lengths of a word's n-grams, in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NgramLengths {
    /// The length of the shortest.
    pub shortest: u32,
    /// The length of the longest.
    pub longest: u32,
}

/// A row for each bucket that n-grams are hashed into.
#[derive(Clone, Debug, PartialEq)]
pub struct Subwords {
    lengths: NgramLengths,
    dim: usize,
    values: Vec<f32>,
}

impl Subwords {
    /// Returns `None` unless `values` are whole rows of finite numbers and the lengths are
    /// sensible.
    pub fn new(lengths: NgramLengths, dim: usize, values: Vec<f32>) -> Option<Self> {
        let has_whole_rows = !values.is_empty() && values.len().is_multiple_of(dim);
        if !has_whole_rows || !all_finite(&values) || lengths.longest > MAX_NGRAM_LENGTH {
            return None;
        }
        Some(Self {
            lengths,
            dim,
            values,
        })
    }

    /// The lengths of the n-grams.
    pub fn lengths(&self) -> NgramLengths {
        self.lengths
    }

    /// All the rows, one after another.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The row of the bucket that an n-gram's hash falls into.
    pub fn row(&self, hash: u32) -> &[f32] {
        let buckets = self.values.len() / self.dim;
        let bucket = hash as usize % buckets;
        &self.values[bucket * self.dim..][..self.dim]
    }

    /// The mean of a word's own row, if it has one, and the rows of its n-grams.
    ///
    /// Returns `None` if there are no rows to average, or if their sum overflows.
    pub fn mean(&self, word: &[u8], own_row: Option<&[f32]>) -> Option<Vec<f32>> {
        let mut mean = match own_row {
            Some(row) => row.to_vec(),
            None => vec![0.0; self.dim],
        };
        let mut count = usize::from(own_row.is_some());
        for_each_ngram_hash(word, self.lengths, |hash| {
            add_to(&mut mean, self.row(hash));
            count += 1;
        });
        let scale = (1.0 / count as f64) as f32;
        for value in &mut mean {
            *value *= scale;
        }
        (count > 0 && all_finite(&mean)).then_some(mean)
    }
}

/// Hashes each n-gram of `<word>` as fastText does. A bracket alone is not an n-gram.
pub fn for_each_ngram_hash(word: &[u8], lengths: NgramLengths, mut visit: impl FnMut(u32)) {
    let bracketed = [b"<", word, b">"].concat();
    let characters: Vec<&[u8]> = bracketed
        .chunk_by(|_, next| is_utf8_continuation(*next))
        .collect();
    for start in 0..characters.len() {
        let starts_at_bracket = start == 0 || start + 1 == characters.len();
        let mut hash = FNV_OFFSET;
        for (character, length) in characters[start..].iter().zip(1..=lengths.longest) {
            for &byte in *character {
                // Unlike standard FNV-1a, fastText extends each byte's sign.
                hash = (hash ^ byte as i8 as u32).wrapping_mul(FNV_PRIME);
            }
            let is_lone_bracket = starts_at_bracket && length == 1;
            if length >= lengths.shortest && !is_lone_bracket {
                visit(hash);
            }
        }
    }
}

#[inline]
fn is_utf8_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}
