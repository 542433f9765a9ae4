//! An LSTM in one or both directions, as a single operation.
//!
//! Each direction's weights are (inputs + 1 + hidden) × 4·hidden: the input's rows, the bias, then
//! the state's rows. The four gates' columns come in the order i, f, g, o:
//!
//! c = σ(f) c′ + σ(i) tanh(g), and h = σ(o) tanh(c), where ′ marks the step before.

use std::ops::Range;

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use phrasemark_simd::{Kernel, Lanes, Level, Matrix, add_product, prefetch};

use super::affine;
use super::packing::Packing;
use super::tensors::{Kept, slice, tensor, with_values};

/// Takes (x: rows × inputs, weights: directions × ...) and gives rows × directions·hidden.
pub(super) struct Lstm {
    level: Level,
    packing: Packing,
    passes: Kept<Vec<Pass>>,
}

/// One direction's activations, a row for each token.
struct Pass {
    /// After their squashing. The backward pass overwrites them with their gradients.
    gates: Vec<f32>,
    /// c′ and h′, which are zero at a sentence's first step.
    cells_before: Vec<f32>,
    states_before: Vec<f32>,
    /// tanh(c).
    squashed: Vec<f32>,
}

impl Lstm {
    pub fn new(level: Level, packing: &Packing) -> Self {
        Self {
            level,
            packing: packing.clone(),
            passes: Kept::new(),
        }
    }

    /// The rows of each step, in the order in which a direction takes them.
    fn steps(&self, direction: usize) -> Vec<Range<usize>> {
        let steps = (0..self.packing.positions()).map(|position| self.packing.rows_at(position));
        if direction == 0 {
            steps.collect()
        } else {
            steps.rev().collect()
        }
    }

    /// Runs one direction, and writes its states into its own columns of `out`.
    fn forward(
        &self,
        direction: usize,
        x: &[f32],
        weights: &[f32],
        hidden: usize,
        out: &mut [f32],
    ) -> Pass {
        let (wide, rows) = (4 * hidden, self.packing.rows());
        let (input_weights, state_weights) = weights.split_at(weights.len() - hidden * wide);
        let zeros = |rows: usize| vec![0.0; rows * hidden];
        let gates = affine::forward(self.level, x, input_weights, wide);
        let mut pass = Pass {
            gates,
            cells_before: zeros(rows),
            states_before: zeros(rows),
            squashed: zeros(rows),
        };
        // By sentence. One that has not started yet still has zeros here.
        let (mut cells, mut states) = (
            zeros(self.packing.lengths.len()),
            zeros(self.packing.lengths.len()),
        );
        let (mut running, out_step) = (0, out.len() / rows);
        for step in self.steps(direction) {
            let (own, live) = (
                step.start * hidden..step.end * hidden,
                ..step.len() * hidden,
            );
            pass.cells_before[own.clone()].copy_from_slice(&cells[live]);
            pass.states_before[own.clone()].copy_from_slice(&states[live]);
            let gates = &mut pass.gates[step.start * wide..step.end * wide];
            let before = Matrix::new(&states, running.min(step.len()), hidden);
            add_product(
                self.level,
                gates,
                wide,
                before,
                Matrix::new(state_weights, hidden, wide),
            );
            self.level.run(Step {
                hidden,
                gates,
                cells: &mut cells,
                states: &mut states,
                squashed: &mut pass.squashed[own],
                next: None,
            });
            running = step.len();
            for (row, state) in step.zip(states.chunks(hidden)) {
                out[row * out_step + direction * hidden..][..hidden].copy_from_slice(state);
            }
        }
        pass
    }

    /// As [`forward`](Self::forward), but it keeps nothing for a backward pass, and each row's gates
    /// start as row `sources[row]` of `projected`, which holds x × w + b.
    pub fn tag(
        &self,
        direction: usize,
        projected: &[f32],
        sources: &[usize],
        state_weights: &[f32],
        hidden: usize,
        out: &mut [f32],
    ) {
        let (wide, out_step, mut running) = (4 * hidden, out.len() / sources.len(), 0);
        let ([mut cells, mut states, mut squashed], mut gates) = (
            [(); 3].map(|()| vec![0.0; self.packing.lengths.len() * hidden]),
            Vec::new(),
        );
        let steps = self.steps(direction);
        for (at, step) in steps.iter().cloned().enumerate() {
            let next = Some((
                projected,
                &sources[steps.get(at + 1).cloned().unwrap_or_default()],
            ));
            gates.clear();
            sources[step.clone()]
                .iter()
                .for_each(|source| gates.extend_from_slice(&projected[source * wide..][..wide]));
            let before = Matrix::new(&states, running.min(step.len()), hidden);
            add_product(
                self.level,
                &mut gates,
                wide,
                before,
                Matrix::new(state_weights, hidden, wide),
            );
            self.level.run(Step {
                hidden,
                gates: &mut gates,
                cells: &mut cells,
                states: &mut states,
                squashed: &mut squashed,
                next,
            });
            running = step.len();
            step.zip(states.chunks(hidden)).for_each(|(row, state)| {
                out[row * out_step + direction * hidden..][..hidden].copy_from_slice(state)
            });
        }
    }

