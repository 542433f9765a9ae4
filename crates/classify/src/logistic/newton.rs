//! Fits one-hot rows with a truncated Newton method. linfa would need them dense, which is
//! gigabytes of zeros.

use super::objective::{Objective, dot, norm};

/// The line search gives up after halving a step this many times.
const MAX_HALVINGS: i32 = 40;
const MAX_CONJUGATE_GRADIENT_STEPS: usize = 250;
/// A Newton step is accurate enough when its squared residual is this fraction of the squared
/// gradient.
const RESIDUAL_FRACTION: f64 = 0.01;

pub(super) fn fit(
    objective: &Objective,
    tolerance: f64,
    max_iterations: u64,
    weights: &mut Vec<f64>,
) {
    for _ in 0..max_iterations {
        let gradient = objective.gradient(weights);
        if norm(&gradient) <= tolerance {
            return;
        }
        let step = newton_step(objective, weights, &gradient);
        match line_search(objective, weights, &step) {
            Some(better) => *weights = better,
            None => return,
        }
    }
}

/// A whole step can overshoot, so it is halved until the objective falls.
fn line_search(objective: &Objective, weights: &[f64], step: &[f64]) -> Option<Vec<f64>> {
    let current = objective.value(weights);
    (0..MAX_HALVINGS)
        .map(|halvings| plus_scaled(weights, 0.5_f64.powi(halvings), step))
        .find(|trial| objective.value(trial) < current)
}

/// Solves Hessian × step = −gradient approximately, by conjugate gradients.
fn newton_step(objective: &Objective, weights: &[f64], gradient: &[f64]) -> Vec<f64> {
    let probabilities = objective.probabilities(weights);
    let squared_gradient = dot(gradient, gradient);
    let mut step = vec![0.0; weights.len()];
    let mut residual = plus_scaled(&step, -1.0, gradient);
    let mut squared_residual = squared_gradient;
    let mut direction = residual.clone();
    for _ in 0..MAX_CONJUGATE_GRADIENT_STEPS {
        let product = objective.hessian_product(&probabilities, &direction);
        let length = squared_residual / dot(&direction, &product);
        step = plus_scaled(&step, length, &direction);
        residual = plus_scaled(&residual, -length, &product);

        let previous = squared_residual;
        squared_residual = dot(&residual, &residual);
        if squared_residual <= RESIDUAL_FRACTION * squared_gradient {
            break;
        }
        direction = plus_scaled(&residual, squared_residual / previous, &direction);
    }
    step
}

/// `base + scale × other`.
fn plus_scaled(base: &[f64], scale: f64, other: &[f64]) -> Vec<f64> {
    base.iter()
        .zip(other)
        .map(|(base, other)| base + scale * other)
        .collect()
}
