//! Adam (Kingma and Ba 2015) with clipping, in one pass over the weights.
//!
//! Candle's `AdamW` makes a dozen passes with a new tensor for each, and does not clip.

use std::cell::RefCell;

use candle_core::backprop::GradStore;
use candle_core::{CpuStorage, InplaceOp2, Layout, Result, Var, bail};
use candle_nn::Optimizer;

use super::tensors::{slice, with_values};

const BETAS: (f32, f32) = (0.9, 0.999);
const EPSILON: f32 = 1e-8;

pub(super) struct Adam {
    /// Each variable, with the running means of its gradient and of that gradient's square.
    variables: Vec<(Var, RefCell<[Vec<f32>; 2]>)>,
    rate: f64,
    clip: f64,
    pub steps: i32,
}

impl Adam {
    /// Lends each list of running means, in a fixed order, to be saved or restored.
    pub fn moments(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        self.variables
            .iter_mut()
            .flat_map(|(_, moments)| moments.get_mut())
    }
}

impl Optimizer for Adam {
    /// The length that the whole gradient is clipped to.
    type Config = f64;

    fn new(variables: Vec<Var>, clip: f64) -> Result<Self> {
        let moments =
            |variable: &Var| RefCell::new([(); 2].map(|_| vec![0.0; variable.elem_count()]));
        Ok(Self {
            variables: variables.iter().map(|v| (v.clone(), moments(v))).collect(),
            rate: 0.0,
            clip,
            steps: 0,
        })
    }

    fn step(&mut self, gradients: &GradStore) -> Result<()> {
        let Some(gradients) = self
            .variables
            .iter()
            .map(|(variable, _)| gradients.get(variable))
            .collect::<Option<Vec<_>>>()
        else {
            bail!("a weight got no gradient")
        };
        let squares = gradients
            .iter()
            .map(|gradient| with_values([gradient], |[values]| sum_of_squares(values)));
        let scale = (self.clip / squares.sum::<Result<f64>>()?.sqrt()).min(1.0) as f32;
        self.steps = self.steps.saturating_add(1);
        let (rate, correction) = (
            self.rate as f32 / (1.0 - BETAS.0.powi(self.steps)),
            (1.0 - BETAS.1.powi(self.steps)).recip(),
        );
        for ((variable, moments), gradient) in self.variables.iter().zip(gradients) {
            variable.inplace_op2(
                gradient,
                &Update {
                    moments,
                    scale,
                    rate,
                    correction,
                },
            )?;
        }
        Ok(())
    }

    fn learning_rate(&self) -> f64 {
        self.rate
    }

    fn set_learning_rate(&mut self, rate: f64) {
        self.rate = rate;
    }
}

/// Sixteen running sums, which the compiler can keep in registers side by side.
fn sum_of_squares(values: &[f32]) -> f64 {
    let (whole, rest) = values.as_chunks::<16>();
    let sums = whole.iter().fold([0.0; 16], |sums, chunk| {
        std::array::from_fn(|at| sums[at] + chunk[at] * chunk[at])
    });
    sums.into_iter()
        .chain(rest.iter().map(|value| value * value))
        .map(f64::from)
        .sum()
}

struct Update<'a> {
    moments: &'a RefCell<[Vec<f32>; 2]>,
    scale: f32,
    rate: f32,
    correction: f32,
}

impl InplaceOp2 for Update<'_> {
    fn name(&self) -> &'static str {
        "adam"
    }

    fn cpu_fwd(
        &self,
        weights: &mut CpuStorage,
        _: &Layout,
        gradient: &CpuStorage,
        layout: &Layout,
    ) -> Result<()> {
        let CpuStorage::F32(weights) = weights else {
            bail!("the tagger's weights are f32")
        };
        let [means, squares] = &mut *self.moments.borrow_mut();
        let Self {
            scale,
            rate,
            correction,
            ..
        } = *self;
        for ((weight, gradient), (mean, square)) in weights
            .iter_mut()
            .zip(slice(gradient, layout)?)
            .zip(means.iter_mut().zip(squares))
        {
            let gradient = gradient * scale;
            *mean = BETAS.0 * *mean + (1.0 - BETAS.0) * gradient;
            *square = BETAS.1 * *square + (1.0 - BETAS.1) * gradient * gradient;
            *weight -= rate * *mean / ((*square * correction).sqrt() + EPSILON);
        }
        Ok(())
    }
}
