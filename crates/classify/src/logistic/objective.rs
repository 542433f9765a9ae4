//! The function that every fit minimises: Σ ln(1 + exp(−y (w·x + b))) + ‖w‖² / 2C, as in LIBLINEAR.

use super::matrix::DesignMatrix;

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn norm(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

pub(super) struct Objective<'a> {
    pub rows: &'a DesignMatrix,
    pub labels: &'a [bool],
    /// C, the inverse of the regularisation strength.
    pub cost: f64,
}

impl Objective<'_> {
    pub fn value(&self, weights: &[f64]) -> f64 {
        let mut loss = 0.0;
        for (logit, &label) in self.rows.logits(weights).into_iter().zip(self.labels) {
            let margin = if label { logit } else { -logit };
            // This is ln(1 + exp(−margin)), in a form that cannot overflow.
            loss += (-margin).max(0.0) + (-margin.abs()).exp().ln_1p();
        }
        let penalised = without_intercept(weights);
        loss + dot(penalised, penalised) / (2.0 * self.cost)
    }

    /// The probability of `true` for each row.
    pub fn probabilities(&self, weights: &[f64]) -> Vec<f64> {
        let sigmoid = |logit: f64| (1.0 + (-logit).exp()).recip();
        self.rows.logits(weights).into_iter().map(sigmoid).collect()
    }

    pub fn gradient(&self, weights: &[f64]) -> Vec<f64> {
        let mut errors = self.probabilities(weights);
        for (error, &label) in errors.iter_mut().zip(self.labels) {
            *error -= f64::from(label);
        }
        let mut gradient = self.rows.transposed_product(&errors);
        self.add_penalty(&mut gradient, weights);
        gradient
    }

    /// The Hessian times `direction`, at the weights that gave `probabilities`.
    pub fn hessian_product(&self, probabilities: &[f64], direction: &[f64]) -> Vec<f64> {
        let mut factors = self.rows.logits(direction);
        for (factor, p) in factors.iter_mut().zip(probabilities) {
            *factor = *factor * p * (1.0 - p);
        }
        let mut product = self.rows.transposed_product(&factors);
        self.add_penalty(&mut product, direction);
        product
    }

    /// Adds `vector` / C. This is both the penalty's gradient there and its Hessian times `vector`.
    fn add_penalty(&self, sums: &mut [f64], vector: &[f64]) {
        for (sum, value) in sums.iter_mut().zip(without_intercept(vector)) {
            *sum += value / self.cost;
        }
    }
}

/// The intercept is the last weight, and is not regularised.
fn without_intercept(weights: &[f64]) -> &[f64] {
    &weights[..weights.len() - 1]
}
