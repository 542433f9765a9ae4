//! Adam (Kingma and Ba 2015) with gradient clipping, in one pass over the weights.
//!
//! Candle's `AdamW` makes a dozen passes with a new tensor for each, and does not clip.

use std::cell::RefCell;

use candle_core::{CpuStorage, InplaceOp2, Layout, Result, Tensor, Var};
use rayon::prelude::*;

use super::tensors::{slice, slice_mut, with_values};

/// The paper's β₁, β₂ and ε.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// The running sums in a norm, which the compiler can keep in registers side by side.
const NORM_LANES: usize = 16;
const WEIGHTS_PER_TASK: usize = 1 << 15;

pub(crate) struct Adam {
    parameters: Vec<Parameter>,
    max_norm: f64,
    weight_decay: f64,
    steps: i32,
}

struct Parameter {
    variable: Var,
    /// Candle lends an in-place operation only by shared reference.
    moments: RefCell<Moments>,
}

/// For each weight, the running means of its gradient and of that gradient's square.
struct Moments {
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Adam {
    /// The gradient of all variables together is clipped to `max_norm`.
    pub fn new(variables: Vec<Var>, max_norm: f64) -> Self {
        let mut parameters = Vec::new();
        for variable in variables {
            let moments = RefCell::new(Moments {
                means: vec![0.0; variable.elem_count()],
                squares: vec![0.0; variable.elem_count()],
            });
            parameters.push(Parameter { variable, moments });
        }
        Self {
            parameters,
            max_norm,
            weight_decay: 0.0,
            steps: 0,
        }
    }

    /// Shrinks each weight at each step by this times the learning rate (Loshchilov and Hutter 2019).
    pub fn with_weight_decay(self, weight_decay: f64) -> Self {
        Self {
            weight_decay,
            ..self
        }
    }

    /// Lends each list of running means, in a fixed order, to be saved or restored.
    pub fn moments(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        self.parameters.iter_mut().flat_map(|parameter| {
            let Moments { means, squares } = parameter.moments.get_mut();
            [means, squares]
        })
    }

    /// Restores the number of steps taken, on which the bias correction depends.
    pub fn set_steps(&mut self, steps: u64) {
        self.steps = steps.try_into().unwrap_or(i32::MAX);
    }

    /// `gradients` has one tensor for each variable.
    pub fn step(&mut self, gradients: &[Tensor], learning_rate: f64) -> Result<()> {
        let mut squared_norm = 0.0;
        for gradient in gradients {
            squared_norm += with_values([gradient], |[values]| sum_of_squares(values))?;
        }
        self.steps = self.steps.saturating_add(1);
        let factors = Factors {
            gradient_scale: (self.max_norm / squared_norm.sqrt()).min(1.0) as f32,
            shrinkage: (1.0 - learning_rate * self.weight_decay).max(0.0) as f32,
            rate: learning_rate as f32 / (1.0 - MEAN_DECAY.powi(self.steps)),
            square_correction: (1.0 - SQUARE_DECAY.powi(self.steps)).recip(),
        };
        for (parameter, gradient) in self.parameters.iter().zip(gradients) {
            let update = Update {
                moments: &parameter.moments,
                factors,
            };
            parameter.variable.inplace_op2(gradient, &update)?;
        }
        Ok(())
    }
}

fn sum_of_squares(values: &[f32]) -> f64 {
    let (chunks, rest) = values.as_chunks::<NORM_LANES>();
    let mut sums = [0.0; NORM_LANES];
    for chunk in chunks {
        for lane in 0..NORM_LANES {
            sums[lane] += chunk[lane] * chunk[lane];
        }
    }
    let remaining_squares = rest.iter().map(|value| value * value);
    sums.into_iter()
        .chain(remaining_squares)
        .map(f64::from)
        .sum()
}

/// One step for one variable.
struct Update<'a> {
    moments: &'a RefCell<Moments>,
    factors: Factors,
}

/// What all the weights share in one step.
#[derive(Clone, Copy)]
struct Factors {
    /// The factor that clips the gradient.
    gradient_scale: f32,
    /// The factor of weight decay.
    shrinkage: f32,
    /// The learning rate, with the bias correction of the means.
    rate: f32,
    /// The bias correction of the squares.
    square_correction: f32,
}

impl InplaceOp2 for Update<'_> {
    fn name(&self) -> &'static str {
        "adam"
    }

    fn cpu_fwd(
        &self,
        weights: &mut CpuStorage,
        weights_layout: &Layout,
        gradients: &CpuStorage,
        gradients_layout: &Layout,
    ) -> Result<()> {
        let weights = slice_mut(weights, weights_layout)?;
        let gradients = slice(gradients, gradients_layout)?;
        let Moments { means, squares } = &mut *self.moments.borrow_mut();
        let tasks = (
            weights.par_chunks_mut(WEIGHTS_PER_TASK),
            gradients.par_chunks(WEIGHTS_PER_TASK),
            means.par_chunks_mut(WEIGHTS_PER_TASK),
            squares.par_chunks_mut(WEIGHTS_PER_TASK),
        );
        let factors = self.factors;
        tasks
            .into_par_iter()
            .for_each(|(weights, gradients, means, squares)| {
                factors.apply(weights, gradients, means, squares);
            });
        Ok(())
    }
}

impl Factors {
    fn apply(self, weights: &mut [f32], gradients: &[f32], means: &mut [f32], squares: &mut [f32]) {
        let moments = means.iter_mut().zip(squares);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradients).zip(moments) {
            let gradient = gradient * self.gradient_scale;
            *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient;
            *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * gradient * gradient;
            *weight *= self.shrinkage;
            *weight -= self.rate * *mean / ((*square * self.square_correction).sqrt() + EPSILON);
        }
    }
}
