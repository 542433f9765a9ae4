//! One-hot rows go to a truncated Newton method, since linfa would need them dense: gigabytes of zeros.

use super::design::{Design, dot};

fn moved(from: &[f64], by: f64, direction: &[f64]) -> Vec<f64> {
    from.iter()
        .zip(direction)
        .map(|(value, step)| value + by * step)
        .collect()
}

pub(super) fn fit(
    design: &Design,
    cost: f64,
    tolerance: f64,
    iterations: u64,
    weights: &mut Vec<f64>,
) {
    for _ in 0..iterations {
        let gradient = design.gradient(cost, weights);
        if dot(&gradient, &gradient).sqrt() <= tolerance {
            return;
        }
        let (step, now) = (
            newton_step(design, cost, weights, &gradient),
            design.objective(cost, weights),
        );
        // A whole step can overshoot, so halve it until the objective falls.
        let mut tries = (0..40).map(|halvings| moved(weights, 0.5_f64.powi(halvings), &step));
        let Some(better) = tries.find(|next| design.objective(cost, next) < now) else {
            return;
        };
        *weights = better;
    }
}

/// Solves Hessian × step = −gradient roughly, by conjugate gradients.
fn newton_step(design: &Design, cost: f64, weights: &[f64], gradient: &[f64]) -> Vec<f64> {
    let chances = design.chances(weights);
    let mut step = vec![0.0; weights.len()];
    let mut residual = moved(&step, -1.0, gradient);
    let (mut direction, mut size) = (residual.clone(), dot(gradient, gradient));
    for _ in 0..250 {
        let bends: Vec<f64> = design
            .train
            .times(&direction)
            .iter()
            .zip(&chances)
            .map(|(score, p)| score * p * (1.0 - p))
            .collect();
        let curved = design.penalised_sum(&bends, cost, &direction);
        let length = size / dot(&direction, &curved);
        (step, residual) = (
            moved(&step, length, &direction),
            moved(&residual, -length, &curved),
        );
        let before = std::mem::replace(&mut size, dot(&residual, &residual));
        if size <= 0.01 * dot(gradient, gradient) {
            break;
        }
        direction = moved(&residual, size / before, &direction);
    }
    step
}
