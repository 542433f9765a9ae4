//! The layers from input vectors to emission scores: an LSTM, and a linear layer.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Lanes, prefetch};

use super::affine::affine;
use super::lstm::{Activations, Gates, LstmShape, Recurrence, StepObserver};
use super::packing::Packing;

/// The `f32` values in a cache line.
const CACHE_LINE: usize = 16;

/// The sizes of a network.
#[derive(Clone, Copy, Debug)]
pub struct NetworkShape {
    /// The sizes of its LSTM.
    pub lstm: LstmShape,
    /// The number of tags.
    pub tags: usize,
}

impl NetworkShape {
    /// The number of weights. It saturates, since the sizes may come from a file.
    pub fn weight_count(&self) -> usize {
        self.lstm
            .weight_count()
            .saturating_add(self.output_weight_count() + self.transition_count())
    }

    fn output_weight_count(&self) -> usize {
        (self.lstm.outputs() + 1) * self.tags
    }

    fn transition_count(&self) -> usize {
        (self.tags + 2) * self.tags
    }
}

/// A trained network.
pub struct Network {
    shape: NetworkShape,
    weights: Vec<f32>,
}

/// Inputs that have been multiplied by the LSTM's input weights, which is most of its work.
pub(super) struct Projection {
    /// For each direction, `x × w + b`, with a row for each input.
    by_direction: Vec<Vec<f32>>,
}

impl Network {
    /// `weights` are the LSTM's, the linear layer's, and then the CRF's transition scores.
    ///
    /// # Panics
    ///
    /// If their number is not the shape's.
    pub fn new(shape: NetworkShape, weights: Vec<f32>) -> Self {
        assert_eq!(
            weights.len(),
            shape.weight_count(),
            "the weights do not fit the shape"
        );
        Self { shape, weights }
    }

    /// All the weights, as [`new`](Self::new) takes them.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    fn lstm_weights(&self) -> &[f32] {
        &self.weights[..self.shape.lstm.weight_count()]
    }

    fn output_weights(&self) -> &[f32] {
        &self.weights[self.shape.lstm.weight_count()..][..self.shape.output_weight_count()]
    }

    pub(super) fn transitions(&self) -> &[f32] {
        &self.weights[self.weights.len() - self.shape.transition_count()..]
    }

    /// Each token's score for every tag, from a row of `inputs` for each token of the batch.
    pub fn emissions(&self, level: Level, inputs: &[f32], packing: &Packing) -> Vec<f32> {
        let input_rows: Vec<usize> = (0..packing.rows()).collect();
        self.emissions_from(level, &self.project(level, inputs), &input_rows, packing)
    }

    pub(super) fn project(&self, level: Level, inputs: &[f32]) -> Projection {
        let lstm = self.shape.lstm;
        let mut by_direction = Vec::new();
        for weights in lstm.split(self.lstm_weights()) {
            by_direction.push(affine(level, inputs, weights.input, lstm.gates()));
        }
        Projection { by_direction }
    }

    /// As [`emissions`](Self::emissions), where `input_rows` gives each token's row of
    /// `projection`. Tokens with equal inputs can share a row.
    pub(super) fn emissions_from(
        &self,
        level: Level,
        projection: &Projection,
        input_rows: &[usize],
        packing: &Packing,
    ) -> Vec<f32> {
        let lstm = self.shape.lstm;
        let mut states = vec![0.0; packing.rows() * lstm.outputs()];
        let mut gates = Vec::with_capacity(packing.sentences() * lstm.gates());
        let directions = lstm.split(self.lstm_weights());
        for (weights, projected) in directions.into_iter().zip(&projection.by_direction) {
            let mut recurrence = Recurrence::new(level, lstm, weights, packing.sentences());
            let steps = weights.direction.steps(packing);
            for (index, rows) in steps.iter().enumerate() {
                gates.clear();
                for input_row in &input_rows[rows.clone()] {
                    gates.extend_from_slice(&projected[input_row * lstm.gates()..][..lstm.gates()]);
                }
                let next_rows = steps.get(index + 1).cloned().unwrap_or_default();
                let prefetcher = Prefetcher {
                    projected,
                    row_length: lstm.gates(),
                    next_input_rows: &input_rows[next_rows],
                };
                recurrence.step(&mut gates, prefetcher);
                for (row, state) in rows.clone().zip(recurrence.states().chunks(lstm.hidden)) {
                    states[lstm.output_range(row, weights.direction)].copy_from_slice(state);
                }
            }
        }
        affine(level, &states, self.output_weights(), self.shape.tags)
    }
}

/// Fetches the next step's projected inputs while this step's exponentials leave memory idle.
struct Prefetcher<'a> {
    projected: &'a [f32],
    row_length: usize,
    next_input_rows: &'a [usize],
}

impl StepObserver for Prefetcher<'_> {
    #[inline(always)]
    fn observe<S: Lanes>(&mut self, _: S, activations: Activations<S>, _: &mut Gates<&mut [f32]>) {
        let row = self.next_input_rows.get(activations.sentence).unwrap_or(&0);
        // A row has four values for each unit, so it is all fetched when the units are done.
        let start = row * self.row_length + 4 * activations.unit;
        for line in 0..(4 * S::F32_LANES).div_ceil(CACHE_LINE) {
            prefetch(
                self.projected
                    .as_ptr()
                    .wrapping_add(start + CACHE_LINE * line),
            );
        }
    }
}
