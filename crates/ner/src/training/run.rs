//! A training run in progress: its steps, its epochs, and the choice of the best model.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use phrasemark_io::Result;
use phrasemark_labels::{Dataset, Score};
use phrasemark_runtime::Feature;
use phrasemark_runtime::internal::{
    Batch, Embeddings, Model, SentenceFeatures, TagSet, extract_features, passage_groups_of,
};
use phrasemark_simd::Level;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::checks::check_loss;
use super::learner::Learner;
use crate::record::Epoch;
use crate::settings::Settings;
use crate::tagger::numbered_sentences;

/// The weights of a word's other mentions that are tried on the development set.
const VOTE_WEIGHTS: [f32; 6] = [0.0, 1.0, 2.0, 3.0, 4.0, 6.0];
/// About how many sentences one task extracts features from, or tags.
const SENTENCES_PER_TASK: usize = 400;

/// A dataset with the features of its sentences.
pub(super) struct Split<'a> {
    dataset: &'a Dataset,
    pub features: Vec<SentenceFeatures<'a>>,
    /// The runs of sentences whose features were extracted together, and that are tagged together.
    groups: Vec<Range<usize>>,
}

impl<'a> Split<'a> {
    pub fn new(dataset: &'a Dataset, embeddings: &'a Embeddings, settings: &Settings) -> Self {
        let sentences = numbered_sentences(dataset.by_document());
        let extracted: Vec<_> = passage_groups_of(&sentences, SENTENCES_PER_TASK)
            .into_par_iter()
            .map(|group| extract_features(embeddings, &settings.features, group))
            .collect();
        let mut features = Vec::with_capacity(sentences.len());
        let mut groups = Vec::new();
        for group in extracted {
            groups.push(features.len()..features.len() + group.len());
            features.extend(group);
        }
        Self {
            dataset,
            features,
            groups,
        }
    }

    /// A model's F1 on these sentences, in percent.
    fn f1(&self, model: &Model) -> f64 {
        let predicted: Vec<_> = self
            .groups
            .par_iter()
            .flat_map_iter(|group| model.tag_features(&self.features[group.clone()]))
            .collect();
        Score::of(self.dataset, &predicted).total().f1()
    }
}

/// How far a run has come. A checkpoint stores it as JSON.
#[derive(Serialize, Deserialize)]
pub(super) struct State {
    rng: Xoshiro256PlusPlus,
    /// The steps taken in all epochs.
    pub step: u64,
    /// The batches left in this epoch, last first.
    batches: Vec<Vec<usize>>,
    /// The sum of the losses so far in this epoch.
    loss: f64,
    pub epochs: Vec<Epoch>,
}

pub(super) struct Run<'a> {
    settings: &'a Settings,
    train: Split<'a>,
    dev: Split<'a>,
    /// The right tag of each token of each training sentence.
    gold: Vec<Vec<usize>>,
    pub learner: Learner,
    pub state: State,
    /// The weights after the best epoch so far. It is empty during the first.
    pub best_weights: Vec<f32>,
}

impl<'a> Run<'a> {
    pub fn new(
        train: Split<'a>,
        dev: Split<'a>,
        embeddings: &Arc<Embeddings>,
        settings: &'a Settings,
        seed: u64,
        level: Level,
    ) -> Result<Self> {
        let tags = TagSet::new(
            train
                .dataset
                .kinds()
                .into_keys()
                .map(String::from)
                .collect(),
        );
        let mut gold = Vec::with_capacity(train.features.len());
        for sentence in &train.dataset.sentences {
            gold.push(tags.encode(&sentence.spans, sentence.tokens.len()));
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let learner = Learner::new(embeddings, &train.features, tags, settings, level, &mut rng)?;
        let state = State {
            rng,
            step: 0,
            batches: Vec::new(),
            loss: 0.0,
            epochs: Vec::new(),
        };
        Ok(Self {
            settings,
            train,
            dev,
            gold,
            learner,
            state,
            best_weights: Vec::new(),
        })
    }

    pub fn total_steps(&self) -> u64 {
        let steps_per_epoch = self.train.features.len().div_ceil(self.settings.batch);
        u64::from(self.settings.epochs) * steps_per_epoch as u64
    }

    /// Learns from the next batch.
    pub fn step(&mut self) -> Result<()> {
        let sentences = self.next_batch();
        let batch = Batch::new(&sentences, &self.train.features);
        let gold = batch
            .packing
            .pack(|index, position| self.gold[sentences[index]][position]);
        let decay = 1.0 - self.state.step as f64 / self.total_steps() as f64;
        self.state.loss += self
            .learner
            .step(&batch, gold, decay, &mut self.state.rng)?;
        let epoch = self.state.epochs.len() + 1;
        check_loss(self.state.loss, epoch, self.settings.learning_rate)?;
        self.state.step += 1;
        Ok(())
    }

    fn next_batch(&mut self) -> Vec<usize> {
        loop {
            if let Some(batch) = self.state.batches.pop() {
                return batch;
            }
            self.state.batches = shuffled_batches(
                &self.train.features,
                self.settings.batch,
                &mut self.state.rng,
            );
        }
    }

    pub fn is_at_end_of_epoch(&self) -> bool {
        self.state.batches.is_empty()
    }

    /// Scores the development set, and keeps the weights if they are the best so far.
    pub fn finish_epoch(&mut self) -> Result<()> {
        let dev_f1 = self.dev.f1(&self.learner.to_model()?);
        let loss = self.state.loss / self.train.features.len() as f64;
        let epoch = Epoch { loss, dev_f1 };
        epoch.log(self.state.epochs.len() + 1, self.settings.epochs);
        if self
            .state
            .epochs
            .iter()
            .all(|earlier| dev_f1 > earlier.dev_f1)
        {
            self.best_weights = self.learner.weights()?;
        }
        self.state.epochs.push(epoch);
        self.state.loss = 0.0;
        Ok(())
    }

    /// The model of the best epoch, with the vote weight that does best on the development set.
    pub fn best_model(&mut self) -> Result<Model> {
        self.learner.set_weights(&self.best_weights)?;
        let mut model = self.learner.to_model()?;
        if !self.settings.features.contains(&Feature::Document) {
            return Ok(model);
        }
        let mut best_weight = 0.0;
        let mut best_f1 = 0.0;
        for weight in VOTE_WEIGHTS {
            model.set_vote_weight(weight);
            let f1 = self.dev.f1(&model);
            log::debug!("other mentions at weight {weight}: development F1 {f1:.2}");
            if f1 > best_f1 {
                best_weight = weight;
                best_f1 = f1;
            }
        }
        model.set_vote_weight(best_weight);
        Ok(model)
    }
}

/// The batches of one epoch, in random order and last first. Each holds sentences of about the same
/// length, longest first.
fn shuffled_batches(
    sentences: &[SentenceFeatures],
    size: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..sentences.len()).collect();
    order.shuffle(rng);
    order.sort_by_key(|&sentence| Reverse(sentences[sentence].len()));
    let mut batches: Vec<Vec<usize>> = order.chunks(size).map(<[usize]>::to_vec).collect();
    batches.shuffle(rng);
    batches.reverse();
    batches
}
