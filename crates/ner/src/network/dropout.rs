//! Dropout from our own generator, since Candle's cannot be seeded.

use std::ops::Range;

use candle_core::{CpuStorage, InplaceOp1, Layout, Result, Tensor};
use rand::Rng;

use super::tensors::slice_mut;

/// The number of values that a draw can take.
const DRAWS: f64 = (1 << u16::BITS) as f64;

/// Sets a share of the values to zero, and scales up the rest to keep their expected sum.
#[derive(Clone, Copy)]
pub(crate) struct Dropout {
    pub share: f64,
}

impl Dropout {
    pub(super) fn draw_mask(self, length: usize, rng: &mut impl Rng) -> DropoutMask {
        let mut draws = vec![0; length];
        rng.fill_bytes(bytemuck::cast_slice_mut(&mut draws));
        DropoutMask {
            draws,
            threshold: (self.share * DRAWS) as u16,
            scale: (1.0 - self.share).recip() as f32,
        }
    }
}

/// The choice of which values of one tensor are dropped.
pub(super) struct DropoutMask {
    draws: Vec<u16>,
    /// A value is dropped if its draw is below this.
    threshold: u16,
    scale: f32,
}

impl DropoutMask {
    /// The mask of some columns, if this is that of a matrix with so many rows.
    pub fn of_columns(self, rows: usize, columns: Range<usize>) -> Self {
        let mut draws = Vec::with_capacity(rows * columns.len());
        for row in self.draws.chunks(self.draws.len() / rows) {
            draws.extend_from_slice(&row[columns.clone()]);
        }
        Self { draws, ..self }
    }

    /// Multiplies a tensor by the mask, in place. The backward pass does the same to the gradient.
    pub fn apply(&self, tensor: &Tensor) -> Result<()> {
        tensor.inplace_op1(self)
    }
}

impl InplaceOp1 for DropoutMask {
    fn name(&self) -> &'static str {
        "dropout"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
        for (value, &draw) in slice_mut(storage, layout)?.iter_mut().zip(&self.draws) {
            *value *= f32::from(draw >= self.threshold) * self.scale;
        }
        Ok(())
    }
}
