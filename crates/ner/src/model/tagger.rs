//! Trains the network, and tags with it.

use std::cmp::Reverse;

use candle_core::Tensor;
use candle_nn::Optimizer;
use phrasemark_io::{Error, Progress, Result};
use phrasemark_simd::Level;
use phrasemark_vectors::Lookup;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::adam::Adam;
use super::crf::{Crf, viterbi};
use super::inputs::Inputs;
use super::labels::Labels;
use super::network::{Dropout, Network};
use super::packing::Packing;
use super::tensors::{tensor, with_values};
use super::{Rng, Settings};
use crate::{Dataset, Score, Span};

/// Sentences tagged at once. Any number gives the same tags.
const TAGGING_BATCH: usize = 48;
/// The CRF's cost grows with the square of the number of entity types.
const MAX_KINDS: usize = 256;

/// The rows of a sentence's words in the table of vectors.
type Words = Vec<Option<usize>>;

/// How an epoch went.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The mean loss of a training sentence.
    pub loss: f64,
    /// F1 on the development set, in percent.
    pub dev_f1: f64,
}

/// A trained BiLSTM-CRF. Training and tagging each use one thread.
pub struct Tagger<'a> {
    inputs: Inputs<'a>,
    labels: Labels,
    pub(super) network: Network,
    epochs: Vec<Epoch>,
}

fn internal(error: candle_core::Error) -> Error {
    Error::Internal(error.to_string())
}

impl<'a> Tagger<'a> {
    /// Trains on `training`, and keeps the epoch that does best on `dev`. Progress is in steps.
    pub fn train(
        lookup: &'a Lookup<'a>,
        [training, dev]: [&Dataset; 2],
        settings: &Settings,
        seed: u64,
        level: Level,
        progress: Progress,
    ) -> Result<Self> {
        settings.check()?;
        let (inputs, labels) = (Inputs::new(lookup), Labels::new(training.kinds().into_keys()));
        let find =
            |set: &Dataset| set.sentences.iter().map(|sentence| inputs.find(&sentence.tokens)).collect::<Vec<_>>();
        let (words, dev_words) = (find(training), find(dev));
        check_data(training, dev, &words)?;
        let gold: Vec<_> =
            training.sentences.iter().map(|sentence| labels.encode(&sentence.spans, sentence.tokens.len())).collect();

        let rng = &mut Rng::seed_from_u64(seed);
        let network = Network::new(inputs.dim(), labels.count(), settings, level, rng).map_err(internal)?;
        let mut adam = Adam::new(network.variables(), settings.clip).map_err(internal)?;
        let mut tagger = Self { inputs, labels, network, epochs: Vec::new() };
        let total = u64::from(settings.epochs) * words.len().div_ceil(settings.batch) as u64;
        let (mut step, mut best) = (0, Vec::new());
        for epoch in 1..=settings.epochs {
            let mut loss = 0.0;
            for batch in shuffled_batches(&words, settings.batch, rng) {
                adam.set_learning_rate(settings.learning_rate * (1.0 - step as f64 / total as f64));
                let dropout = Dropout { share: settings.dropout, rng };
                loss += tagger.learn(&batch, &words, &gold, dropout, &mut adam).map_err(internal)?;
                if !loss.is_finite() {
                    let rate = settings.learning_rate;
                    return Err(Error::Diverged(format!(
                        "the tagger diverged in epoch {epoch} at a learning rate of {rate}; lower it"
                    )));
                }
                step += 1;
                progress(step, total);
            }
            let dev_f1 = Score::of(dev, &tagger.decode(&dev_words).map_err(internal)?).total().f1();
            if tagger.epochs.iter().all(|earlier| dev_f1 > earlier.dev_f1) {
                let copies = tagger.network.variables().into_iter().map(|variable| variable.detach().copy());
                best = copies.collect::<candle_core::Result<_>>().map_err(internal)?;
            }
            tagger.epochs.push(Epoch { loss: loss / words.len() as f64, dev_f1 });
        }
        tagger
            .network
            .variables()
            .iter()
            .zip(&best)
            .try_for_each(|(variable, best)| variable.set(best))
            .map_err(internal)?;
        Ok(tagger)
    }

