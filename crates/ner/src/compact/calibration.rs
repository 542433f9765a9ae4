//! Fits the curve from an entity's marginal to its score (Platt 1999).

use phrasemark_runtime::internal::compact::Calibration;

/// The precision of a normal prior around the curve that changes nothing. It keeps the fit sane on
/// a handful of entities.
const PRIOR: f64 = 2.0;
const ROUNDS: usize = 100;
/// Newton's steps are cut to this length, since they overshoot far from the optimum.
const MAX_STEP: f64 = 0.2;
/// Scores must keep the order of the marginals.
const MIN_SLOPE: f64 = 0.05;

/// An entity that was found in the development set.
pub(super) struct Outcome {
    pub marginal: f64,
    pub is_right: bool,
}

/// A logistic regression on the marginals' log-odds, by Newton's method.
pub(super) fn calibrate(outcomes: &[Outcome]) -> Calibration {
    let mut slope = 1.0;
    let mut intercept = 0.0;
    for _ in 0..ROUNDS {
        let mut d_slope = PRIOR * (slope - 1.0);
        let mut d_intercept = PRIOR * intercept;
        let mut slope_curvature = PRIOR;
        let mut intercept_curvature = PRIOR;
        let mut mixed_curvature = 0.0;
        for outcome in outcomes {
            let x = Calibration::log_odds(outcome.marginal);
            let score = 1.0 / (1.0 + (-slope * x - intercept).exp());
            let residual = score - f64::from(outcome.is_right);
            let variance = score * (1.0 - score);
            d_slope += residual * x;
            d_intercept += residual;
            slope_curvature += variance * x * x;
            intercept_curvature += variance;
            mixed_curvature += variance * x;
        }
        let determinant = slope_curvature * intercept_curvature - mixed_curvature.powi(2);
        let slope_step =
            (intercept_curvature * d_slope - mixed_curvature * d_intercept) / determinant;
        let intercept_step =
            (slope_curvature * d_intercept - mixed_curvature * d_slope) / determinant;
        let scale = (MAX_STEP / slope_step.hypot(intercept_step)).min(1.0);
        slope = (slope - scale * slope_step).max(MIN_SLOPE);
        intercept -= scale * intercept_step;
    }
    Calibration {
        slope: slope as f32,
        intercept: intercept as f32,
    }
}
