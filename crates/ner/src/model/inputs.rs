//! Word vectors as the tagger sees them.

use std::borrow::Cow;

use phrasemark_vectors::{Lookup, Vectors};

/// Every table is brought to this deviation, so that none wins by the size of its numbers.
const DEVIATION: f64 = 0.5;

/// The vector of each word of a sentence, if it has one.
pub(super) type Words<'a> = Vec<Option<Cow<'a, [f32]>>>;

pub(super) fn find<'a>(vectors: &'a Vectors, tokens: &[String]) -> Words<'a> {
    let lookup = Lookup::new(vectors);
    tokens.iter().map(|token| lookup.vector(token)).collect()
}

/// Frozen vectors, centred and scaled. An unknown word gets zeros: the mean vector.
pub(super) struct Inputs {
    mean: Vec<f32>,
    scale: f32,
}

impl Inputs {
    pub fn new(vectors: &Vectors) -> Self {
        let rows = || vectors.values().chunks(vectors.dim());
        let mut mean = vec![0.0; vectors.dim()];
        rows().for_each(|row| mean.iter_mut().zip(row).for_each(|(sum, value)| *sum += f64::from(*value)));
        mean.iter_mut().for_each(|sum| *sum /= vectors.len() as f64);
        let squares: f64 =
            rows().flat_map(|row| row.iter().zip(&mean)).map(|(value, mean)| (f64::from(*value) - mean).powi(2)).sum();
        let scale = if squares > 0.0 { DEVIATION / (squares / vectors.values().len() as f64).sqrt() } else { 0.0 };
        Self { mean: mean.into_iter().map(|mean| mean as f32).collect(), scale: scale as f32 }
    }

    pub fn dim(&self) -> usize {
        self.mean.len()
    }

    /// words × dim.
    pub fn gather(&self, words: &[Option<&[f32]>]) -> Vec<f32> {
        let mut values = vec![0.0; words.len() * self.dim()];
        for (out, row) in values.chunks_mut(self.dim()).zip(words).filter_map(|(out, word)| Some((out, (*word)?))) {
            for ((out, value), mean) in out.iter_mut().zip(row).zip(&self.mean) {
                *out = (value - mean) * self.scale;
            }
        }
        values
    }
}