    /// How each epoch of training went.
    pub fn epochs(&self) -> &[Epoch] {
        &self.epochs
    }

    /// The entities of each sentence.
    pub fn tag<'s>(&self, sentences: impl IntoIterator<Item = &'s [String]>) -> Result<Vec<Vec<Span>>> {
        self.decode(&sentences.into_iter().map(|tokens| self.inputs.find(tokens)).collect::<Vec<_>>()).map_err(internal)
    }

    /// One step. Returns the sum of the batch's losses.
    fn learn(
        &self,
        batch: &[usize],
        words: &[Words],
        gold: &[Vec<usize>],
        dropout: Dropout,
        adam: &mut Adam,
    ) -> candle_core::Result<f64> {
        let (packing, x) = self.pack(batch, words)?;
        let crf = Crf::new(&packing, packing.pack(|sentence, at| gold[batch[sentence]][at]), &self.labels.allowed);
        let losses = self.network.emissions(&x, &packing, Some(dropout))?.apply_op2(&self.network.transitions, crf)?;
        adam.backward_step(&losses.mean_all()?)?;
        with_values([&losses], |[losses]| losses.iter().copied().map(f64::from).sum())
    }

    fn decode(&self, words: &[Words]) -> candle_core::Result<Vec<Vec<Span>>> {
        let mut order: Vec<usize> = (0..words.len()).filter(|sentence| !words[*sentence].is_empty()).collect();
        order.sort_by_key(|sentence| Reverse(words[*sentence].len()));
        let mut spans = vec![Vec::new(); words.len()];
        for batch in order.chunks(TAGGING_BATCH) {
            let (packing, x) = self.pack(batch, words)?;
            let emissions = self.network.emissions(&x, &packing, None)?;
            let paths = with_values([&emissions, &self.network.transitions], |[emissions, transitions]| {
                viterbi(&packing, emissions, transitions, &self.labels.allowed)
            })?;
            batch.iter().zip(paths).for_each(|(sentence, path)| spans[*sentence] = self.labels.decode(&path));
        }
        Ok(spans)
    }

    fn pack(&self, batch: &[usize], words: &[Words]) -> candle_core::Result<(Packing, Tensor)> {
        let packing = Packing::new(batch.iter().map(|sentence| words[*sentence].len()).collect());
        let values = self.inputs.gather(&packing.pack(|sentence, at| words[batch[sentence]][at]));
        let x = tensor(values, (packing.rows(), self.inputs.dim()))?;
        Ok((packing, x))
    }
}

fn check_data(training: &Dataset, dev: &Dataset, words: &[Words]) -> Result<()> {
    if let Some(set) = [training, dev].into_iter().find(|set| set.entities().next().is_none()) {
        return Err(Error::in_file(&set.path, "holds no entities; check that its last column has the tags"));
    }
    if training.kinds().len() > MAX_KINDS {
        return Err(Error::in_file(
            &training.path,
            format!("has over {MAX_KINDS} entity types; check that its last column has the tags"),
        ));
    }
    if words.iter().flatten().all(Option::is_none) {
        return Err(Error::in_file(
            &training.path,
            "none of its tokens has a vector; check that the vectors are for this language",
        ));
    }
    Ok(())
}

/// Batches of sentences of about one length, in random order; each by falling length.
fn shuffled_batches(words: &[Words], size: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..words.len()).collect();
    order.shuffle(rng);
    order.sort_by_key(|sentence| Reverse(words[*sentence].len()));
    let mut batches: Vec<Vec<usize>> = order.chunks(size).map(<[_]>::to_vec).collect();
    batches.shuffle(rng);
    batches
}
