//! Dense rows go to linfa's L-BFGS.

use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2, ArrayView1};
use phrasemark_io::{Error, Result};

/// Improves `weights`, whose positive side is `true`.
pub(super) fn fit(
    values: &Array2<f64>,
    labels: &[bool],
    cost: f64,
    tolerance: f64,
    iterations: u64,
    weights: &mut [f64],
) -> Result<()> {
    // linfa's positive class is the more frequent, or on a tie the first seen. The guess only makes
    // the start a good one; the answer goes by what linfa says it chose.
    let trues = labels.iter().filter(|label| **label).count();
    let sign = |positive: bool| if positive { 1.0 } else { -1.0 };
    let guess = sign(if 2 * trues == labels.len() {
        labels[0]
    } else {
        2 * trues > labels.len()
    });
    let settings = LogisticRegression::new()
        .alpha(cost.recip())
        .gradient_tolerance(tolerance)
        .max_iterations(iterations);
    let settings = settings.initial_params(Array1::from(weights.to_vec()) * guess);
    let model = settings.fit(&DatasetBase::new(values.view(), ArrayView1::from(labels)));
    let model = model.map_err(|error| {
        Error::Diverged(format!(
            "logistic regression failed ({error}); check the vectors for extreme values"
        ))
    })?;
    let found = model.params().iter().copied().chain([model.intercept()]);
    weights
        .iter_mut()
        .zip(found)
        .for_each(|(weight, value)| *weight = value * sign(model.labels().pos.class));
    Ok(())
}
