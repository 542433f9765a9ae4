//! One direction's pass through a text, with many sentences side by side.
//!
//! Each sentence runs in a slot, and the next takes the slot over when it ends. So every step but
//! the last few is a full matrix product, however the lengths differ.

use std::cmp::Reverse;
use std::ops::Range;

use phrasemark_simd::Level;
use phrasemark_simd::internal::prefetch;

use super::cell::update_cells;
use super::inputs::{Inputs, Table};
use super::network::DirectionLayers;
use super::text::Text;
use crate::floats::add_to;
use crate::tagger::lstm::Direction;

/// With more, a step's gates would leave the L1 cache.
const SLOTS: usize = 12;
/// The `f32` values in a cache line.
const CACHE_LINE: usize = 16;

/// What is left of a sentence.
struct Run {
    tokens: Range<usize>,
    passage: usize,
}

pub(super) struct Pass<'a> {
    level: Level,
    layers: &'a DirectionLayers,
    direction: Direction,
    hidden: usize,
    /// Each word's part of the gates.
    word_gates: Table,
    /// Each passage's part, with the bias.
    passage_gates: Table,
    /// The sentences that have no slot yet, with the longest last.
    waiting: Vec<Run>,
    slots: Vec<Run>,
    /// The token that each slot read in the last step.
    current: Vec<usize>,
    /// These have a row for each slot.
    cells: Vec<f32>,
    states: Vec<f32>,
    step_inputs: Vec<f32>,
    gates: Vec<f32>,
    step_scores: Vec<f32>,
}

impl<'a> Pass<'a> {
    /// `words` has the inputs of the layer for words.
    pub fn new(
        level: Level,
        layers: &'a DirectionLayers,
        direction: Direction,
        inputs: &Inputs,
        words: &Table,
    ) -> Self {
        let text = &inputs.text;
        let gates = layers.bias.len();
        let mut word_gates = Table::zeros(text.words.len(), gates);
        let blocks = word_gates.values.chunks_mut(4 * SLOTS * gates);
        for (sums, words) in blocks.zip(words.values.chunks(4 * SLOTS * words.width)) {
            layers.word.add_product(level, sums, words);
        }
        let mut passage_gates = Table {
            width: gates,
            values: layers.bias.repeat(text.passages.len()),
        };
        layers
            .passage
            .add_product(level, &mut passage_gates.values, &inputs.passages.values);

        let mut waiting = Vec::with_capacity(text.sentences.len());
        for (passage, sentences) in text.passages.iter().enumerate() {
            for tokens in text.sentences[sentences.clone()].iter().cloned() {
                waiting.push(Run { tokens, passage });
            }
        }
        waiting.retain(|run| !run.tokens.is_empty());
        waiting.sort_unstable_by_key(|run| (run.tokens.len(), Reverse(run.tokens.start)));
        Self {
            level,
            layers,
            direction,
            hidden: gates / 4,
            word_gates,
            passage_gates,
            waiting,
            slots: Vec::new(),
            current: Vec::new(),
            cells: Vec::new(),
            states: Vec::new(),
            step_inputs: Vec::new(),
            gates: Vec::new(),
            step_scores: Vec::new(),
        }
    }

    /// Reads a token of each running sentence, and adds to its `scores`. Returns `false` if there
    /// was none left.
    pub fn step(&mut self, text: &Text, tokens: &Table, scores: &mut Table) -> bool {
        self.refill_slots();
        if self.slots.is_empty() {
            return false;
        }
        self.gather(text, tokens);
        self.layers
            .step
            .add_product(self.level, &mut self.gates, &self.step_inputs);
        self.prefetch_next(text, tokens);
        update_cells(
            self.level,
            self.hidden,
            &self.gates,
            &mut self.cells,
            &mut self.states,
        );

        self.step_scores.clear();
        self.step_scores
            .resize(self.slots.len() * scores.width, 0.0);
        self.layers
            .output
            .add_product(self.level, &mut self.step_scores, &self.states);
        for (&token, own) in self
            .current
            .iter()
            .zip(self.step_scores.chunks(scores.width))
        {
            add_to(scores.row_mut(token), own);
        }
        true
    }

    /// The tokens of the last step, each with its state.
    pub fn states(&self) -> impl Iterator<Item = (usize, &[f32])> {
        self.current
            .iter()
            .copied()
            .zip(self.states.chunks(self.hidden))
    }

    /// Drops the sentences that have ended, and starts others from a state of zeros.
    fn refill_slots(&mut self) {
        let hidden = self.hidden;
        for slot in (0..self.slots.len()).rev() {
            if self.slots[slot].tokens.is_empty() {
                self.slots.swap_remove(slot);
                let last = self.slots.len() * hidden;
                for rows in [&mut self.cells, &mut self.states] {
                    rows.copy_within(last.., slot * hidden);
                    rows.truncate(last);
                }
            }
        }
        while self.slots.len() < SLOTS
            && let Some(run) = self.waiting.pop()
        {
            self.slots.push(run);
        }
        self.cells.resize(self.slots.len() * hidden, 0.0);
        self.states.resize(self.slots.len() * hidden, 0.0);
    }

    /// Takes each slot's next token, and writes its inputs and the known parts of its gates.
    fn gather(&mut self, text: &Text, tokens: &Table) {
        let token_inputs = self.layers.step.inputs - self.hidden;
        self.current.clear();
        self.step_inputs.clear();
        self.gates.clear();
        for (run, state) in self.slots.iter_mut().zip(self.states.chunks(self.hidden)) {
            let Some(token) = next_token(self.direction, &mut run.tokens) else {
                continue;
            };
            self.current.push(token);
            self.step_inputs
                .extend_from_slice(&tokens.row(token)[..token_inputs]);
            self.step_inputs.extend_from_slice(state);
            let word = self.word_gates.row(text.tokens[token]);
            let parts = word.iter().zip(self.passage_gates.row(run.passage));
            self.gates
                .extend(parts.map(|(word, passage)| word + passage));
        }
    }

    /// Fetches the next step's rows, which arrive while the cells' divisions leave memory idle.
    fn prefetch_next(&self, text: &Text, tokens: &Table) {
        let token_inputs = self.layers.step.inputs - self.hidden;
        for run in &self.slots {
            if let Some(token) = next_token(self.direction, &mut run.tokens.clone()) {
                for row in [
                    self.word_gates.row(text.tokens[token]),
                    &tokens.row(token)[..token_inputs],
                ] {
                    for line in row.chunks(CACHE_LINE) {
                        prefetch(line.as_ptr());
                    }
                }
            }
        }
    }
}

fn next_token(direction: Direction, tokens: &mut Range<usize>) -> Option<usize> {
    match direction {
        Direction::Forward => tokens.next(),
        Direction::Backward => tokens.next_back(),
    }
}
