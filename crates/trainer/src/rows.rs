//! Operations on the rows of a row-major matrix.
//!
//! The arithmetic is inlined into its callers' kernels, and compiled for their instruction sets.

use phrasemark_simd::internal::{Lanes, prefetch};

/// The `f32` values in a cache line.
pub(crate) const CACHE_LINE: usize = 16;

/// The rows of `matrix` that have these indexes, which must rise strictly.
pub(crate) fn select_rows<'a, T>(
    matrix: &'a mut [T],
    width: usize,
    indexes: &[u32],
) -> impl Iterator<Item = &'a mut [T]> {
    let mut rows = matrix.chunks_exact_mut(width);
    let mut next = 0;
    indexes.iter().map_while(move |&index| {
        let row = rows.nth(index as usize - next);
        next = index as usize + 1;
        row
    })
}

/// Hints that all of a row will be read soon.
#[inline(always)]
pub(crate) fn prefetch_row(row: &[f32]) {
    for line in row.chunks(CACHE_LINE) {
        prefetch(line.as_ptr());
    }
    // A row that does not start on a line reaches into one more.
    prefetch(row.as_ptr_range().end.wrapping_sub(1));
}

/// `sum += scale × values`, over the length of the shorter slice.
#[inline(always)]
pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += scale * value;
    }
}

/// The dot product of two rows whose length is a whole number of registers.
#[inline(always)]
pub(crate) fn dot<S: Lanes>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut sum = simd.splat_f32s(0.0);
    for (left, right) in left
        .chunks_exact(S::F32_LANES)
        .zip(right.chunks_exact(S::F32_LANES))
    {
        sum = simd.mul_add_e_f32s(simd.load(left), simd.load(right), sum);
    }
    simd.reduce_sum_f32s(sum)
}
