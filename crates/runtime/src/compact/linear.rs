//! A matrix of weights, quantised or not.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Matrix, QuantisedMatrix, add_product};

use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::error::Error;

/// How a network's weights are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// In 32-bit floating point.
    Full,
    /// In a byte each.
    Quantised,
}

/// A row of weights for each input, with at least one output.
#[derive(Clone, Debug)]
pub(super) struct Linear {
    pub inputs: usize,
    pub outputs: usize,
    weights: Weights,
}

#[derive(Clone, Debug)]
enum Weights {
    Full(Vec<f32>),
    Quantised(QuantisedMatrix),
}

impl Linear {
    pub fn new(values: Vec<f32>, outputs: usize, precision: Precision) -> Self {
        let quantised = match precision {
            Precision::Full => None,
            Precision::Quantised => QuantisedMatrix::round(&values, outputs),
        };
        Self {
            inputs: values.len() / outputs,
            outputs,
            weights: quantised.map_or(Weights::Full(values), Weights::Quantised),
        }
    }

    /// The weights in floating point, row by row.
    pub fn to_floats(&self) -> Vec<f32> {
        match &self.weights {
            Weights::Full(values) => values.clone(),
            Weights::Quantised(matrix) => {
                let scaled = matrix
                    .levels()
                    .into_iter()
                    .zip(matrix.scales().iter().cycle());
                scaled
                    .map(|(level, scale)| f32::from(level) * scale)
                    .collect()
            }
        }
    }

    /// Adds each row of `x`, times the weights, to the matching row of `sums`.
    pub fn add_product(&self, level: Level, sums: &mut [f32], x: &[f32]) {
        match &self.weights {
            Weights::Quantised(matrix) => matrix.add_product(level, sums, x),
            Weights::Full(values) => {
                let x = Matrix::new(x, sums.len() / self.outputs, self.inputs);
                let weights = Matrix::new(values, self.inputs, self.outputs);
                add_product(level, sums, self.outputs, x, weights);
            }
        }
    }
}

/// The first part has a scale for each output. It is empty for weights at full precision.
impl Stored for Linear {
    fn write(&self, out: &mut ContainerWriter) {
        match &self.weights {
            Weights::Full(values) => {
                out.part::<f32>(&[]);
                out.number(self.outputs);
                out.part(values);
            }
            Weights::Quantised(matrix) => {
                out.part(matrix.scales());
                out.part(&matrix.levels());
            }
        }
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let scales = parts.floats()?;
        if scales.is_empty() {
            let outputs = parts.number()?;
            let values = parts.floats()?;
            require(outputs > 0 && values.len().is_multiple_of(outputs))?;
            return Ok(Self::new(values, outputs, Precision::Full));
        }
        let outputs = scales.len();
        let levels = parts.part()?;
        let matrix = QuantisedMatrix::new(&levels, scales).ok_or(Error::Damaged)?;
        Ok(Self {
            inputs: levels.len() / outputs,
            outputs,
            weights: Weights::Quantised(matrix),
        })
    }
}
