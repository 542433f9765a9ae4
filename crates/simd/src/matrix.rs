//! A borrowed, strided view of a matrix.

/// The columns that a copy takes at a time. With more, rows that lie a power of two apart would
/// evict each other from the L1 cache.
const COLUMNS_PER_BAND: usize = 8;

/// A view of a matrix.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a> {
    pub(crate) data: &'a [f32],
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) row_step: usize,
    pub(crate) column_step: usize,
}

impl<'a> Matrix<'a> {
    /// A row-major matrix whose rows are contiguous.
    #[inline(always)]
    pub fn new(data: &'a [f32], rows: usize, columns: usize) -> Self {
        Self::strided(data, rows, columns, columns)
    }

    /// A row-major matrix whose rows start `row_step` values apart.
    #[inline(always)]
    pub fn strided(data: &'a [f32], rows: usize, columns: usize, row_step: usize) -> Self {
        Self {
            data,
            rows,
            columns,
            row_step,
            column_step: 1,
        }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The transpose, with nothing copied.
    #[inline(always)]
    pub fn t(self) -> Self {
        Self {
            data: self.data,
            rows: self.columns,
            columns: self.rows,
            row_step: self.column_step,
            column_step: self.row_step,
        }
    }

    /// A row-major copy.
    pub fn to_vec(self) -> Vec<f32> {
        let mut copy = vec![0.0; self.rows * self.columns];
        // A transposed view is read across its slice. In bands, each line that is loaded is used whole.
        for first in (0..self.columns).step_by(COLUMNS_PER_BAND) {
            let band = first..self.columns.min(first + COLUMNS_PER_BAND);
            for (row, values) in copy.chunks_exact_mut(self.columns).enumerate() {
                for (column, value) in band.clone().zip(&mut values[band.clone()]) {
                    *value = self.data[row * self.row_step + column * self.column_step];
                }
            }
        }
        copy
    }

    /// A view of `count` rows, from row `first`.
    #[inline(always)]
    pub(crate) fn row_range(self, first: usize, count: usize) -> Self {
        Self {
            data: &self.data[first * self.row_step..],
            rows: count,
            ..self
        }
    }

    /// A view of `count` columns, from column `first`.
    #[inline(always)]
    pub(crate) fn column_range(self, first: usize, count: usize) -> Self {
        Self {
            data: &self.data[first * self.column_step..],
            columns: count,
            ..self
        }
    }
}
