//! The rows that a step uses, side by side.

use phrasemark_simd::internal::Matrix;
use rayon::prelude::*;

use crate::rows::CACHE_LINE;

const ROWS_PER_TASK: usize = 256;

/// A row-major matrix whose rows are padded with zeros to whole registers.
///
/// The large ones are kept from step to step, since fresh pages would cost a fifth of a step.
pub(super) struct Dense {
    pub values: Vec<f32>,
    /// The values of a row that count.
    pub width: usize,
    /// The values from the start of one row to the next.
    pub stride: usize,
}

impl Dense {
    /// A matrix with no rows.
    pub fn new(width: usize) -> Self {
        Self {
            values: Vec::new(),
            width,
            stride: width.next_multiple_of(CACHE_LINE),
        }
    }

    /// Replaces the content with `count` rows of zeros.
    pub fn set_zeros(&mut self, count: usize) {
        self.values.resize(count * self.stride, 0.0);
        let tasks = self.values.par_chunks_mut(ROWS_PER_TASK * self.stride);
        tasks.for_each(|values| values.fill(0.0));
    }

    /// Replaces the content with `count` rows, each of which `row` gives by its index.
    pub fn gather<'a>(&mut self, count: usize, row: impl Fn(usize) -> &'a [f32] + Sync) {
        let width = self.width;
        self.values.resize(count * self.stride, 0.0);
        let rows = self.values.par_chunks_mut(self.stride).enumerate();
        rows.with_min_len(ROWS_PER_TASK)
            .for_each(|(index, copy)| copy[..width].copy_from_slice(row(index)));
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.stride
    }

    /// A row with its padding.
    #[inline(always)]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.stride..][..self.stride]
    }

    /// A view of `count` rows from row `first`, without their padding.
    pub fn view(&self, first: usize, count: usize) -> Matrix<'_> {
        Matrix::strided(
            &self.values[first * self.stride..],
            count,
            self.width,
            self.stride,
        )
    }
}