    /// Turns `pass.gates` into their gradients before squashing.
    fn backward(
        &self,
        direction: usize,
        pass: &mut Pass,
        state_weights: &[f32],
        hidden: usize,
        d_out: &[f32],
    ) {
        let (wide, out_step) = (4 * hidden, d_out.len() / self.packing.rows());
        let transposed = Matrix::new(state_weights, hidden, wide).t().to_vec();
        let mut d_cells = vec![0.0; self.packing.lengths.len() * hidden];
        let (mut d_states, mut later) = (d_cells.clone(), 0..0);
        for step in self.steps(direction).into_iter().rev() {
            for (row, d_state) in step.clone().zip(d_states.chunks_mut(hidden)) {
                d_state.copy_from_slice(&d_out[row * out_step + direction * hidden..][..hidden]);
            }
            let d_later = Matrix::new(
                &pass.gates[later.start * wide..],
                later.len().min(step.len()),
                wide,
            );
            add_product(
                self.level,
                &mut d_states,
                hidden,
                d_later,
                Matrix::new(&transposed, wide, hidden),
            );
            self.level.run(StepBack {
                hidden,
                gates: &mut pass.gates[step.start * wide..step.end * wide],
                cells_before: &pass.cells_before[step.start * hidden..],
                squashed: &pass.squashed[step.start * hidden..],
                d_states: &d_states,
                d_cells: &mut d_cells,
            });
            later = step;
        }
    }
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
        layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (directions, height, wide) = layout.shape().dims3()?;
        let (x, shape) = (
            slice(x, x_layout)?,
            Shape::from((self.packing.rows(), directions * wide / 4)),
        );
        let mut out = vec![0.0; shape.elem_count()];
        let each = slice(weights, layout)?.chunks(height * wide).enumerate();
        self.passes.put(
            each.map(|(direction, weights)| {
                self.forward(direction, x, weights, wide / 4, &mut out)
            })
            .collect(),
        );
        Ok((CpuStorage::F32(out), shape))
    }

    fn bwd(
        &self,
        x: &Tensor,
        weights: &Tensor,
        _: &Tensor,
        d_out: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let (_, height, wide) = weights.dims3()?;
        let (rows, hidden, passes) = (self.packing.rows(), wide / 4, self.passes.take()?);
        // Frozen inputs need no gradient, which saves a fifth of the work.
        let mut d_x = x.track_op().then(|| vec![0.0; x.elem_count()]);
        let mut d_weights = vec![0.0; weights.elem_count()];
        with_values([x, weights, d_out], |[x, weights, d_out]| {
            let each = weights
                .chunks(height * wide)
                .zip(d_weights.chunks_mut(height * wide));
            for (direction, (mut pass, (weights, d_weights))) in
                passes.into_iter().zip(each).enumerate()
            {
                let (input_weights, state_weights) = weights.split_at((height - hidden) * wide);
                let (d_input_weights, d_state_weights) =
                    d_weights.split_at_mut(input_weights.len());
                self.backward(direction, &mut pass, state_weights, hidden, d_out);
                let d_gates = Matrix::new(&pass.gates, rows, wide);
                affine::backward(
                    self.level,
                    x,
                    input_weights,
                    d_gates,
                    d_x.as_deref_mut(),
                    d_input_weights,
                );
                add_product(
                    self.level,
                    d_state_weights,
                    wide,
                    Matrix::new(&pass.states_before, rows, hidden).t(),
                    d_gates,
                );
            }
        })?;
        Ok((
            d_x.map(|d_x| tensor(d_x, x.shape())).transpose()?,
            Some(tensor(d_weights, weights.shape())?),
        ))
    }
}

/// The part of a step that follows its matrix products, for each row of `gates`.
struct Step<'a> {
    hidden: usize,
    gates: &'a mut [f32],
    cells: &'a mut [f32],
    states: &'a mut [f32],
    squashed: &'a mut [f32],
    /// In tagging, which keeps only cells and states: the projected inputs, and the next step's rows of them.
    next: Option<(&'a [f32], &'a [usize])>,
}

