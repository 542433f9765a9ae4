//! All that training changes, and one step of changing it.

use std::sync::Arc;

use phrasemark_io::{Error, Result};
use phrasemark_runtime::internal::{
    Batch, Embeddings, Encoder, FeatureTable, InputColumns, Mask, Model, Network, NetworkShape,
    SentenceFeatures, TagSet,
};
use phrasemark_simd::Level;
use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::sparse::{frequent_keys, update_features};
use crate::network::{
    Adam, Dropout, Dropouts, InputBatch, InputGradient, TrainableNetwork, internal_error,
    with_values,
};
use crate::settings::Settings;

/// The share of tokens whose word vector is hidden in a step.
const HIDDEN_VECTORS: f64 = 0.15;
/// The share of tokens whose spelling is hidden in a step.
const HIDDEN_SPELLINGS: f64 = 0.7;
/// The fewest tokens whose inputs one task encodes.
const TOKENS_PER_TASK: usize = 32;

/// The network, which Adam trains, and the vectors of the sparse features, which Adagrad trains.
pub(super) struct Learner {
    encoder: Encoder,
    network: TrainableNetwork,
    pub adam: Adam,
    tags: TagSet,
    dropout: Dropout,
    learning_rate: f64,
    level: Level,
}

impl Learner {
    /// An untrained tagger, with a vector for each sparse feature that is frequent in `sentences`.
    pub fn new(
        embeddings: &Arc<Embeddings>,
        sentences: &[SentenceFeatures],
        tags: TagSet,
        settings: &Settings,
        level: Level,
        rng: &mut impl Rng,
    ) -> Result<Self> {
        let keys = frequent_keys(sentences);
        let columns = InputColumns::new(embeddings.dim(), &settings.features, &keys);
        let table = FeatureTable::zeros(keys, columns);
        let shape = NetworkShape {
            lstm: settings.lstm_shape(columns.width()),
            tags: tags.count(),
        };
        let network = TrainableNetwork::new(shape, level, rng).map_err(internal_error)?;
        Ok(Self {
            encoder: Encoder::new(Arc::clone(embeddings), settings.features.clone(), table),
            adam: Adam::new(network.variables(), settings.clip),
            network,
            tags,
            dropout: Dropout {
                share: settings.dropout,
            },
            learning_rate: settings.learning_rate,
            level,
        })
    }

    /// The length of [`weights`](Self::weights).
    pub fn weight_count(&self) -> usize {
        self.network.shape().weight_count() + self.encoder.table().values().len()
    }

    /// A copy of every number that is learnt: the network's, and then the sparse features'.
    pub fn weights(&self) -> Result<Vec<f32>> {
        let mut weights = self.network.weights().map_err(internal_error)?;
        weights.extend_from_slice(self.encoder.table().values());
        Ok(weights)
    }

    /// Takes what [`weights`](Self::weights) gave.
    pub fn set_weights(&mut self, weights: &[f32]) -> Result<()> {
        if weights.len() != self.weight_count() {
            return Err(Error::Internal("the weights do not fit the tagger".into()));
        }
        let (network, table) = weights.split_at(self.network.shape().weight_count());
        self.encoder.table_mut().values_mut().copy_from_slice(table);
        self.network.set_weights(network).map_err(internal_error)
    }

    /// A copy of the tagger as it is now, in the runtime's plain data.
    pub fn to_model(&self) -> Result<Model> {
        let weights = self.network.weights().map_err(internal_error)?;
        let network = Network::new(self.network.shape(), weights);
        Ok(Model::new(
            self.encoder.clone(),
            network,
            self.tags.clone(),
            self.level,
        ))
    }

    /// Takes one step on a batch's mean loss, with the learning rates multiplied by `decay`.
    /// Returns the sum of the batch's losses.
    pub fn step(
        &mut self,
        batch: &Batch,
        gold: Vec<usize>,
        decay: f64,
        rng: &mut impl Rng,
    ) -> Result<f64> {
        self.try_step(batch, gold, decay, rng)
            .map_err(internal_error)
    }

    fn try_step(
        &mut self,
        batch: &Batch,
        gold: Vec<usize>,
        decay: f64,
        rng: &mut impl Rng,
    ) -> candle_core::Result<f64> {
        let mut masks = vec![Mask::default(); batch.tokens.len()];
        let mut input_gradient = InputGradient::Skipped;
        if !self.encoder.table().keys().is_empty() {
            masks.fill_with(|| draw_mask(rng));
            input_gradient = InputGradient::Columns(0..self.encoder.width());
        }
        let inputs = InputBatch {
            packing: &batch.packing,
            inputs: self.encode(batch, &masks),
            input_gradient,
        };
        let dropouts = Dropouts {
            inputs: self.dropout,
            states: self.dropout,
        };
        let scores = self.network.scores(inputs, dropouts, rng)?;
        let pass = self
            .network
            .losses(scores, &batch.packing, &self.tags, gold)?;
        let losses = pass.losses()?;
        let loss_weight = (1.0 / losses.len() as f64) as f32;
        let gradients = pass.backward(vec![loss_weight; losses.len()])?;

        let rate = self.learning_rate * decay;
        let table = self.encoder.table_mut();
        let (network_update, feature_update) = rayon::join(
            || self.adam.step(&gradients.weights, rate),
            || match &gradients.inputs {
                Some(d_inputs) => with_values([d_inputs], |[d_inputs]| {
                    update_table(table, batch, &masks, d_inputs, decay as f32);
                }),
                None => Ok(()),
            },
        );
        network_update?;
        feature_update?;
        Ok(losses.into_iter().map(f64::from).sum())
    }

    /// A row of inputs for each token of a batch, without what the token's mask hides.
    fn encode(&self, batch: &Batch, masks: &[Mask]) -> Vec<f32> {
        let encoder = &self.encoder;
        let mut inputs = vec![0.0; batch.tokens.len() * encoder.width()];
        let rows = (&batch.tokens, masks, inputs.par_chunks_mut(encoder.width()));
        rows.into_par_iter()
            .with_min_len(TOKENS_PER_TASK)
            .for_each(|(token, mask, input)| encoder.encode_token(token, *mask, input));
        inputs
    }
}

/// Updates the sparse features of each token in turn, given a row of `d_inputs` for each.
fn update_table(
    table: &mut FeatureTable,
    batch: &Batch,
    masks: &[Mask],
    d_inputs: &[f32],
    decay: f32,
) {
    let rows = d_inputs.chunks(table.columns().width());
    for ((token, mask), d_input) in batch.tokens.iter().zip(masks).zip(rows) {
        update_features(table, &token.sparse, *mask, d_input, decay);
    }
}

fn draw_mask(rng: &mut impl Rng) -> Mask {
    Mask {
        hides_vector: rng.random_bool(HIDDEN_VECTORS),
        hides_spelling: rng.random_bool(HIDDEN_SPELLINGS),
    }
}
