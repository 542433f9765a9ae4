//! Two textbook procedures.

use statrs::distribution::{ContinuousCDF, Normal};

/// The p-value of the test of equal proportions, which Yin and Schütze use.
///
/// `a` and `b` are accuracies in percent, each on `rows` rows. The test takes the rows as
/// independent and the systems as unpaired.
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
    let tests = p_values.len();
    let mut ascending: Vec<usize> = (0..tests).collect();
    ascending.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));

    let mut corrected = vec![1.0; tests];
    let mut running_max = 0.0_f64;
    for (rank, index) in ascending.into_iter().enumerate() {
        running_max = running_max.max(p_values[index] * (tests - rank) as f64);
        corrected[index] = running_max.min(1.0);
    }
    corrected
}
