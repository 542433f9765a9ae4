//! All that training changes in a compact network, and one step of changing it.

use candle_core::Tensor;
use phrasemark_io::Result;
use phrasemark_job::{StoredReader, StoredWriter};
use phrasemark_runtime::internal::compact::{
    BASE_COLUMNS, InputWidths, Network, Precision, Shape, SpellingGroup,
};
use phrasemark_runtime::internal::{NetworkShape, Packing};
use phrasemark_simd::Level;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rayon::prelude::*;

use super::chunk::{Chunk, Place, Token};
use super::objective::{Objective, Scored};
use super::spelling::{SpellingRow, SpellingTable};
use crate::network::{
    Adam, Dropout, Dropouts, Gradients, InputBatch, InputGradient, TrainableNetwork,
    internal_error, tensor, with_values,
};

/// A batch is cut into this many shards, which run side by side, as do the two directions of each.
/// It is fixed, so that the number of threads changes no sum.
const SHARDS: usize = 2;

/// The share of tokens from which each kind of input is hidden in a step, so that the network can
/// do without it.
#[derive(Clone, Copy, Debug)]
pub struct Hiding {
    /// All spelling features but the shape.
    pub spelling: f64,
    /// The spelling feature of the whole word.
    pub word: f64,
    /// The word's vectors and facts.
    pub vectors: f64,
    /// What a base's network makes of the token.
    pub base: f64,
}

/// A compact network's size, and how it learns.
#[derive(Clone, Copy, Debug)]
pub struct LearnerSettings {
    /// The inputs that it is given.
    pub inputs: InputWidths,
    /// LSTM units in each direction.
    pub hidden: usize,
    /// The share of the LSTM's inputs that are dropped.
    pub input_dropout: f64,
    /// The share of its outputs that are.
    pub state_dropout: f64,
    /// Adam's initial learning rate.
    pub learning_rate: f64,
    /// Adam's weight decay.
    pub weight_decay: f64,
    /// The greatest norm of a gradient.
    pub clip: f64,
    /// What is hidden.
    pub hiding: Hiding,
}

/// The network, which Adam trains, and the spelling features, which Adagrad trains.
pub(super) struct Learner<O> {
    pub objective: O,
    pub spelling: SpellingTable,
    shape: Shape,
    network: TrainableNetwork,
    adam: Adam,
    settings: LearnerSettings,
}

/// A token's spelling features, less those that are hidden in this step.
#[derive(Clone, Copy)]
struct ShownSpelling<'a> {
    all: &'a [SpellingRow],
    hides_characters: bool,
    hides_word: bool,
}

impl ShownSpelling<'_> {
    fn rows(self) -> impl Iterator<Item = usize> {
        let shown = self.all.iter().filter(move |feature| match feature.group {
            SpellingGroup::Shape => true,
            SpellingGroup::Characters => !self.hides_characters,
            SpellingGroup::Word => !self.hides_word,
        });
        shown.map(|feature| feature.row as usize)
    }
}

/// What one shard of a batch gave.
struct Shard<'a> {
    loss: f64,
    gradients: Gradients,
    /// One for each row of the inputs' gradient.
    spellings: Vec<ShownSpelling<'a>>,
}

impl<O: Objective> Learner<O> {
    /// A network with random weights.
    pub fn new(
        objective: O,
        spelling: SpellingTable,
        settings: LearnerSettings,
        level: Level,
        rng: &mut impl Rng,
    ) -> Result<Self> {
        let shape = Shape {
            inputs: settings.inputs,
            spelling: spelling.width(),
            hidden: settings.hidden,
            outputs: objective.outputs(),
        };
        let network_shape = NetworkShape {
            lstm: shape.lstm(),
            tags: shape.outputs,
        };
        let network = TrainableNetwork::new(network_shape, level, rng).map_err(internal_error)?;
        Ok(Self {
            adam: Adam::new(network.variables(), settings.clip)
                .with_weight_decay(settings.weight_decay),
            objective,
            spelling,
            shape,
            network,
            settings,
        })
    }

    /// The LSTM's weights, the linear layer's, and then the CRF's transition scores.
    pub fn weights(&self) -> Result<Vec<f32>> {
        self.network.weights().map_err(internal_error)
    }

    /// Takes what [`weights`](Self::weights) gave.
    pub fn set_weights(&mut self, weights: &[f32]) -> Result<()> {
        self.network.set_weights(weights).map_err(internal_error)
    }

    /// A copy of the network as it is now, in the runtime's plain data.
    pub fn to_network(&self, precision: Precision) -> Result<Network> {
        let spelling = self.spelling.to_map(precision);
        Ok(Network::new(
            self.shape,
            spelling,
            &self.weights()?,
            precision,
        ))
    }

    /// The CRF's transition scores.
    pub fn transitions(&self) -> Result<Vec<f32>> {
        let mut weights = self.weights()?;
        let tags = self.shape.outputs;
        Ok(weights.split_off(weights.len() - (tags + 2) * tags))
    }

    /// Writes all that it has learnt, and its optimisers' state.
    pub fn save(&mut self, out: &mut StoredWriter) -> Result<()> {
        out.floats(&self.weights()?)?;
        out.floats(&self.spelling.values)?;
        out.floats(&self.spelling.squares)?;
        self.adam
            .moments()
            .try_for_each(|moments| out.floats(moments))
    }

    /// Reads what [`save`](Self::save) wrote after so many steps.
    pub fn restore(&mut self, file: &mut StoredReader, steps: u64) -> Result<()> {
        let mut weights = self.weights()?;
        file.floats_into(&mut weights)?;
        self.set_weights(&weights)?;
        file.floats_into(&mut self.spelling.values)?;
        file.floats_into(&mut self.spelling.squares)?;
        self.adam.set_steps(steps);
        self.adam
            .moments()
            .try_for_each(|moments| file.floats_into(moments))
    }

