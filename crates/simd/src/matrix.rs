//! Matrix products on one thread, at a chosen instruction set.
//!
//! Ours, and not the `gemm` crate's, for two reasons: `gemm` picks its own instruction set, so a
//! run could not pin it, and it repacks both factors on each call, which dominates the small
//! products of a recurrence.

use crate::raw::add_tile;
use crate::{Kernel, Lanes, Level};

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
    /// Rows that lie one after another.
    #[inline(always)]
    pub fn new(data: &'a [f32], rows: usize, columns: usize) -> Self {
        Self::strided(data, rows, columns, columns)
    }

    /// Rows that start `row_step` values apart.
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

    /// How many rows there are.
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
        let mut copy = Vec::with_capacity(self.rows * self.columns);
        for row in 0..self.rows {
            copy.extend(
                (0..self.columns)
                    .map(|column| self.data[row * self.row_step + column * self.column_step]),
            );
        }
        copy
    }

    #[inline(always)]
    fn part(self, row: usize, rows: usize, column: usize, columns: usize) -> Self {
        Self {
            data: &self.data[row * self.row_step + column * self.column_step..],
            rows,
            columns,
            ..self
        }
    }
}

/// `c += a × b`, where `c`'s rows start `c_step` apart.
///
/// Each element is one chain of multiply-adds in order, so a row's result does not depend on which
/// other rows are computed with it.
///
/// # Panics
///
/// If the shapes disagree, a slice is too short, or `b` is a transposed view.
pub fn add_product(level: Level, c: &mut [f32], c_step: usize, a: Matrix, b: Matrix) {
    assert_eq!(a.columns, b.rows, "the factors' inner sizes differ");
    level.run(Product { c, c_step, a, b });
}

struct Product<'a> {
    c: &'a mut [f32],
    c_step: usize,
    a: Matrix<'a>,
    b: Matrix<'a>,
}

/// Terms of the sum taken at once, so that the strip of `b` in use stays in the first-level cache.
const DEPTH: usize = 112;
/// Rows of a tile. With 4 registers a row (2 on AVX2), the sums fill three quarters of them.
const ROWS: usize = 6;

impl Kernel for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let Self { c, c_step, a, b } = self;
        if a.rows == 0 {
            return;
        }
        let widest = if S::REGISTER_COUNT >= 32 { 4 } else { 2 };
        for term in (0..a.columns).step_by(DEPTH) {
            let terms = DEPTH.min(a.columns - term);
            let mut column = 0;
            while column < b.columns {
                // A strip one register wide is slow, so five left over go as three and two.
                let left = (b.columns - column).div_ceil(S::F32_LANES);
                let registers = if left == 5 && widest == 4 {
                    3
                } else {
                    left.min(widest)
                };
                let columns = (registers * S::F32_LANES).min(b.columns - column);
                let (a, b) = (
                    a.part(0, a.rows, term, terms),
                    b.part(term, terms, column, columns),
                );
                match registers {
                    1 => add_strip::<S, 1>(simd, &mut c[column..], c_step, a, b),
                    2 => add_strip::<S, 2>(simd, &mut c[column..], c_step, a, b),
                    3 => add_strip::<S, 3>(simd, &mut c[column..], c_step, a, b),
                    _ => add_strip::<S, 4>(simd, &mut c[column..], c_step, a, b),
                }
                column += columns;
            }
        }
    }
}

#[inline(always)]
fn add_strip<S: Lanes, const WIDE: usize>(
    simd: S,
    c: &mut [f32],
    c_step: usize,
    a: Matrix,
    b: Matrix,
) {
    let mut row = 0;
    while row < a.rows {
        let rows = match a.rows - row {
            1 => 1,
            2 | 3 => 2,
            4 | 5 | 8 => 4,
            _ => ROWS,
        };
        let (c, a) = (&mut c[row * c_step..], a.part(row, rows, 0, a.columns));
        match rows {
            1 => add_tile::<S, 1, WIDE>(simd, c, c_step, a, b),
            2 => add_tile::<S, 2, WIDE>(simd, c, c_step, a, b),
            4 => add_tile::<S, 4, WIDE>(simd, c, c_step, a, b),
            _ => add_tile::<S, ROWS, WIDE>(simd, c, c_step, a, b),
        }
        row += rows;
    }
}
