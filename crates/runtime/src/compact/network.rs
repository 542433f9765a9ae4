//! A BiLSTM and a linear layer, with the weights split by what their inputs depend on.
//!
//! The products of a word's and a passage's inputs are then worked out once, and shared by all
//! their tokens.

use phrasemark_simd::Level;

use super::inputs::{InputWidths, Inputs, Table};
use super::key::{Key, KeyKind};
use super::linear::{Linear, Precision};
use super::recurrence::Pass;
use super::spelling::for_each_spelling_key;
use super::text::fold;
use super::vector_map::VectorMap;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::tagger::lstm::{Direction, LstmShape};

/// The sizes of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The inputs that it is given.
    pub inputs: InputWidths,
    /// The length of the vectors of spelling features, whose sum is one more input.
    pub spelling: usize,
    /// The units in each direction.
    pub hidden: usize,
    /// The scores that it gives a token.
    pub outputs: usize,
}

impl Shape {
    /// The LSTM as training sees it. A token's input is its own columns, its spelling's, its
    /// word's and then its passage's.
    pub fn lstm(self) -> LstmShape {
        LstmShape {
            inputs: self.inputs.token + self.spelling + self.inputs.word + self.inputs.passage,
            hidden: self.hidden,
            directions: Direction::BOTH,
        }
    }
}

/// The weights of one direction. All but `output` give the four gates.
#[derive(Clone, Debug)]
pub(super) struct DirectionLayers {
    /// From a word's spelling and then its own columns.
    pub word: Linear,
    pub passage: Linear,
    pub bias: Vec<f32>,
    /// From a token's columns and then the previous state.
    pub step: Linear,
    /// From the state to the scores.
    pub output: Linear,
}

/// A trained network.
#[derive(Clone, Debug)]
pub struct Network {
    /// The vectors of the spelling features.
    pub spelling: VectorMap,
    directions: [DirectionLayers; 2],
    output_bias: Vec<f32>,
}

impl Network {
    /// `weights` are the LSTM's and then the linear layer's, as training lays them out.
    pub fn new(shape: Shape, spelling: VectorMap, weights: &[f32], precision: Precision) -> Self {
        let lstm = shape.lstm();
        let gates = lstm.gates();
        let (lstm_weights, output_weights) = weights.split_at(lstm.weight_count());
        let by_direction = lstm.split(lstm_weights);
        let output_length = shape.hidden * shape.outputs;
        let directions = [0, 1].map(|direction| {
            let own = by_direction[direction];
            let (token, rest) = own.input.split_at(shape.inputs.token * gates);
            let (word, rest) = rest.split_at((shape.spelling + shape.inputs.word) * gates);
            let (passage, bias) = rest.split_at(shape.inputs.passage * gates);
            let output = &output_weights[direction * output_length..][..output_length];
            DirectionLayers {
                word: Linear::new(word.to_vec(), gates, precision),
                passage: Linear::new(passage.to_vec(), gates, precision),
                bias: bias.to_vec(),
                step: Linear::new([token, own.state].concat(), gates, precision),
                output: Linear::new(output.to_vec(), shape.outputs, precision),
            }
        });
        Self {
            spelling,
            directions,
            output_bias: output_weights[2 * output_length..][..shape.outputs].to_vec(),
        }
    }

    /// The weights as [`new`](Self::new) takes them, with any rounding that they have had.
    pub fn weights(&self) -> Vec<f32> {
        let token_inputs = self.shape().inputs.token;
        let mut weights = Vec::new();
        for layers in &self.directions {
            let step = layers.step.to_floats();
            let (token, state) = step.split_at(token_inputs * layers.step.outputs);
            weights.extend(token);
            weights.extend(layers.word.to_floats());
            weights.extend(layers.passage.to_floats());
            weights.extend(&layers.bias);
            weights.extend(state);
        }
        for layers in &self.directions {
            weights.extend(layers.output.to_floats());
        }
        weights.extend(&self.output_bias);
        weights
    }

    /// Its sizes.
    pub fn shape(&self) -> Shape {
        let layers = &self.directions[0];
        let hidden = layers.output.inputs;
        let spelling = self.spelling.rows.dim();
        Shape {
            inputs: InputWidths {
                token: layers.step.inputs - hidden,
                word: layers.word.inputs - spelling,
                passage: layers.passage.inputs,
            },
            spelling,
            hidden,
            outputs: self.output_bias.len(),
        }
    }

