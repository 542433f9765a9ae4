//! Plain vector arithmetic.

/// The dot product, which for unit vectors is their cosine.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
