//! Fits dense rows with linfa's L-BFGS.

use std::cmp::Ordering;

use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2, ArrayView1};
use phrasemark_io::{Error, Result};

use super::objective::Objective;

/// Improves `weights`, for which a positive logit means `true`. `values` are the objective's rows.
pub(super) fn fit(
    values: &Array2<f64>,
    objective: &Objective,
    tolerance: f64,
    max_iterations: u64,
    weights: &mut [f64],
) -> Result<()> {
    let labels = objective.labels;
    let start = Array1::from(weights.to_vec()) * sign_of(expected_positive_class(labels));
    let settings = LogisticRegression::new()
        .alpha(objective.cost.recip())
        .gradient_tolerance(tolerance)
        .max_iterations(max_iterations)
        .initial_params(start);
    let dataset = DatasetBase::new(values.view(), ArrayView1::from(labels));
    let model = settings.fit(&dataset).map_err(|error| {
        Error::Diverged(format!(
            "logistic regression failed ({error}); check the vectors for extreme values"
        ))
    })?;

    let sign = sign_of(model.labels().pos.class);
    let fitted = model.params().iter().copied().chain([model.intercept()]);
    for (weight, value) in weights.iter_mut().zip(fitted) {
        *weight = value * sign;
    }
    Ok(())
}

/// linfa's positive class is the more frequent, or on a tie the first seen. This guess only makes
/// the starting point a good one. The result follows the class that linfa reports.
fn expected_positive_class(labels: &[bool]) -> bool {
    let trues = labels.iter().filter(|label| **label).count();
    match (2 * trues).cmp(&labels.len()) {
        Ordering::Greater => true,
        Ordering::Less => false,
        Ordering::Equal => labels[0],
    }
}

/// The factor between our weights and linfa's, given linfa's positive class.
fn sign_of(positive_class: bool) -> f64 {
    if positive_class { 1.0 } else { -1.0 }
}
