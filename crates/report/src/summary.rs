//! Describes a row's values.

use statrs::statistics::Statistics;

/// Rounds to the four decimals that `results.json` keeps.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

/// The mean and spread of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation, which one value does not have.
    pub deviation: Option<f64>,
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
}

impl Summary {
    /// `None` if there are no values.
    pub fn of(values: &[f64]) -> Option<Self> {
        let deviation = (values.len() > 1).then(|| values.std_dev());
        (!values.is_empty()).then(|| Self {
            mean: values.mean(),
            deviation,
            min: Statistics::min(values),
            max: Statistics::max(values),
        })
    }
}