    /// Takes one step on a batch's mean loss, with the learning rates multiplied by `decay`.
    /// Returns the sum of the batch's losses.
    pub fn step(
        &mut self,
        chunk: &Chunk<O::Label>,
        batch: &[Place],
        decay: f64,
        rng: &mut impl Rng,
    ) -> Result<f64> {
        let seeds: Vec<u64> = (0..SHARDS.min(batch.len())).map(|_| rng.random()).collect();
        let frozen = Frozen {
            objective: &self.objective,
            spelling: &self.spelling,
            network: &self.network,
            settings: &self.settings,
        };
        let weight = (batch.len() as f32).recip();
        let shards = seeds.into_par_iter().enumerate().map(|(number, seed)| {
            let places: Vec<&Place> = batch.iter().skip(number).step_by(SHARDS).collect();
            frozen.run_shard(
                chunk,
                &places,
                weight,
                &mut Xoshiro256PlusPlus::seed_from_u64(seed),
            )
        });
        let shards = shards
            .collect::<candle_core::Result<Vec<Shard>>>()
            .map_err(internal_error)?;

        let rate = self.settings.learning_rate * decay;
        let (network_update, spelling_update) = rayon::join(
            || self.adam.step(&total_gradients(&shards)?, rate),
            || update_spelling(&mut self.spelling, &shards, decay as f32),
        );
        network_update
            .and(spelling_update)
            .map_err(internal_error)?;
        Ok(shards.iter().map(|shard| shard.loss).sum())
    }
}

/// The parts of a learner that its shards share.
struct Frozen<'a, O> {
    objective: &'a O,
    spelling: &'a SpellingTable,
    network: &'a TrainableNetwork,
    settings: &'a LearnerSettings,
}

impl<O: Objective> Frozen<'_, O> {
    fn run_shard<'c>(
        &self,
        chunk: &'c Chunk<O::Label>,
        places: &[&Place],
        weight: f32,
        rng: &mut impl Rng,
    ) -> candle_core::Result<Shard<'c>> {
        let packing = Packing::new(places.iter().map(|place| place.tokens.len()).collect());
        let tokens = packing.pack(|sentence, position| chunk.token(places[sentence], position));
        let width = self.network.shape().lstm.inputs;
        let mut inputs = vec![0.0; tokens.len() * width];
        let rows = tokens.iter().zip(inputs.chunks_mut(width));
        let spellings = rows
            .map(|(token, row)| self.write_input(token, row, rng))
            .collect();

        let first_column = self.settings.inputs.token;
        let batch = InputBatch {
            packing: &packing,
            inputs,
            input_gradient: InputGradient::Columns(
                first_column..first_column + self.spelling.width(),
            ),
        };
        let dropouts = Dropouts {
            inputs: Dropout {
                share: self.settings.input_dropout,
            },
            states: Dropout {
                share: self.settings.state_dropout,
            },
        };
        let scored = Scored {
            pass: self.network.scores(batch, dropouts, rng)?,
            packing: &packing,
            labels: tokens.iter().map(|token| token.label).collect(),
        };
        let (loss, gradients) = self.objective.gradients(self.network, scored, weight)?;
        Ok(Shard {
            loss,
            gradients,
            spellings,
        })
    }

    /// Writes a token's input into a row of zeros, without what is hidden.
    fn write_input<'c>(
        &self,
        token: &Token<'c, O::Label>,
        row: &mut [f32],
        rng: &mut impl Rng,
    ) -> ShownSpelling<'c> {
        let hiding = self.settings.hiding;
        let (own, rest) = row.split_at_mut(token.own_columns.len());
        let (spelling, rest) = rest.split_at_mut(self.spelling.width());
        let (word, passage) = rest.split_at_mut(token.word_columns.len());
        let shown_columns = match rng.random_bool(hiding.base) {
            true => own.len().min(BASE_COLUMNS),
            false => own.len(),
        };
        own[..shown_columns].copy_from_slice(&token.own_columns[..shown_columns]);
        if !rng.random_bool(hiding.vectors) {
            word.copy_from_slice(token.word_columns);
        }
        passage.copy_from_slice(token.passage_columns);
        let hides_characters = rng.random_bool(hiding.spelling);
        let shown = ShownSpelling {
            all: token.spelling,
            hides_characters,
            hides_word: hides_characters || rng.random_bool(hiding.word),
        };
        self.spelling.add_to(shown.rows(), spelling);
        shown
    }
}

/// The sum of the shards' gradients of each variable.
fn total_gradients(shards: &[Shard]) -> candle_core::Result<Vec<Tensor>> {
    let mut totals = shards[0].gradients.weights.clone();
    for shard in &shards[1..] {
        for (total, part) in totals.iter_mut().zip(&shard.gradients.weights) {
            let sums = with_values([total, part], |[total, part]| {
                total.iter().zip(part).map(|(a, b)| a + b).collect()
            })?;
            *total = tensor(sums, part.shape())?;
        }
    }
    Ok(totals)
}

fn update_spelling(
    table: &mut SpellingTable,
    shards: &[Shard],
    decay: f32,
) -> candle_core::Result<()> {
    for shard in shards {
        if let Some(d_spellings) = &shard.gradients.inputs {
            with_values([d_spellings], |[d_spellings]| {
                for (shown, gradient) in shard
                    .spellings
                    .iter()
                    .zip(d_spellings.chunks(table.width()))
                {
                    table.update(shown.rows(), gradient, decay);
                }
            })?;
        }
    }
    Ok(())
}
