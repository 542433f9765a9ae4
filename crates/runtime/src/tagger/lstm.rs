//! The LSTM's recurrence, which tagging and training share.
//!
//! Each direction's weights are (inputs + 1 + hidden) × 4·hidden: the input's rows, the bias, and
//! then the state's rows. The four gates' columns come in the order i, f, g, o:
//!
//! c = σ(f) c′ + σ(i) tanh(g), and h = σ(o) tanh(c), where ′ marks the step before.

use std::ops::Range;

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, Matrix, add_product, run_kernel};

use super::packing::Packing;

/// The order in which an LSTM reads a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the first token to the last.
    Forward,
    /// From the last token to the first.
    Backward,
}

impl Direction {
    /// The directions of a unidirectional LSTM.
    pub const FORWARD_ONLY: &[Self] = &[Self::Forward];
    /// The directions of a bidirectional LSTM.
    pub const BOTH: &[Self] = &[Self::Forward, Self::Backward];

    /// The rows of each step through a batch, in the order in which this direction takes them.
    pub fn steps(self, packing: &Packing) -> Vec<Range<usize>> {
        let steps = (0..packing.positions()).map(|position| packing.rows_at(position));
        match self {
            Self::Forward => steps.collect(),
            Self::Backward => steps.rev().collect(),
        }
    }
}

/// The sizes of an LSTM layer.
#[derive(Clone, Copy, Debug)]
pub struct LstmShape {
    /// The length of a token's input.
    pub inputs: usize,
    /// The units in each direction.
    pub hidden: usize,
    /// The directions, each of which has its own weights.
    pub directions: &'static [Direction],
}

/// The weights of one direction.
#[derive(Clone, Copy)]
pub struct DirectionWeights<'a> {
    /// Which direction it is.
    pub direction: Direction,
    /// (inputs + 1) × 4·hidden, with the bias last.
    pub input: &'a [f32],
    /// hidden × 4·hidden.
    pub state: &'a [f32],
}

impl LstmShape {
    /// The most units in each direction.
    pub const MAX_HIDDEN: usize = 4096;

    /// The length of a token's four gates in one direction.
    pub fn gates(&self) -> usize {
        4 * self.hidden
    }

    /// The length of a token's output: the state of each direction, one after another.
    pub fn outputs(&self) -> usize {
        self.directions.len() * self.hidden
    }

    /// The rows of one direction's weights.
    pub fn weight_rows(&self) -> usize {
        self.inputs.saturating_add(1 + self.hidden)
    }

    /// The number of weights in all directions. It saturates, since the sizes may come from a file.
    pub fn weight_count(&self) -> usize {
        self.weight_rows()
            .saturating_mul(self.directions.len() * self.gates())
    }

    /// Where a direction's state for a row lies in the layer's output.
    #[inline]
    pub fn output_range(&self, row: usize, direction: Direction) -> Range<usize> {
        let start = row * self.outputs() + direction as usize * self.hidden;
        start..start + self.hidden
    }

    /// Splits the layer's weights by direction.
    pub fn split<'a>(&self, weights: &'a [f32]) -> Vec<DirectionWeights<'a>> {
        let chunks = weights.chunks(self.weight_rows() * self.gates());
        let mut split = Vec::new();
        for (&direction, own) in self.directions.iter().zip(chunks) {
            let (input, state) = own.split_at((self.inputs + 1) * self.gates());
            split.push(DirectionWeights {
                direction,
                input,
                state,
            });
        }
        split
    }
}

/// Something for each of the four gates.
#[derive(Clone, Copy)]
pub struct Gates<T> {
    /// i, which admits the candidate to the cell.
    pub input: T,
    /// f, which keeps the cell's previous value.
    pub forget: T,
    /// g, the candidate for the cell's value.
    pub candidate: T,
    /// o, which passes the cell on to the state.
    pub output: T,
}

impl<'a> Gates<&'a mut [f32]> {
    /// Splits one token's row of gates.
    #[inline(always)]
    pub fn split(row: &'a mut [f32]) -> Self {
        let hidden = row.len() / 4;
        let (input, rest) = row.split_at_mut(hidden);
        let (forget, rest) = rest.split_at_mut(hidden);
        let (candidate, output) = rest.split_at_mut(hidden);
        Self {
            input,
            forget,
            candidate,
            output,
        }
    }

    /// Loads a register of each gate, starting at `unit`.
    #[inline(always)]
    pub fn load<S: Lanes>(&self, simd: S, unit: usize) -> Gates<S::f32s> {
        Gates {
            input: simd.load(&self.input[unit..]),
            forget: simd.load(&self.forget[unit..]),
            candidate: simd.load(&self.candidate[unit..]),
            output: simd.load(&self.output[unit..]),
        }
    }

