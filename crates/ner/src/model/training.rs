//! Trains a tagger, and keeps its state in a checkpoint.

use std::cmp::Reverse;
use std::sync::Arc;

use candle_core::Var;
use candle_nn::Optimizer;
use phrasemark_io::{Checkpoint, Error, Progress, Result};
use phrasemark_job::{Checkpointer, FileKind};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::clues::Hidden;
use super::crf::Crf;
use super::features::{Words, describe, slots};
use super::network::Dropout;
use super::tagger::{Facts, MAX_KINDS, internal, pack};
use super::tensors::{tensor, with_values};
use super::{Feature, Rng, Settings, Tagger, clues, votes};
use crate::{Dataset, Score};

/// A longer one is a file with no blank lines, and a batch of them would take gigabytes.
const MAX_SENTENCE: usize = 5000;

const CHECKPOINT: FileKind = FileKind {
    letter: b'K',
    version: 1,
    name: "tagger's checkpoint",
    remedy: "move it away",
};

/// How an epoch went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The mean loss of a training sentence.
    pub loss: f64,
    /// F1 on the development set, in percent.
    pub dev_f1: f64,
}

/// A tagger's training, before it is run.
pub struct Training<'a> {
    sets: [&'a Dataset; 2],
    settings: &'a Settings,
    seed: u64,
    level: Level,
    checkpoint: Option<&'a Checkpoint>,
}

/// All that the result depends on.
#[derive(Serialize, Deserialize)]
struct Identity {
    training_set: String,
    development_set: String,
    vectors: String,
    settings: Settings,
    seed: u64,
    simd: String,
}

/// Where a run is.
#[derive(Serialize, Deserialize)]
struct State {
    rng: Rng,
    step: u64,
    /// What is left of this epoch, last first.
    batches: Vec<Vec<usize>>,
    /// Summed over this epoch so far.
    loss: f64,
    epochs: Vec<Epoch>,
}

fn digest(set: &Dataset) -> String {
    let mut hasher = blake3::Hasher::new();
    for sentence in &set.sentences {
        let spans = sentence
            .spans
            .iter()
            .map(|span| format!("{} {} {}", span.start, span.end, span.kind));
        hasher.update(
            format!(
                "{}\0{}\0{}\0",
                sentence.document,
                sentence.tokens.join("\n"),
                Vec::from_iter(spans).join("\n")
            )
            .as_bytes(),
        );
    }
    hasher.finalize().to_string()
}

