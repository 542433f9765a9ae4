//! The LSTM's cell, with a rational tanh. It uses no fused multiply-add, so every instruction set
//! gives the same bytes.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, run_kernel};

/// The approximation reaches 1 here.
const TANH_LIMIT: f32 = 3.64;

/// tanh x to within 0.0015, by its Padé approximant of order 5/4.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    // Unlike `clamp`, each of these is one vector instruction.
    let x = if x < TANH_LIMIT { x } else { TANH_LIMIT };
    let x = if x > -TANH_LIMIT { x } else { -TANH_LIMIT };
    let square = x * x;
    x * (945.0 + square * (105.0 + square)) / (945.0 + square * (420.0 + square * 15.0))
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}

/// Takes a step for each row of `gates`, whose sums come in the order i, f, g, o.
pub(super) fn update_cells(
    level: Level,
    hidden: usize,
    gates: &[f32],
    cells: &mut [f32],
    states: &mut [f32],
) {
    let update = Update {
        hidden,
        gates,
        cells,
        states,
    };
    run_kernel(level, update);
}

struct Update<'a> {
    hidden: usize,
    gates: &'a [f32],
    cells: &'a mut [f32],
    states: &'a mut [f32],
}

impl Kernel for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) {
        let hidden = self.hidden;
        for (row, gates) in self.gates.chunks_exact(4 * hidden).enumerate() {
            let cells = &mut self.cells[row * hidden..][..hidden];
            let states = &mut self.states[row * hidden..][..hidden];
            update_row(gates, cells, states);
        }
    }
}

#[inline(always)]
fn update_row(gates: &[f32], cells: &mut [f32], states: &mut [f32]) {
    let hidden = cells.len();
    let input = &gates[..hidden];
    let forget = &gates[hidden..][..hidden];
    let candidate = &gates[2 * hidden..][..hidden];
    let output = &gates[3 * hidden..][..hidden];
    for unit in 0..hidden {
        let admitted = sigmoid(input[unit]) * tanh(candidate[unit]);
        cells[unit] = sigmoid(forget[unit]) * cells[unit] + admitted;
    }
    for ((state, &cell), &output) in states.iter_mut().zip(&*cells).zip(output) {
        *state = sigmoid(output) * tanh(cell);
    }
}
