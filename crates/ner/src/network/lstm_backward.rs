//! Backpropagation through time, for one direction of the LSTM.

use phrasemark_runtime::internal::{DirectionWeights, Gates, LstmShape, Packing};
use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, Matrix, add_product, run_kernel};

/// One direction's activations, with a row for each token.
pub(super) struct Trace {
    /// The gates after their activation functions, until [`backpropagate`](Self::backpropagate).
    pub gates: Vec<f32>,
    /// c′ and h′, which are zero at a sentence's first step.
    pub previous_cells: Vec<f32>,
    pub previous_states: Vec<f32>,
    /// tanh(c).
    pub cell_tanh: Vec<f32>,
    /// h, which is the direction's output.
    pub states: Vec<f32>,
}

impl Trace {
    /// Replaces each gate with the gradient of its sum before the activation function.
    pub fn backpropagate(
        &mut self,
        level: Level,
        shape: LstmShape,
        packing: &Packing,
        weights: DirectionWeights,
        d_outputs: &[f32],
    ) {
        let hidden = shape.hidden;
        let gates = shape.gates();
        let transposed = Matrix::new(weights.state, hidden, gates).t().to_vec();
        let transposed = Matrix::new(&transposed, gates, hidden);
        // These have a row for each sentence.
        let mut d_cells = vec![0.0; packing.sentences() * hidden];
        let mut d_states = vec![0.0; packing.sentences() * hidden];
        let mut later_rows = 0..0;
        for rows in weights.direction.steps(packing).into_iter().rev() {
            // A state feeds both the layer's output and the next step's gates.
            for (row, d_state) in rows.clone().zip(d_states.chunks_mut(hidden)) {
                d_state.copy_from_slice(&d_outputs[shape.output_range(row, weights.direction)]);
            }
            let continuing = later_rows.len().min(rows.len());
            let d_later_gates =
                Matrix::new(&self.gates[later_rows.start * gates..], continuing, gates);
            add_product(level, &mut d_states, hidden, d_later_gates, transposed);
            let step = CellGradient {
                hidden,
                gates: &mut self.gates[rows.start * gates..rows.end * gates],
                previous_cells: &self.previous_cells[rows.start * hidden..],
                cell_tanh: &self.cell_tanh[rows.start * hidden..],
                d_states: &d_states,
                d_cells: &mut d_cells,
            };
            run_kernel(level, step);
            later_rows = rows;
        }
    }
}

/// The gradient of one step's cell update, for each row of `gates`.
struct CellGradient<'a> {
    hidden: usize,
    gates: &'a mut [f32],
    previous_cells: &'a [f32],
    cell_tanh: &'a [f32],
    d_states: &'a [f32],
    /// It comes in as the later step's gradient, and leaves as this one's.
    d_cells: &'a mut [f32],
}

impl Kernel for CellGradient<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let hidden = self.hidden;
        for (sentence, row) in self.gates.chunks_exact_mut(4 * hidden).enumerate() {
            let mut row = Gates::split(row);
            for unit in (0..hidden).step_by(S::F32_LANES) {
                let units = sentence * hidden + unit..(sentence + 1) * hidden;
                let Gates {
                    input,
                    forget,
                    candidate,
                    output,
                } = row.load(simd, unit);
                let d_state = simd.load(&self.d_states[units.clone()]);
                let cell_tanh = simd.load(&self.cell_tanh[units.clone()]);
                let previous_cell = simd.load(&self.previous_cells[units.clone()]);

                let from_state = through_tanh(simd, simd.mul_f32s(d_state, output), cell_tanh);
                let d_cell = simd.add_f32s(from_state, simd.load(&self.d_cells[units.clone()]));
                let d_gates = Gates {
                    input: through_sigmoid(simd, simd.mul_f32s(d_cell, candidate), input),
                    forget: through_sigmoid(simd, simd.mul_f32s(d_cell, previous_cell), forget),
                    candidate: through_tanh(simd, simd.mul_f32s(d_cell, input), candidate),
                    output: through_sigmoid(simd, simd.mul_f32s(d_state, cell_tanh), output),
                };
                row.store(simd, unit, d_gates);
                simd.store(&mut self.d_cells[units], simd.mul_f32s(d_cell, forget));
            }
        }
    }
}

/// `outer` × σ′, given σ's value.
#[inline(always)]
fn through_sigmoid<S: Lanes>(simd: S, outer: S::f32s, value: S::f32s) -> S::f32s {
    let slope = simd.negate_mul_add_e_f32s(value, value, value);
    simd.mul_f32s(outer, slope)
}

/// `outer` × tanh′, given tanh's value.
#[inline(always)]
fn through_tanh<S: Lanes>(simd: S, outer: S::f32s, value: S::f32s) -> S::f32s {
    let slope = simd.negate_mul_add_e_f32s(value, value, simd.splat_f32s(1.0));
    simd.mul_f32s(outer, slope)
}
