//! An LSTM in one or both directions, as a single Candle operation.
//!
//! The forward pass is the runtime's recurrence, with its activations recorded. The directions run
//! side by side on the current rayon pool. Each sum keeps its order on any number of threads.

use std::ops::Range;

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use phrasemark_runtime::internal::{
    Activations, DirectionWeights, Gates, LstmShape, Packing, Recurrence, StepObserver, affine,
};
use phrasemark_simd::Level;
use phrasemark_simd::internal::{Lanes, Matrix, add_product};
use rayon::prelude::*;

use super::affine::{TransposedWeights, add_weight_gradient};
use super::lstm_backward::Trace;
use super::tensors::{Saved, slice, tensor, with_values};

/// The rows of the inputs' gradient that one task computes.
const ROWS_PER_TASK: usize = 96;

/// Whether the backward pass gives the gradient of the inputs.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum InputGradient {
    /// It gives that of these columns.
    Columns(Range<usize>),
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

    /// Runs one direction through the batch.
    fn run_direction(&self, weights: DirectionWeights, x: &[f32]) -> Trace {
        let hidden = self.shape.hidden;
        let gates = self.shape.gates();
        let units = self.packing.rows() * hidden;
        let mut trace = Trace {
            gates: affine(self.level, x, weights.input, gates),
            previous_cells: vec![0.0; units],
            previous_states: vec![0.0; units],
            cell_tanh: vec![0.0; units],
            states: vec![0.0; units],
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
                cell_tanh: &mut trace.cell_tanh[units.clone()],
            };
            let step_gates = &mut trace.gates[rows.start * gates..rows.end * gates];
            recurrence.step(step_gates, recorder);
            trace.states[units.clone()].copy_from_slice(&recurrence.states()[..units.len()]);
        }
        trace
    }

    /// Adds one direction's gradient to its `d_weights`, and leaves that of its gates in `trace`.
    fn backpropagate(
        &self,
        weights: DirectionWeights,
        trace: &mut Trace,
        values: &BackwardInputs,
        d_weights: &mut [f32],
    ) {
        let Self { level, shape, .. } = *self;
        let rows = self.packing.rows();
        trace.backpropagate(level, shape, &self.packing, weights, values.d_outputs);
        let d_gates = Matrix::new(&trace.gates, rows, shape.gates());
        let (d_input_weights, d_state_weights) = d_weights.split_at_mut(weights.input.len());
        add_weight_gradient(level, values.x, d_gates, d_input_weights);
        let previous_states = Matrix::new(&trace.previous_states, rows, shape.hidden);
        add_product(
            level,
            d_state_weights,
            shape.gates(),
            previous_states.t(),
            d_gates,
        );
    }

    /// The gradient of all directions' weights. Each trace is left with that of its gates.
    fn weight_gradient(&self, traces: &mut [Trace], values: &BackwardInputs) -> Vec<f32> {
        let mut d_weights = vec![0.0; values.weights.len()];
        let direction_length = self.shape.weight_rows() * self.shape.gates();
        let directions = (
            self.shape.split(values.weights),
            traces,
            d_weights.par_chunks_mut(direction_length),
        );
        directions
            .into_par_iter()
            .for_each(|(weights, trace, d_weights)| {
                self.backpropagate(weights, trace, values, d_weights);
            });
        d_weights
    }

    /// The gradient of some columns of the inputs, from that of each direction's gates.
    fn input_gradient(
        &self,
        traces: &[Trace],
        weights: &[f32],
        columns: &Range<usize>,
    ) -> Vec<f32> {
        let inputs = columns.len();
        let gates = self.shape.gates();
        let rows = columns.start * gates..columns.end * gates;
        let directions = self.shape.split(weights).into_par_iter();
        let transposed: Vec<TransposedWeights> = directions
            .map(|weights| TransposedWeights::new(&weights.input[rows.clone()], inputs))
            .collect();
        let mut d_x = vec![0.0; self.packing.rows() * inputs];
        let tasks = d_x.par_chunks_mut(ROWS_PER_TASK * inputs).enumerate();
        tasks.for_each(|(task, d_x)| {
            let first = task * ROWS_PER_TASK * gates;
            for (weights, trace) in transposed.iter().zip(traces) {
                let d_gates = Matrix::new(&trace.gates[first..], d_x.len() / inputs, gates);
                weights.add_input_gradient(self.level, d_gates, d_x);
            }
        });
        d_x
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
        let directions = self.shape.split(weights).into_par_iter();
        let traces: Vec<Trace> = directions
            .map(|weights| self.run_direction(weights, x))
            .collect();
        let hidden = self.shape.hidden;
        let mut outputs = Vec::with_capacity(shape.elem_count());
        for row in 0..self.packing.rows() {
            for trace in &traces {
                outputs.extend_from_slice(&trace.states[row * hidden..][..hidden]);
            }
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
        let mut traces = self.traces.take()?;
        let (d_x, d_weights) = with_values([x, weights, d_outputs], |[x, weights, d_outputs]| {
            let values = BackwardInputs {
                x,
                weights,
                d_outputs,
            };
            let d_weights = self.weight_gradient(&mut traces, &values);
            let d_x = match &self.input_gradient {
                InputGradient::Columns(columns) => {
                    Some(self.input_gradient(&traces, weights, columns))
                }
                InputGradient::Skipped => None,
            };
            (d_x, d_weights)
        })?;
        let rows = self.packing.rows();
        let to_matrix = |values: Vec<f32>| {
            let columns = values.len() / rows;
            tensor(values, (rows, columns))
        };
        let d_x = d_x.map(to_matrix).transpose()?;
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