    /// Whether training saw a word often.
    pub(crate) fn knows_word(&self, word: &str) -> bool {
        let key = Key::of(KeyKind::Word, fold(word));
        self.spelling.index.row(key).is_some()
    }

    /// Each token's scores.
    pub fn scores(&self, level: Level, inputs: &Inputs) -> Table {
        let words = self.word_inputs(inputs);
        let mut scores = self.biases(inputs);
        for (layers, &direction) in self.directions.iter().zip(Direction::BOTH) {
            let mut pass = Pass::new(level, layers, direction, inputs, &words);
            while pass.step(&inputs.text, &inputs.tokens, &mut scores) {}
        }
        scores
    }

    /// As [`scores`](Self::scores). It also writes each token's two states into its inputs, from
    /// this column on.
    pub(super) fn scores_and_states(
        &self,
        level: Level,
        inputs: &mut Inputs,
        first_column: usize,
    ) -> Table {
        let hidden = self.shape().hidden;
        let words = self.word_inputs(inputs);
        let mut scores = self.biases(inputs);
        for (layers, &direction) in self.directions.iter().zip(Direction::BOTH) {
            let start = first_column + direction as usize * hidden;
            let mut pass = Pass::new(level, layers, direction, inputs, &words);
            while pass.step(&inputs.text, &inputs.tokens, &mut scores) {
                for (token, state) in pass.states() {
                    inputs.tokens.row_mut(token)[start..start + hidden].copy_from_slice(state);
                }
            }
        }
        scores
    }

    fn biases(&self, inputs: &Inputs) -> Table {
        Table {
            width: self.output_bias.len(),
            values: self.output_bias.repeat(inputs.text.tokens.len()),
        }
    }

    /// For each word, the sum of its spelling features and then its own columns.
    fn word_inputs(&self, inputs: &Inputs) -> Table {
        let shape = self.shape();
        let text = &inputs.text;
        let mut table = Table::zeros(text.words.len(), shape.spelling + shape.inputs.word);
        for (number, word) in text.words.iter().enumerate() {
            let (spelling, own) = table.row_mut(number).split_at_mut(shape.spelling);
            for_each_spelling_key(text, word, |_, key| {
                self.spelling.add_to(key, spelling);
            });
            own.copy_from_slice(&inputs.words.row(number)[..own.len()]);
        }
        table
    }
}

impl DirectionLayers {
    /// The inputs and outputs of each layer.
    fn sizes(&self) -> [(usize, usize); 4] {
        [&self.word, &self.passage, &self.step, &self.output]
            .map(|layer| (layer.inputs, layer.outputs))
    }
}

impl Stored for DirectionLayers {
    fn write(&self, out: &mut ContainerWriter) {
        self.word.write(out);
        self.passage.write(out);
        out.part(&self.bias);
        self.step.write(out);
        self.output.write(out);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let layers = Self {
            word: Linear::read(parts)?,
            passage: Linear::read(parts)?,
            bias: parts.floats()?,
            step: Linear::read(parts)?,
            output: Linear::read(parts)?,
        };
        let hidden = layers.output.inputs;
        require((1..=LstmShape::MAX_HIDDEN).contains(&hidden) && layers.step.inputs >= hidden)?;
        let gates = [
            layers.word.outputs,
            layers.passage.outputs,
            layers.bias.len(),
            layers.step.outputs,
        ];
        require(gates == [4 * hidden; 4])?;
        Ok(layers)
    }
}

impl Stored for Network {
    fn write(&self, out: &mut ContainerWriter) {
        self.spelling.write(out);
        for layers in &self.directions {
            layers.write(out);
        }
        out.part(&self.output_bias);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let spelling = VectorMap::read(parts)?;
        let forward = DirectionLayers::read(parts)?;
        let backward = DirectionLayers::read(parts)?;
        let output_bias = parts.floats()?;
        require(forward.sizes() == backward.sizes())?;
        require(forward.word.inputs >= spelling.rows.dim())?;
        require(forward.output.outputs == output_bias.len())?;
        Ok(Self {
            spelling,
            directions: [forward, backward],
            output_bias,
        })
    }
}
