//! Plain vector arithmetic, which rounds in the same way on every instruction set.

/// `sum += scale × values`, over the length of the shorter slice.
pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += scale * value;
    }
}