    /// Stores a register of each gate, starting at `unit`.
    #[inline(always)]
    pub fn store<S: Lanes>(&mut self, simd: S, unit: usize, values: Gates<S::f32s>) {
        simd.store(&mut self.input[unit..], values.input);
        simd.store(&mut self.forget[unit..], values.forget);
        simd.store(&mut self.candidate[unit..], values.candidate);
        simd.store(&mut self.output[unit..], values.output);
    }
}

/// What a step computed for one register of one sentence's units.
pub struct Activations<S: Lanes> {
    /// The sentence's index in the batch.
    pub sentence: usize,
    /// The first unit in the register.
    pub unit: usize,
    /// The gates after their activation functions.
    pub gates: Gates<S::f32s>,
    /// tanh(c).
    pub cell_tanh: S::f32s,
}

/// Work that is done inside a step's inner loop. Training records the activations there.
pub trait StepObserver {
    /// `gates` are the sentence's gates, and the step has finished with this register of them.
    ///
    /// It must be `#[inline(always)]`, to be compiled for the kernel's instruction set.
    fn observe<S: Lanes>(
        &mut self,
        simd: S,
        activations: Activations<S>,
        gates: &mut Gates<&mut [f32]>,
    );
}

/// One direction's pass through a batch.
pub struct Recurrence<'a> {
    level: Level,
    shape: LstmShape,
    weights: DirectionWeights<'a>,
    /// c and h, with a row for each sentence. A sentence that has not started has zeros.
    cells: Vec<f32>,
    states: Vec<f32>,
    /// The number of sentences in the previous step.
    started: usize,
}

impl<'a> Recurrence<'a> {
    /// Starts a pass through a batch of `sentences`.
    pub fn new(
        level: Level,
        shape: LstmShape,
        weights: DirectionWeights<'a>,
        sentences: usize,
    ) -> Self {
        Self {
            level,
            shape,
            weights,
            cells: vec![0.0; sentences * shape.hidden],
            states: vec![0.0; sentences * shape.hidden],
            started: 0,
        }
    }

    /// The latest cell of each sentence.
    pub fn cells(&self) -> &[f32] {
        &self.cells
    }

    /// The latest state of each sentence.
    pub fn states(&self) -> &[f32] {
        &self.states
    }

    /// Takes a step for the first sentences of the batch, whose results are then in
    /// [`states`](Self::states).
    ///
    /// `gates` has `x × w + b` for each of them, and is overwritten.
    pub fn step(&mut self, gates: &mut [f32], observer: impl StepObserver) {
        let sentences = gates.len() / self.shape.gates();
        let hidden = self.shape.hidden;
        let previous_states = Matrix::new(&self.states, self.started.min(sentences), hidden);
        let state_weights = Matrix::new(self.weights.state, hidden, self.shape.gates());
        add_product(
            self.level,
            gates,
            self.shape.gates(),
            previous_states,
            state_weights,
        );
        let update = CellUpdate {
            hidden,
            gates,
            cells: &mut self.cells,
            states: &mut self.states,
            observer,
        };
        run_kernel(self.level, update);
        self.started = sentences;
    }
}

/// The part of a step that follows its matrix products, for each row of `gates`.
struct CellUpdate<'a, O> {
    hidden: usize,
    gates: &'a mut [f32],
    cells: &'a mut [f32],
    states: &'a mut [f32],
    observer: O,
}

impl<O: StepObserver> Kernel for CellUpdate<'_, O> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(mut self, simd: S) {
        let hidden = self.hidden;
        for (sentence, row) in self.gates.chunks_exact_mut(4 * hidden).enumerate() {
            let mut row = Gates::split(row);
            let cells = &mut self.cells[sentence * hidden..][..hidden];
            let states = &mut self.states[sentence * hidden..][..hidden];
            for unit in (0..hidden).step_by(S::F32_LANES) {
                let sums = row.load(simd, unit);
                let gates = Gates {
                    input: simd.sigmoid(sums.input),
                    forget: simd.sigmoid(sums.forget),
                    candidate: simd.tanh(sums.candidate),
                    output: simd.sigmoid(sums.output),
                };
                let admitted = simd.mul_f32s(gates.input, gates.candidate);
                let cell = simd.mul_add_e_f32s(gates.forget, simd.load(&cells[unit..]), admitted);
                let cell_tanh = simd.tanh(cell);
                simd.store(&mut cells[unit..], cell);
                simd.store(&mut states[unit..], simd.mul_f32s(gates.output, cell_tanh));
                let activations = Activations {
                    sentence,
                    unit,
                    gates,
                    cell_tanh,
                };
                self.observer.observe(simd, activations, &mut row);
            }
        }
    }
}
