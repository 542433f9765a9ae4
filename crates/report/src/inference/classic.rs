//! Two textbook procedures.

use statrs::distribution::{ContinuousCDF, Normal};

/// The test of equal proportions that Yin and Schütze use: two accuracies in percent, each on `rows`
/// rows. It takes the rows as independent and the systems as unpaired.
pub(crate) fn equal_proportions(a: f64, b: f64, rows: u64) -> f64 {
    let pooled = a.midpoint(b);
    let z = (a - b).abs() / (2.0 * pooled * (100.0 - pooled) / rows as f64).sqrt();
    if z.is_nan() {
        1.0
    } else {
        2.0 * Normal::standard().sf(z)
    }
}

/// Holm's correction for the number of tests.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let (mut corrected, mut least) = (vec![1.0; p_values.len()], 0.0_f64);
    for (rank, at) in order.into_iter().enumerate() {
        least = least.max(p_values[at] * (p_values.len() - rank) as f64);
        corrected[at] = least.min(1.0);
    }
    corrected
}
