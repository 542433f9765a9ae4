//! The trainable network, in Candle: an LSTM, a linear layer and a CRF (Lample et al. 2016).
//!
//! Each layer is one custom operation with its own gradient, since stock operations step an LSTM
//! several times more slowly.
//!
//! The layers' backward passes are called in turn, and not through `Tensor::backward`. That adds up
//! gradients with stock element-wise operations, which on large tensors start Candle's own thread
//! pool. Its threads spin against ours, and only an environment variable can turn them off.

mod adam;
mod affine;
mod crf;
mod dropout;
mod layer;
mod lstm;
mod lstm_backward;
mod tensors;

use candle_core::{Device, Result, Shape, Tensor, Var};
use phrasemark_runtime::internal::{NetworkShape, Packing, TagSet};
use phrasemark_simd::Level;
use rand::{Rng, RngExt};

pub(crate) use self::adam::Adam;
use self::affine::Affine;
use self::crf::Crf;
pub(crate) use self::dropout::Dropout;
use self::dropout::DropoutMask;
use self::layer::Layer;
pub(crate) use self::lstm::InputGradient;
use self::lstm::Lstm;
pub(crate) use self::tensors::{tensor, with_values};

/// The weights that Adam trains.
pub(crate) struct TrainableNetwork {
    shape: NetworkShape,
    level: Level,
    lstm: Var,
    output: Var,
    transitions: Var,
}

/// A batch of training sentences.
pub(crate) struct InputBatch<'a> {
    pub packing: &'a Packing,
    /// A row of inputs for each token.
    pub inputs: Vec<f32>,
    pub input_gradient: InputGradient,
}

/// The dropout of the LSTM's inputs and of its outputs.
#[derive(Clone, Copy)]
pub(crate) struct Dropouts {
    pub inputs: Dropout,
    pub states: Dropout,
}

/// No input should make Candle fail.
pub(crate) fn internal_error(error: candle_core::Error) -> phrasemark_io::Error {
    phrasemark_io::Error::Internal(error.to_string())
}

impl TrainableNetwork {
    /// Weights start uniform within ±1/√(fan-in), as PyTorch's do. Transitions start at 0.
    pub fn new(shape: NetworkShape, level: Level, rng: &mut impl Rng) -> Result<Self> {
        let NetworkShape { lstm, tags } = shape;
        let lstm_shape = (lstm.directions.len(), lstm.weight_rows(), lstm.gates());
        let output_shape = (lstm.outputs() + 1, tags);
        let transitions_shape = (tags + 2, tags);
        Ok(Self {
            shape,
            level,
            lstm: uniform(lstm_shape.into(), lstm.hidden, rng)?,
            output: uniform(output_shape.into(), lstm.outputs(), rng)?,
            transitions: Var::zeros(transitions_shape, candle_core::DType::F32, &Device::Cpu)?,
        })
    }

    pub fn shape(&self) -> NetworkShape {
        self.shape
    }

    /// The variables, in the order in which their weights are stored.
    pub fn variables(&self) -> Vec<Var> {
        vec![
            self.lstm.clone(),
            self.output.clone(),
            self.transitions.clone(),
        ]
    }

    /// A copy of every weight, as the runtime's network takes them.
    pub fn weights(&self) -> Result<Vec<f32>> {
        with_values([&self.lstm, &self.output, &self.transitions], |parts| {
            parts.concat()
        })
    }

    /// Takes what [`weights`](Self::weights) gave. The caller checks their number.
    pub fn set_weights(&self, mut weights: &[f32]) -> Result<()> {
        for variable in self.variables() {
            let (own, rest) = weights.split_at(variable.elem_count());
            variable.set(&tensor(own.to_vec(), variable.shape())?)?;
            weights = rest;
        }
        Ok(())
    }

