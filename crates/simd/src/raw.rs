//! The project's only unchecked memory access: the innermost product loop, and prefetching.

use crate::lanes::Lanes;
use crate::matrix::Matrix;

/// Hints that the cache line at `address` will be read soon. The address need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    let _line = address.cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that cannot fault, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint that cannot fault, and changes no register or flag.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) _line,
            options(nostack, readonly, preserves_flags)
        );
    }
}

/// `c += a × b` for `ROWS` rows and `WIDE` registers of columns, the last of which may be part
/// full.
#[inline(always)]
pub(crate) fn add_tile<S: Lanes, const ROWS: usize, const WIDE: usize>(
    simd: S,
    c: &mut [f32],
    c_step: usize,
    a: Matrix,
    b: Matrix,
) {
    let lanes = S::F32_LANES;
    assert!(a.rows == ROWS && a.columns == b.rows && b.columns.div_ceil(lanes) == WIDE);
    assert!(
        is_in_bounds(a) && is_in_bounds(b),
        "a factor's slice is too short for its shape"
    );
    assert!(
        b.column_step == 1 || b.columns == 1,
        "the right factor must be row-major"
    );
    let mut sums = [[simd.splat_f32s(0.0); WIDE]; ROWS];
    for (row, sums) in sums.iter_mut().enumerate() {
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum = simd.load(&c[row * c_step..][at * lanes..b.columns]);
        }
    }
    let last_mask = simd.mask_between_m32s(0, (b.columns - (WIDE - 1) * lanes) as u32);
    if b.columns == WIDE * lanes {
        // SAFETY: the assertions above, and every register of a row of `b` is full.
        unsafe { add_terms(simd, &mut sums, a, b, None) }
    } else {
        // SAFETY: the assertions above, and `last_mask` keeps the lanes within `b.columns`.
        unsafe { add_terms(simd, &mut sums, a, b, Some(last_mask)) }
    }
    for (row, sums) in sums.iter().enumerate() {
        for (at, sum) in sums.iter().enumerate() {
            simd.store(&mut c[row * c_step..][at * lanes..b.columns], *sum);
        }
    }
}

/// Whether the matrix is not empty and its last element lies in its slice.
#[inline(always)]
fn is_in_bounds(matrix: Matrix) -> bool {
    if matrix.rows == 0 || matrix.columns == 0 {
        return false;
    }
    // A product of two `usize` values cannot overflow 128 bits.
    let last_row = (matrix.rows - 1) as u128 * matrix.row_step as u128;
    let last_column = (matrix.columns - 1) as u128 * matrix.column_step as u128;
    last_row.saturating_add(last_column) < matrix.data.len() as u128
}

/// Adds every term of `a × b` to the tile's `sums`.
///
/// # Safety
///
/// `a` must be `ROWS × b.rows`, `b` row-major, both must satisfy [`is_in_bounds`], and `WIDE`
/// registers, the last under the mask `last_mask` if there is one, must cover no more than
/// `b.columns`.
#[inline(always)]
unsafe fn add_terms<S: Lanes, const ROWS: usize, const WIDE: usize>(
    simd: S,
    sums: &mut [[S::f32s; WIDE]; ROWS],
    a: Matrix,
    b: Matrix,
    last_mask: Option<pulp::MemMask<S::m32s>>,
) {
    for term in 0..b.rows {
        let mut right = [simd.splat_f32s(0.0); WIDE];
        for (at, right) in right.iter_mut().enumerate() {
            // SAFETY: by the contract, the lanes that are read lie in row `term` of `b`.
            *right = unsafe {
                let start = b.data.as_ptr().add(term * b.row_step + at * S::F32_LANES);
                match last_mask {
                    Some(mask) if at == WIDE - 1 => simd.mask_load_ptr_f32s(mask, start),
                    _ => start.cast::<S::f32s>().read_unaligned(),
                }
            };
        }
        for (row, sums) in sums.iter_mut().enumerate() {
            let offset = row * a.row_step + term * a.column_step;
            // SAFETY: by the contract, (row, term) is an element of `a`.
            let left = simd.splat_f32s(unsafe { *a.data.get_unchecked(offset) });
            for (sum, right) in sums.iter_mut().zip(right) {
                *sum = simd.mul_add_e_f32s(left, right, *sum);
            }
        }
    }
}