impl<'a> Training<'a> {
    /// Trains on the first of `sets`, and keeps the epoch that does best on the second.
    pub fn new(sets: [&'a Dataset; 2], settings: &'a Settings, seed: u64, level: Level) -> Self {
        Self {
            sets,
            settings,
            seed,
            level,
            checkpoint: None,
        }
    }

    /// Saves its state there as it goes, and starts from any that is there already.
    pub fn with_checkpoint(self, checkpoint: Option<&'a Checkpoint>) -> Self {
        Self { checkpoint, ..self }
    }

    fn identity(&self, vectors: &Vectors) -> Identity {
        let ([training_set, development_set], settings) =
            (self.sets.map(digest), self.settings.clone());
        Identity {
            training_set,
            development_set,
            vectors: vectors.digest(),
            settings,
            seed: self.seed,
            simd: self.level.name().into(),
        }
    }

    fn check_memory(&self, inputs: usize) -> Result<()> {
        let mut lengths: Vec<usize> = self.sets[0]
            .sentences
            .iter()
            .map(|sentence| sentence.tokens.len())
            .collect();
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        let hidden = self.settings.hidden;
        let directions = 1 + usize::from(self.settings.bidirectional);
        let tags = 1 + 4 * self.sets[0].kinds().len();
        let weights = directions * hidden * (4 * (inputs + hidden) + tags) + tags * tags;
        // The weights, Adam's two means, the best epoch's weights, a checkpoint's, and three in a backward pass.
        let for_weights = 8 * weights;
        let longest_batch: usize = lengths.iter().take(self.settings.batch).sum();
        let for_batch = longest_batch * (24 * hidden + 3 * inputs + 14 * tags);
        let remedy = if for_weights > for_batch {
            "lower --hidden"
        } else {
            "lower --batch or --hidden"
        };
        let bytes = size_of::<f32>() * (for_weights + for_batch);
        phrasemark_job::check_memory("training the tagger", bytes as u64, remedy)
    }

    /// Progress is in steps.
    pub fn run(&self, vectors: Arc<Vectors>, progress: Progress) -> Result<Tagger> {
        let Self {
            sets: [training, dev],
            settings,
            ..
        } = *self;
        settings.check()?;
        let [words, dev_words] = self.sets.map(|set| {
            describe(
                &vectors,
                &settings.features,
                &Vec::from_iter(set.by_document()),
            )
        });
        check_data(training, dev, &words)?;
        self.check_memory(vectors.dim() * slots(&settings.features))?;
        let kinds = training.kinds().into_keys().map(String::from).collect();
        let facts = Facts {
            settings: settings.clone(),
            kinds,
            scheme: training.scheme,
            epochs: Vec::new(),
            clues: clues::frequent(words.iter().flatten()),
            vote: 0.0,
        };
        let mut state = State {
            rng: Rng::seed_from_u64(self.seed),
            step: 0,
            batches: Vec::new(),
            loss: 0.0,
            epochs: Vec::new(),
        };
        let mut tagger = Tagger::untrained(vectors.clone(), facts, self.level, &mut state.rng)?;
        let gold: Vec<_> = training
            .sentences
            .iter()
            .map(|sentence| tagger.labels.encode(&sentence.spans, sentence.tokens.len()))
            .collect();
        let (mut adam, mut best) = (
            Adam::new(tagger.network.variables(), settings.clip).map_err(internal)?,
            Vec::new(),
        );

        let mut keeper = self
            .checkpoint
            .map(|checkpoint| Checkpointer::new(checkpoint, CHECKPOINT, self.identity(&vectors)));
        if let Some(keeper) = &keeper {
            keeper.resume(|file| {
                (state, best) = (file.json()?, file.floats()?);
                tagger
                    .set_weights(&file.floats()?)
                    .map_err(|_| file.damaged())?;
                adam.steps = state.step.try_into().unwrap_or(i32::MAX);
                adam.moments()
                    .try_for_each(|moments| file.floats_into(moments))
            })?;
        }

        let dev_f1 = |tagger: &Tagger, vote| {
            Ok::<_, Error>(
                Score::of(dev, &tagger.decode(&dev_words, vote).map_err(internal)?)
                    .total()
                    .f1(),
            )
        };
        let total = u64::from(settings.epochs) * words.len().div_ceil(settings.batch) as u64;
        while state.step < total {
            let Some(batch) = state.batches.pop() else {
                state.batches = shuffled_batches(&words, settings.batch, &mut state.rng);
                continue;
            };
            let left = 1.0 - state.step as f64 / total as f64;
            adam.set_learning_rate(settings.learning_rate * left);
            let dropout = Dropout {
                share: settings.dropout,
                rng: &mut state.rng,
            };
            state.loss += tagger
                .learn(&batch, &words, &gold, dropout, &mut adam, left)
                .map_err(internal)?;
            if !state.loss.is_finite() {
                let (epoch, rate) = (state.epochs.len() + 1, settings.learning_rate);
                return Err(Error::Diverged(format!(
                    "the tagger diverged in epoch {epoch} at a learning rate of {rate}; lower it"
                )));
            }
            state.step += 1;
            progress(state.step, total)?;
            if state.batches.is_empty() {
                let dev_f1 = dev_f1(&tagger, 0.0)?;
                let loss = std::mem::take(&mut state.loss) / words.len() as f64;
                log::info!(
                    target: "phrasemark_ner::epochs",
                    "epoch {} of {}, loss {loss:.3}, development F1 {dev_f1:.2}",
                    state.epochs.len() + 1,
                    settings.epochs
                );
                if state.epochs.iter().all(|earlier| dev_f1 > earlier.dev_f1) {
                    best = tagger.weights()?;
                }
                state.epochs.push(Epoch { loss, dev_f1 });
            }
            if let Some(keeper) = &mut keeper {
                keeper.offer(|out| {
                    out.json(&state)?;
                    out.floats(&best)?;
                    out.floats(&tagger.weights()?)?;
                    adam.moments().try_for_each(|moments| out.floats(moments))
                })?;
            }
        }
        tagger.set_weights(&best)?;
        let mut best_f1 = 0.0;
        for vote in votes::WEIGHTS
            .into_iter()
            .filter(|_| settings.features.contains(&Feature::Document))
        {
            let f1 = dev_f1(&tagger, vote)?;
            log::debug!("other mentions at weight {vote}: development F1 {f1:.2}");
            if f1 > best_f1 {
                (best_f1, tagger.facts.vote) = (f1, vote);
            }
        }
        tagger.facts.epochs = state.epochs;
        Ok(tagger)
    }
}

impl Tagger {
    /// One step. Returns the sum of the batch's losses.
    fn learn(
        &mut self,
        batch: &[usize],
        words: &[Words],
        gold: &[Vec<usize>],
        dropout: Dropout,
        adam: &mut Adam,
        rate_left: f64,
    ) -> candle_core::Result<f64> {
        let ((packing, tokens), has_clues) = (pack(batch, words), !self.facts.clues.is_empty());
        let mut draw = |share: f64| has_clues && dropout.rng.random_bool(share);
        let hidden: Vec<Hidden> = tokens
            .iter()
            .map(|_| Hidden {
                vector: draw(0.15),
                spelling: draw(0.7),
            })
            .collect();
        let x = tensor(self.input(&tokens, &hidden), (tokens.len(), self.width))?;
        let x = if has_clues {
            Var::from_tensor(&x)?.into_inner()
        } else {
            x
        };
        let gold = packing.pack(|sentence, at| gold[batch[sentence]][at]);
        let crf = Crf::new(&self.labels, &packing, gold, self.network.level);
        let losses = self
            .network
            .emissions(&x, &packing, Some(dropout))?
            .apply_op2(&self.network.transitions, crf)?;
        let gradients = losses.mean_all()?.backward()?;
        adam.step(&gradients)?;
        if let Some(gradient) = gradients.get(&x).filter(|_| has_clues) {
            with_values([gradient], |[gradient]| {
                for ((gradient, token), hidden) in gradient
                    .chunks(gradient.len() / tokens.len())
                    .zip(tokens.iter())
                    .zip(hidden)
                {
                    self.clues.learn(gradient, token, hidden, rate_left as f32);
                }
            })?;
        }
        with_values([&losses], |[losses]| {
            losses.iter().copied().map(f64::from).sum()
        })
    }
}

fn check_data(training: &Dataset, dev: &Dataset, words: &[Words]) -> Result<()> {
    const COLUMN: &str = "check which column has the tags, and name it with --tag-column";
    if let Some(set) = [training, dev]
        .into_iter()
        .find(|set| set.entities().next().is_none())
    {
        return Err(Error::in_file(
            &set.path,
            format!("holds no entities; {COLUMN}"),
        ));
    } else if training.kinds().len() > MAX_KINDS {
        return Err(Error::in_file(
            &training.path,
            format!("has over {MAX_KINDS} entity types; {COLUMN}"),
        ));
    } else if let Some(long) = training
        .sentences
        .iter()
        .find(|sentence| sentence.tokens.len() > MAX_SENTENCE)
    {
        let problem =
            "this sentence is over the limit of 5,000 tokens; put a blank line after each sentence";
        return Err(Error::at_line(&training.path, long.line, problem));
    } else if words
        .iter()
        .flatten()
        .all(|token| token.vectors[0].is_none())
    {
        return Err(Error::unsuited(
            &training.path,
            "none of its tokens has a vector; check that the vectors are for this language",
        ));
    }
    Ok(())
}

/// Batches of sentences of about one length, in random order and last first; each by falling length.
fn shuffled_batches(words: &[Words], size: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..words.len()).collect();
    order.shuffle(rng);
    order.sort_by_key(|sentence| Reverse(words[*sentence].len()));
    let mut batches: Vec<Vec<usize>> = order.chunks(size).map(<[_]>::to_vec).collect();
    batches.shuffle(rng);
    batches.reverse();
    batches
}
