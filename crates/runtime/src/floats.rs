//! Element-wise operations on slices of `f32`.

/// Whether no value is infinite or NaN.
pub fn all_finite(values: &[f32]) -> bool {
    // With no early exit, the loop is vectorised.
    values
        .iter()
        .fold(true, |finite, value| finite & value.is_finite())
}

/// Adds each of `values` to the matching element of `sums`.
#[inline]
pub(crate) fn add_to(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
