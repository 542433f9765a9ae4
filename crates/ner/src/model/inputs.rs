//! Word vectors as the tagger sees them.

use phrasemark_vectors::Vectors;

/// Every table is brought to this deviation, so that none wins by the size of its numbers.
const DEVIATION: f64 = 0.5;

/// Frozen vectors, centred and scaled. An unknown word gets zeros: the mean vector.
pub(super) struct Inputs {
    mean: Vec<f32>,
    scale: f32,
}

impl Inputs {
    pub fn new(vectors: &Vectors) -> Self {
        let rows = || vectors.values().chunks(vectors.dim());
        let mut mean = vec![0.0; vectors.dim()];
        rows().for_each(|row| {
            mean.iter_mut()
                .zip(row)
                .for_each(|(sum, value)| *sum += f64::from(*value))
        });
        mean.iter_mut().for_each(|sum| *sum /= vectors.len() as f64);
        let squares: f64 = rows()
            .flat_map(|row| row.iter().zip(&mean))
            .map(|(value, mean)| (f64::from(*value) - mean).powi(2))
            .sum();
        let scale = if squares > 0.0 {
            DEVIATION / (squares / vectors.values().len() as f64).sqrt()
        } else {
            0.0
        };
        Self {
            mean: mean.into_iter().map(|mean| mean as f32).collect(),
            scale: scale as f32,
        }
    }

    pub fn dim(&self) -> usize {
        self.mean.len()
    }

    /// Writes each vector that there is into its own columns of `input`.
    pub fn fill<'v>(&self, input: &mut [f32], vectors: impl Iterator<Item = Option<&'v [f32]>>) {
        for (out, vector) in input
            .chunks_mut(self.dim())
            .zip(vectors)
            .filter_map(|(out, vector)| Some((out, vector?)))
        {
            for ((out, value), mean) in out.iter_mut().zip(vector).zip(&self.mean) {
                *out = (value - mean) * self.scale;
            }
        }
    }
}
