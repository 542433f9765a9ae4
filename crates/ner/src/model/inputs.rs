//! Word vectors as the tagger sees them.

use phrasemark_vectors::Lookup;

/// Every table is brought to this deviation, so that none wins by the size of its numbers.
const DEVIATION: f64 = 0.5;

/// Frozen vectors, centred and scaled. An unknown word gets zeros: the mean vector.
pub(super) struct Inputs<'a> {
    lookup: &'a Lookup<'a>,
    mean: Vec<f32>,
    scale: f32,
}

impl<'a> Inputs<'a> {
    pub fn new(lookup: &'a Lookup<'a>) -> Self {
        let vectors = lookup.vectors();
        let rows = || vectors.values().chunks(vectors.dim());
        let mut mean = vec![0.0; vectors.dim()];
        rows().for_each(|row| mean.iter_mut().zip(row).for_each(|(sum, value)| *sum += f64::from(*value)));
        mean.iter_mut().for_each(|sum| *sum /= vectors.len() as f64);
        let squares: f64 =
            rows().flat_map(|row| row.iter().zip(&mean)).map(|(value, mean)| (f64::from(*value) - mean).powi(2)).sum();
        let scale = if squares > 0.0 { DEVIATION / (squares / vectors.values().len() as f64).sqrt() } else { 0.0 };
        Self { lookup, mean: mean.into_iter().map(|mean| mean as f32).collect(), scale: scale as f32 }
    }

    pub fn dim(&self) -> usize {
        self.mean.len()
    }

    pub fn find(&self, tokens: &[String]) -> Vec<Option<usize>> {
        tokens.iter().map(|token| self.lookup.row(token)).collect()
    }

    /// words × dim.
    pub fn gather(&self, words: &[Option<usize>]) -> Vec<f32> {
        let mut values = vec![0.0; words.len() * self.dim()];
        for (out, row) in values.chunks_mut(self.dim()).zip(words).filter_map(|(out, word)| Some((out, (*word)?))) {
            for ((out, value), mean) in out.iter_mut().zip(self.lookup.vectors().vector(row)).zip(&self.mean) {
                *out = (value - mean) * self.scale;
            }
        }
        values
    }
}
