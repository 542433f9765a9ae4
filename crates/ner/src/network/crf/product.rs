//! The CRF's matrix product, in `f64`.
//!
//! It does not fuse multiplications with additions, so it rounds the same on every instruction set.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, run_kernel};

/// Columns that are summed side by side. Rows are padded with zeros to a multiple of this.
const STRIP: usize = 8;
/// Rows that share each load of the right factor.
const TILE_ROWS: usize = 4;

/// A row-major matrix with padded rows.
#[derive(Clone, Debug)]
pub struct Dense {
    values: Vec<f64>,
    rows: usize,
    columns: usize,
    stride: usize,
}

impl Dense {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let stride = columns.next_multiple_of(STRIP);
        Self {
            values: vec![0.0; rows * stride],
            rows,
            columns,
            stride,
        }
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.stride..][..self.columns]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.stride..][..self.columns]
    }

    pub fn transposed(&self) -> Self {
        let mut transposed = Self::zeros(self.columns, self.rows);
        for row in 0..self.rows {
            for (column, &value) in self.row(row).iter().enumerate() {
                transposed.values[column * transposed.stride + row] = value;
            }
        }
        transposed
    }

    /// `self × right`. Each element is summed in the order of its terms, whatever other rows there
    /// are.
    pub fn times(&self, right: &RightFactor, level: Level) -> Self {
        assert_eq!(self.columns, right.rows, "the factors' inner sizes differ");
        run_kernel(level, Product { left: self, right })
    }
}

/// A matrix laid out for the right of a product: each strip of columns lies together in memory.
pub struct RightFactor {
    strips: Vec<[f64; STRIP]>,
    rows: usize,
    columns: usize,
}

impl RightFactor {
    pub fn new(matrix: &Dense) -> Self {
        let mut strips = Vec::with_capacity(matrix.values.len() / STRIP);
        let (pieces, _) = matrix.values.as_chunks::<STRIP>();
        let pieces_per_row = matrix.stride / STRIP;
        for strip in 0..pieces_per_row {
            strips.extend((0..matrix.rows).map(|row| pieces[row * pieces_per_row + strip]));
        }
        Self {
            strips,
            rows: matrix.rows,
            columns: matrix.columns,
        }
    }
}

struct Product<'a> {
    left: &'a Dense,
    right: &'a RightFactor,
}

impl Product<'_> {
    /// Fills `ROWS` rows of one strip of `product`.
    #[inline(always)]
    fn fill_tile<const ROWS: usize>(&self, product: &mut Dense, first_row: usize, strip: usize) {
        let terms = self.right.rows;
        let right = &self.right.strips[strip * terms..][..terms];
        let left: [&[f64]; ROWS] =
            std::array::from_fn(|row| &self.left.row(first_row + row)[..terms]);
        let mut sums = [[0.0; STRIP]; ROWS];
        for term in 0..terms {
            for row in 0..ROWS {
                for lane in 0..STRIP {
                    sums[row][lane] += left[row][term] * right[term][lane];
                }
            }
        }
        for (row, sums) in sums.iter().enumerate() {
            let start = (first_row + row) * product.stride + strip * STRIP;
            product.values[start..start + STRIP].copy_from_slice(sums);
        }
    }
}

impl Kernel for Product<'_> {
    type Output = Dense;

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) -> Dense {
        let mut product = Dense::zeros(self.left.rows, self.right.columns);
        let tiled_rows = product.rows - product.rows % TILE_ROWS;
        for strip in 0..product.stride / STRIP {
            for row in (0..tiled_rows).step_by(TILE_ROWS) {
                self.fill_tile::<TILE_ROWS>(&mut product, row, strip);
            }
            for row in tiled_rows..product.rows {
                self.fill_tile::<1>(&mut product, row, strip);
            }
        }
        product
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(rows: usize, columns: usize) -> Dense {
        let mut matrix = Dense::zeros(rows, columns);
        for row in 0..rows {
            for (column, value) in matrix.row_mut(row).iter_mut().enumerate() {
                *value = ((row * 31 + column * 7) as f64).sin();
            }
        }
        matrix
    }

    #[test]
    fn the_product_equals_the_plain_sums_to_the_bit() {
        for level in Level::available() {
            for (rows, terms, columns) in [(1, 1, 1), (7, 9, 9), (4, 0, 3), (10, 33, 16)] {
                let left = filled(rows, terms);
                let right = filled(columns, terms);
                let product = left.times(&RightFactor::new(&right.transposed()), level);
                for row in 0..rows {
                    for column in 0..columns {
                        let plain: f64 = left
                            .row(row)
                            .iter()
                            .zip(right.row(column))
                            .map(|(a, b)| a * b)
                            .sum();
                        assert_eq!(product.row(row)[column], plain);
                    }
                }
            }
        }
    }
}
