//! How wide a range must be to allow for the noise of seeds.

use std::collections::BTreeMap;

use crate::description::SystemRole;
use crate::row::{Row, Run};
use crate::summary::{Summary, mean};

/// Another CPU rounds differently, which acts like a fresh draw of seeds, so its mean differs from
/// ours by √2 standard errors. Five of those leave room for an error judged from few seeds.
const STANDARD_ERRORS: f64 = 5.0 * std::f64::consts::SQRT_2;
/// The narrowest half-width, in points.
const MIN_HALF_WIDTH: f64 = 0.5;
/// Fewer seeds than this can agree by luck, so they get a wider minimum.
const ENOUGH_SEEDS: usize = 5;
const MIN_HALF_WIDTH_OF_FEW_SEEDS: f64 = 1.5;
/// The half-width for a baseline, in which nothing is random.
const DETERMINISTIC_HALF_WIDTH: f64 = 0.01;

/// Half the width of the range for `row`, which is one of `all_rows`.
pub(super) fn half_width(row: &Row, role: SystemRole, all_rows: &[Row]) -> f64 {
    // A built-in model has no seed, but another CPU's rounding can still change a few of its answers.
    if role == SystemRole::BuiltIn {
        return MIN_HALF_WIDTH;
    }
    if row.runs.iter().all(|run| *run == Run::default()) {
        return DETERMINISTIC_HALF_WIDTH;
    }
    let error = standard_error(row).max(pooled_error(row, all_rows));
    let minimum = if row.values.len() < ENOUGH_SEEDS {
        MIN_HALF_WIDTH_OF_FEW_SEEDS
    } else {
        MIN_HALF_WIDTH
    };
    (STANDARD_ERRORS * error).max(minimum)
}

/// The root mean square of all systems' errors on a row's test. Their noise is much the same.
fn pooled_error(row: &Row, all_rows: &[Row]) -> f64 {
    let squares: Vec<f64> = all_rows
        .iter()
        .filter(|other| other.values.len() > 1)
        .filter(|other| other.key.with_system(&row.key.system) == row.key)
        .map(|other| standard_error(other).powi(2))
        .collect();
    mean(&squares).map_or(0.0, f64::sqrt)
}

/// Runs that share their vectors are not independent, so this is the larger of the error over all
/// runs and the error over each vector seed's mean.
fn standard_error(row: &Row) -> f64 {
    let mut by_vector_seed: BTreeMap<Option<u64>, Vec<f64>> = BTreeMap::new();
    for (run, value) in row.runs.iter().zip(&row.values) {
        by_vector_seed
            .entry(run.vector_seed)
            .or_default()
            .push(*value);
    }
    let means: Vec<f64> = by_vector_seed
        .values()
        .map(|values| values.iter().sum::<f64>() / values.len() as f64)
        .collect();
    error_of_mean(&row.values).max(error_of_mean(&means))
}

fn error_of_mean(values: &[f64]) -> f64 {
    let deviation = Summary::of(values).and_then(|summary| summary.deviation);
    deviation.unwrap_or(0.0) / (values.len() as f64).sqrt()
}
