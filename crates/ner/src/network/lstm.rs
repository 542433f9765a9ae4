//! An LSTM in one or both directions, as a single Candle operation.
//!
//! The forward pass is the runtime's recurrence, with its activations recorded.

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use phrasemark_runtime::internal::{
    Activations, DirectionWeights, Gates, LstmShape, Packing, Recurrence, StepObserver, affine,
};
use phrasemark_simd::Level;
use phrasemark_simd::internal::{Lanes, Matrix, add_product};

use super::affine::{add_input_gradient, add_weight_gradient};
use super::lstm_backward::Trace;
use super::tensors::{Saved, slice, tensor, with_values};

/// Whether the backward pass gives the gradient of the inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputGradient {
    Needed,
    /// The inputs are frozen. This saves a fifth of the work.
    Skipped,
}

/// Takes `x` (rows × inputs) and the weights of each direction, and gives rows × directions·hidden.
pub(super) struct Lstm {
    level: Level,
    shape: LstmShape,
    packing: Packing,
    input_gradient: InputGradient,
    /// One for each direction.
    traces: Saved<Vec<Trace>>,
}

impl Lstm {
    pub fn new(
        level: Level,
        shape: LstmShape,
        packing: &Packing,
        input_gradient: InputGradient,
    ) -> Self {
        Self {
            level,
            shape,
            packing: packing.clone(),
            input_gradient,
            traces: Saved::new(),
        }
    }

    /// Runs one direction, and writes its states into its own columns of `outputs`.
    fn run_direction(&self, weights: DirectionWeights, x: &[f32], outputs: &mut [f32]) -> Trace {
        let hidden = self.shape.hidden;
        let gates = self.shape.gates();
        let units = self.packing.rows() * hidden;
        let mut trace = Trace {
            gates: affine(self.level, x, weights.input, gates),
            previous_cells: vec![0.0; units],
            previous_states: vec![0.0; units],
            cell_tanh: vec![0.0; units],
        };
        let mut recurrence =
            Recurrence::new(self.level, self.shape, weights, self.packing.sentences());
        for rows in weights.direction.steps(&self.packing) {
            let units = rows.start * hidden..rows.end * hidden;
            trace.previous_cells[units.clone()].copy_from_slice(&recurrence.cells()[..units.len()]);
            trace.previous_states[units.clone()]
                .copy_from_slice(&recurrence.states()[..units.len()]);
            let recorder = Recorder {
                hidden,
                cell_tanh: &mut trace.cell_tanh[units],
            };
            let step_gates = &mut trace.gates[rows.start * gates..rows.end * gates];
            recurrence.step(rows, step_gates, outputs, recorder);
        }
        trace
    }

    /// Adds the gradients of all directions to `d_weights`, and to `d_x` if there is one.
    fn add_gradients(
        &self,
        traces: Vec<Trace>,
        values: BackwardInputs,
        mut d_x: Option<&mut [f32]>,
        d_weights: &mut [f32],
    ) {
        let Self { level, shape, .. } = *self;
        let rows = self.packing.rows();
        let directions = shape.split(values.weights).into_iter().zip(traces);
        let d_weights = d_weights.chunks_mut(shape.weight_rows() * shape.gates());
        for ((weights, mut trace), d_weights) in directions.zip(d_weights) {
            trace.backpropagate(level, shape, &self.packing, weights, values.d_outputs);
            let d_gates = Matrix::new(&trace.gates, rows, shape.gates());
            let (d_input_weights, d_state_weights) = d_weights.split_at_mut(weights.input.len());
            add_weight_gradient(level, values.x, d_gates, d_input_weights);
            if let Some(d_x) = &mut d_x {
                add_input_gradient(level, weights.input, d_gates, d_x);
            }
            let previous_states = Matrix::new(&trace.previous_states, rows, shape.hidden);
            add_product(
                level,
                d_state_weights,
                shape.gates(),
                previous_states.t(),
                d_gates,
            );
        }
    }
}

/// The values of the tensors that the backward pass reads.
struct BackwardInputs<'a> {
    x: &'a [f32],
    weights: &'a [f32],
    d_outputs: &'a [f32],
}

impl CustomOp2 for Lstm {
    fn name(&self) -> &'static str {
        "lstm"
    }

    fn cpu_fwd(
        &self,
        x: &CpuStorage,
        x_layout: &Layout,
        weights: &CpuStorage,
        weights_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let x = slice(x, x_layout)?;
        let weights = slice(weights, weights_layout)?;
        let shape = Shape::from((self.packing.rows(), self.shape.outputs()));
        let mut outputs = vec![0.0; shape.elem_count()];
        let mut traces = Vec::new();
        for weights in self.shape.split(weights) {
            traces.push(self.run_direction(weights, x, &mut outputs));
        }
        self.traces.put(traces);
        Ok((CpuStorage::F32(outputs), shape))
    }

    fn bwd(
        &self,
        x: &Tensor,
        weights: &Tensor,
        _outputs: &Tensor,
        d_outputs: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let traces = self.traces.take()?;
        let mut d_x = match self.input_gradient {
            InputGradient::Needed => Some(vec![0.0; x.elem_count()]),
            InputGradient::Skipped => None,
        };
        let mut d_weights = vec![0.0; weights.elem_count()];
        with_values([x, weights, d_outputs], |[x, weights, d_outputs]| {
            let values = BackwardInputs {
                x,
                weights,
                d_outputs,
            };
            self.add_gradients(traces, values, d_x.as_deref_mut(), &mut d_weights);
        })?;
        let d_x = d_x.map(|d_x| tensor(d_x, x.shape())).transpose()?;
        let d_weights = tensor(d_weights, weights.shape())?;
        Ok((d_x, Some(d_weights)))
    }
}

/// Stores a step's activations. The gates' activations replace their sums.
struct Recorder<'a> {
    hidden: usize,
    /// A row for each sentence of the step.
    cell_tanh: &'a mut [f32],
}

impl StepObserver for Recorder<'_> {
    #[inline(always)]
    fn observe<S: Lanes>(
        &mut self,
        simd: S,
        activations: Activations<S>,
        gates: &mut Gates<&mut [f32]>,
    ) {
        gates.store(simd, activations.unit, activations.gates);
        let row = &mut self.cell_tanh[activations.sentence * self.hidden..][..self.hidden];
        simd.store(&mut row[activations.unit..], activations.cell_tanh);
    }
}
