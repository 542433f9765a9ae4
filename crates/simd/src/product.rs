//! Matrix products on one thread, at a chosen instruction set.
//!
//! The `gemm` crate is not used, for two reasons. It picks its own instruction set, so a run could
//! not pin it. It also repacks both factors on each call, which dominates the small products of a
//! recurrent network.

use crate::lanes::Lanes;
use crate::level::{Kernel, Level, run_kernel};
use crate::matrix::Matrix;
use crate::raw::add_tile;

/// The terms of each sum that one pass adds, so that its strip of `b` stays in the L1 cache.
const TERMS_PER_PASS: usize = 112;
/// The rows of a full tile. At 4 registers a row (2 on AVX2), its sums fill three quarters of the
/// CPU's registers.
const TILE_ROWS: usize = 6;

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
    run_kernel(level, Product { c, c_step, a, b });
}

struct Product<'a> {
    c: &'a mut [f32],
    c_step: usize,
    a: Matrix<'a>,
    b: Matrix<'a>,
}

impl Kernel for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let Self { c, c_step, a, b } = self;
        if a.rows == 0 {
            return;
        }
        for first_term in (0..a.columns).step_by(TERMS_PER_PASS) {
            let terms = TERMS_PER_PASS.min(a.columns - first_term);
            let mut column = 0;
            while column < b.columns {
                let registers = strip_registers::<S>(b.columns - column);
                let columns = (registers * S::F32_LANES).min(b.columns - column);
                let left = a.column_range(first_term, terms);
                let right = b.row_range(first_term, terms).column_range(column, columns);
                let strip = &mut c[column..];
                match registers {
                    1 => add_strip::<S, 1>(simd, strip, c_step, left, right),
                    2 => add_strip::<S, 2>(simd, strip, c_step, left, right),
                    3 => add_strip::<S, 3>(simd, strip, c_step, left, right),
                    _ => add_strip::<S, 4>(simd, strip, c_step, left, right),
                }
                column += columns;
            }
        }
    }
}

/// The width of the next strip of columns, in registers.
#[inline(always)]
fn strip_registers<S: Lanes>(remaining_columns: usize) -> usize {
    let widest = if S::REGISTER_COUNT >= 32 { 4 } else { 2 };
    let remaining = remaining_columns.div_ceil(S::F32_LANES);
    // A strip that is one register wide is slow, so the last five are split into three and two.
    if remaining == 5 && widest == 4 {
        3
    } else {
        remaining.min(widest)
    }
}

/// `c += a × b` for a strip of columns that is `WIDE` registers wide, one tile of rows at a time.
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
        // Short tiles are slow, so the last eight rows are split into four and four.
        let rows = match a.rows - row {
            1 => 1,
            2 | 3 => 2,
            4 | 5 | 8 => 4,
            _ => TILE_ROWS,
        };
        let tile = &mut c[row * c_step..];
        let left = a.row_range(row, rows);
        match rows {
            1 => add_tile::<S, 1, WIDE>(simd, tile, c_step, left, b),
            2 => add_tile::<S, 2, WIDE>(simd, tile, c_step, left, b),
            4 => add_tile::<S, 4, WIDE>(simd, tile, c_step, left, b),
            _ => add_tile::<S, TILE_ROWS, WIDE>(simd, tile, c_step, left, b),
        }
        row += rows;
    }
}
