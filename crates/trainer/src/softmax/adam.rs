//! Dense Adam (Kingma and Ba 2015): every row's moments decay at each step, whether or not the
//! batch touched it.

use rayon::prelude::*;

use super::weights::Weights;

// These are the Adam paper's defaults.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;
const EPSILON: f32 = 1e-8;

const WEIGHTS_PER_TASK: usize = 1 << 14;

pub(super) struct Adam {
    pub weights: Weights,
    /// The sum of a batch's gradients. It is zero between steps.
    pub gradient: Weights,
    first_moments: Weights,
    second_moments: Weights,
}

impl Adam {
    pub fn new(weights: Weights) -> Self {
        let zeros = || Weights::zeros(weights.words(), weights.width);
        Self {
            gradient: zeros(),
            first_moments: zeros(),
            second_moments: zeros(),
            weights,
        }
    }

    /// The matrices that a checkpoint holds, in its order.
    pub fn matrices(&mut self) -> Vec<&mut [f32]> {
        vec![
            &mut self.weights.targets,
            &mut self.weights.contexts,
            &mut self.first_moments.targets,
            &mut self.first_moments.contexts,
            &mut self.second_moments.targets,
            &mut self.second_moments.contexts,
        ]
    }

    /// Takes step `number`, counted from 1, along the mean gradient of `pairs` pairs. This clears
    /// the gradient.
    pub fn step(&mut self, number: i32, rate: f32, pairs: usize) {
        let step = Step {
            rate: rate / (1.0 - BETA_1.powi(number)),
            second_moment_correction: (1.0 - BETA_2.powi(number)).recip(),
            gradient_scale: (pairs as f32).recip(),
        };
        step.apply_in_parallel(
            &mut self.weights.targets,
            &mut self.gradient.targets,
            &mut self.first_moments.targets,
            &mut self.second_moments.targets,
        );
        step.apply_in_parallel(
            &mut self.weights.contexts,
            &mut self.gradient.contexts,
            &mut self.first_moments.contexts,
            &mut self.second_moments.contexts,
        );
    }
}

/// The factors that all weights share in one step.
#[derive(Clone, Copy)]
struct Step {
    /// The learning rate, with the first moment's bias correction.
    rate: f32,
    second_moment_correction: f32,
    /// This turns a sum of gradients into their mean.
    gradient_scale: f32,
}

impl Step {
    fn apply_in_parallel(
        self,
        weights: &mut [f32],
        sums: &mut [f32],
        firsts: &mut [f32],
        seconds: &mut [f32],
    ) {
        let tasks = (
            weights.par_chunks_mut(WEIGHTS_PER_TASK),
            sums.par_chunks_mut(WEIGHTS_PER_TASK),
            firsts.par_chunks_mut(WEIGHTS_PER_TASK),
            seconds.par_chunks_mut(WEIGHTS_PER_TASK),
        );
        tasks
            .into_par_iter()
            .for_each(|(weights, sums, firsts, seconds)| {
                self.apply(weights, sums, firsts, seconds)
            });
    }

    fn apply(self, weights: &mut [f32], sums: &mut [f32], firsts: &mut [f32], seconds: &mut [f32]) {
        let moments = firsts.iter_mut().zip(seconds);
        for ((weight, sum), (first, second)) in weights.iter_mut().zip(sums).zip(moments) {
            let gradient = std::mem::take(sum) * self.gradient_scale;
            *first = flush_to_zero(BETA_1 * *first + (1.0 - BETA_1) * gradient);
            *second = flush_to_zero(BETA_2 * *second + (1.0 - BETA_2) * gradient * gradient);
            let denominator = (*second * self.second_moment_correction).sqrt() + EPSILON;
            *weight -= self.rate * *first / denominator;
        }
    }
}

/// A rare word's moments would decay into subnormal numbers, on which some CPUs are very slow.
fn flush_to_zero(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
}
