//! Chooses a solver, and judges whether it converged.

use phrasemark_io::Result;

use super::matrix::DesignMatrix;
use super::objective::{Objective, norm};
use super::{lbfgs, newton};

/// A fit has converged when its gradient's norm is this fraction of the norm at zero. This is ten
/// times stricter than LIBLINEAR's default.
const RELATIVE_TOLERANCE: f64 = 1e-3;
/// The least tolerance, for data on which zero is already about optimal.
const MIN_TOLERANCE: f64 = 1e-6;
/// linfa's gradient rounds differently from ours, so a fit may end just over the tolerance.
const ROUNDING_ALLOWANCE: f64 = 1.001;

#[derive(Debug, PartialEq)]
pub(super) enum Convergence {
    Converged,
    StoppedShort,
}

/// Minimises the objective from the starting point `weights`. If they are empty, it starts at zero.
pub(super) fn fit(
    objective: &Objective,
    max_iterations: u64,
    weights: &mut Vec<f64>,
) -> Result<Convergence> {
    let gradient_norm = |weights: &[f64]| norm(&objective.gradient(weights));
    let zeros = vec![0.0; objective.rows.width() + 1];
    let tolerance = (RELATIVE_TOLERANCE * gradient_norm(&zeros)).max(MIN_TOLERANCE);
    if weights.is_empty() {
        *weights = zeros;
    }
    if gradient_norm(weights) > tolerance {
        match objective.rows {
            DesignMatrix::Dense(values) => {
                lbfgs::fit(values, objective, tolerance, max_iterations, weights)?
            }
            DesignMatrix::OneHot { .. } => {
                newton::fit(objective, tolerance, max_iterations, weights)
            }
        }
    }
    // linfa does not say when it stops at its limit, so convergence is checked here.
    if gradient_norm(weights) <= tolerance * ROUNDING_ALLOWANCE {
        Ok(Convergence::Converged)
    } else {
        Ok(Convergence::StoppedShort)
    }
}