#[inline(always)]
fn quarters(gates: &mut [f32]) -> [&mut [f32]; 4] {
    let (left, right) = gates.split_at_mut(gates.len() / 2);
    let ((i, f), (g, o)) = (
        left.split_at_mut(left.len() / 2),
        right.split_at_mut(right.len() / 2),
    );
    [i, f, g, o]
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        for (row, gates) in self.gates.chunks_exact_mut(4 * self.hidden).enumerate() {
            let [is, fs, gs, os] = quarters(gates);
            for at in (0..self.hidden).step_by(S::F32_LANES) {
                let own = row * self.hidden + at..(row + 1) * self.hidden;
                let (i, f) = (
                    simd.sigmoid(simd.load(&is[at..])),
                    simd.sigmoid(simd.load(&fs[at..])),
                );
                let (g, o) = (
                    simd.tanh(simd.load(&gs[at..])),
                    simd.sigmoid(simd.load(&os[at..])),
                );
                let cell = simd.mul_add_e_f32s(
                    f,
                    simd.load(&self.cells[own.clone()]),
                    simd.mul_f32s(i, g),
                );
                let squashed = simd.tanh(cell);
                simd.store(&mut self.cells[own.clone()], cell);
                simd.store(&mut self.states[own.clone()], simd.mul_f32s(o, squashed));
                if let Some((projected, sources)) = self.next {
                    // The exponentials leave memory idle, so the next step's gates are fetched meanwhile.
                    let start = projected
                        .as_ptr()
                        .wrapping_add(4 * (sources.get(row).unwrap_or(&0) * self.hidden + at));
                    for line in 0..(4 * S::F32_LANES).div_ceil(16) {
                        prefetch(start.wrapping_add(16 * line));
                    }
                    continue;
                }
                simd.store(&mut is[at..], i);
                simd.store(&mut fs[at..], f);
                simd.store(&mut gs[at..], g);
                simd.store(&mut os[at..], o);
                simd.store(&mut self.squashed[own], squashed);
            }
        }
    }
}

/// [`Step`]'s gradient. `d_cells` comes in as the later step's, and leaves as this one's.
struct StepBack<'a> {
    hidden: usize,
    gates: &'a mut [f32],
    cells_before: &'a [f32],
    squashed: &'a [f32],
    d_states: &'a [f32],
    d_cells: &'a mut [f32],
}

/// `outer` × σ′, given σ's value.
#[inline(always)]
fn through_sigmoid<S: Lanes>(simd: S, outer: S::f32s, value: S::f32s) -> S::f32s {
    simd.mul_f32s(outer, simd.negate_mul_add_e_f32s(value, value, value))
}

/// `outer` × tanh′, given tanh's value.
#[inline(always)]
fn through_tanh<S: Lanes>(simd: S, outer: S::f32s, value: S::f32s) -> S::f32s {
    simd.mul_f32s(
        outer,
        simd.negate_mul_add_e_f32s(value, value, simd.splat_f32s(1.0)),
    )
}

impl Kernel for StepBack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        for (row, gates) in self.gates.chunks_exact_mut(4 * self.hidden).enumerate() {
            let [is, fs, gs, os] = quarters(gates);
            for at in (0..self.hidden).step_by(S::F32_LANES) {
                let own = row * self.hidden + at..(row + 1) * self.hidden;
                let (i, f, g, o) = (
                    simd.load(&is[at..]),
                    simd.load(&fs[at..]),
                    simd.load(&gs[at..]),
                    simd.load(&os[at..]),
                );
                let (d_state, squashed) = (
                    simd.load(&self.d_states[own.clone()]),
                    simd.load(&self.squashed[own.clone()]),
                );
                let from_state = through_tanh(simd, simd.mul_f32s(d_state, o), squashed);
                let d_cell = simd.add_f32s(from_state, simd.load(&self.d_cells[own.clone()]));
                let cell_before = simd.load(&self.cells_before[own.clone()]);
                simd.store(
                    &mut is[at..],
                    through_sigmoid(simd, simd.mul_f32s(d_cell, g), i),
                );
                simd.store(
                    &mut fs[at..],
                    through_sigmoid(simd, simd.mul_f32s(d_cell, cell_before), f),
                );
                simd.store(
                    &mut gs[at..],
                    through_tanh(simd, simd.mul_f32s(d_cell, i), g),
                );
                simd.store(
                    &mut os[at..],
                    through_sigmoid(simd, simd.mul_f32s(d_state, squashed), o),
                );
                simd.store(&mut self.d_cells[own], simd.mul_f32s(d_cell, f));
            }
        }
    }
}