    /// Runs a batch from its inputs to each token's scores.
    pub fn scores(
        &self,
        batch: InputBatch,
        dropouts: Dropouts,
        rng: &mut impl Rng,
    ) -> Result<ScorePass> {
        let packing = batch.packing;
        let inputs = tensor(batch.inputs, (packing.rows(), self.shape.lstm.inputs))?;
        let input_mask = dropouts.inputs.draw_mask(inputs.elem_count(), rng);
        input_mask.apply(&inputs)?;
        let input_gradient = batch.input_gradient;
        let lstm = Lstm::new(self.level, self.shape.lstm, packing, input_gradient.clone());
        let lstm = Layer::forward(lstm, &inputs, &self.lstm)?;

        // The LSTM's backward pass does not read its output, so dropout can overwrite it.
        let state_mask = dropouts.states.draw_mask(lstm.output.elem_count(), rng);
        state_mask.apply(&lstm.output)?;
        let linear = Layer::forward(Affine(self.level), &lstm.output, &self.output)?;
        Ok(ScorePass {
            input_mask,
            input_gradient,
            lstm,
            state_mask,
            linear,
        })
    }

    /// Goes on from the scores to the CRF's losses. `gold` has the right tag of each token.
    pub fn losses(
        &self,
        scores: ScorePass,
        packing: &Packing,
        tags: &TagSet,
        gold: Vec<usize>,
    ) -> Result<ForwardPass> {
        let crf = Crf::new(tags, packing, gold, self.level);
        let crf = Layer::forward(crf, scores.scores(), &self.transitions)?;
        Ok(ForwardPass { scores, crf })
    }
}

/// Initial weights come from our own generator, since Candle's cannot be seeded.
fn uniform(shape: Shape, fan_in: usize, rng: &mut impl Rng) -> Result<Var> {
    let bound = (fan_in as f32).sqrt().recip();
    let values = (0..shape.elem_count()).map(|_| rng.random_range(-bound..bound));
    Var::from_vec(values.collect(), shape, &Device::Cpu)
}

/// The stages that a batch has passed through on the way to its scores, in order.
pub(crate) struct ScorePass {
    input_mask: DropoutMask,
    input_gradient: InputGradient,
    lstm: Layer<Lstm>,
    state_mask: DropoutMask,
    linear: Layer<Affine>,
}

/// Those stages, and then the CRF.
pub(crate) struct ForwardPass {
    scores: ScorePass,
    crf: Layer<Crf>,
}

/// The gradients of a weighted sum of a batch's losses.
pub(crate) struct Gradients {
    /// One for each of [`TrainableNetwork::variables`].
    pub weights: Vec<Tensor>,
    /// That of the columns of the inputs that the batch asked for.
    pub inputs: Option<Tensor>,
}

impl ScorePass {
    /// A row of scores for each token.
    pub fn scores(&self) -> &Tensor {
        &self.linear.output
    }

    /// The gradients of all variables but the transitions, from that of the scores.
    pub fn backward(self, d_scores: &Tensor) -> Result<Gradients> {
        let linear = self.linear.backward(d_scores)?;
        let d_states = linear.input()?;
        self.state_mask.apply(d_states)?;
        let lstm = self.lstm.backward(d_states)?;
        if let (Some(d_inputs), InputGradient::Columns(columns)) =
            (&lstm.input, self.input_gradient)
        {
            let mask = self.input_mask.of_columns(d_inputs.dim(0)?, columns);
            mask.apply(d_inputs)?;
        }
        Ok(Gradients {
            weights: vec![lstm.weights, linear.weights],
            inputs: lstm.input,
        })
    }
}

impl ForwardPass {
    /// Each sentence's −ln P(gold tags).
    pub fn losses(&self) -> Result<Vec<f32>> {
        self.crf.output.to_vec1()
    }

    /// `loss_weights` has the weight of each sentence's loss.
    pub fn backward(self, loss_weights: Vec<f32>) -> Result<Gradients> {
        let d_losses = tensor(loss_weights, self.crf.output.shape())?;
        let crf = self.crf.backward(&d_losses)?;
        let mut gradients = self.scores.backward(crf.input()?)?;
        gradients.weights.push(crf.weights);
        Ok(gradients)
    }
}

#[cfg(test)]
mod tests;
