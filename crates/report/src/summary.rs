//! Summary statistics of a row's values.

use statrs::statistics::Statistics;

/// Rounds to the four decimals that `results.json` keeps.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

/// The mean, or `None` if there are no values.
pub(crate) fn mean(values: &[f64]) -> Option<f64> {
    Summary::of(values).map(|summary| summary.mean)
}

/// The mean and spread of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation, which one value does not have.
    pub deviation: Option<f64>,
    /// The smallest value.
    pub min: f64,
    /// The largest value.
    pub max: f64,
}

impl Summary {
    /// Summarises `values`, or returns `None` if there are none.
    pub fn of(values: &[f64]) -> Option<Self> {
        if values.is_empty() {
            return None;
        }
        Some(Self {
            mean: values.mean(),
            deviation: (values.len() > 1).then(|| values.std_dev()),
            min: Statistics::min(values),
            max: Statistics::max(values),
        })
    }
}
