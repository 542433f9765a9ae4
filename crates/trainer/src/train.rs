//! What every training shares: the checks before and after, and the choice of pairs and objective.

use phrasemark_corpus::EncodedCorpus;
use phrasemark_io::{Checkpoint, Error, Progress, Result, thousands};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use rand::RngExt;
use rayon::prelude::*;

use crate::pairs::{self, PairMaker};
use crate::random::{Use, stream};
use crate::resume::Saver;
use crate::{Model, Objective, Settings, Subwords, blocks, softmax};

/// What training did.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Pairs trained on, over all epochs.
    pub pairs: u64,
    /// The mean loss of a sample of each epoch's pairs.
    pub losses: Vec<f64>,
}

/// The result of training.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trained {
    /// Each word's vector as a target, by falling frequency.
    pub vectors: Vectors,
    /// What it took.
    pub summary: Summary,
}

/// A model's training, before it is run.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub(crate) corpus: &'a EncodedCorpus,
    pub(crate) model: Model,
    pub(crate) settings: &'a Settings,
    pub(crate) seed: u64,
    pub(crate) level: Level,
    pub(crate) checkpoint: Option<&'a Checkpoint>,
}

impl<'a> Training<'a> {
    /// These five settle every byte of the result.
    pub fn new(
        corpus: &'a EncodedCorpus,
        model: Model,
        settings: &'a Settings,
        seed: u64,
        level: Level,
    ) -> Self {
        Self {
            corpus,
            model,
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

    /// Progress is in tokens, over all epochs.
    pub fn run(&self, progress: Progress) -> Result<Trained> {
        let Self {
            corpus,
            model,
            settings,
            seed,
            level,
            ..
        } = *self;
        self.check()?;
        if corpus.vocabulary_size(settings.min_count) == 0 {
            let (tokens, highest, least) = (
                thousands(corpus.tokens()),
                corpus.counts()[0],
                settings.min_count,
            );
            let problem = format!(
                "{tokens} tokens read, but the highest count, {highest}, is under the minimum count of {least}; lower --min-count or give more text"
            );
            return Err(Error::in_file(corpus.path(), problem));
        }
        if model.uses_marked_phrases() && corpus.stats().phrases == 0 {
            log::warn!(
                "the corpus marks no phrases, so {model} is the same as word2vec on it; mark them as [[New York]], list them with --phrases, or pass --boundaries npmi"
            );
        }
        let (vocabulary, maker) = pairs::for_model(corpus, model, settings, seed, true)?;
        self.check_rows(vocabulary.counts.len())?;
        let job = Job {
            corpus,
            maker: &*maker,
            names: &vocabulary.names,
            counts: &vocabulary.counts,
            settings,
            seed,
            level,
            progress,
        };
        let Learnt {
            values,
            subwords,
            summary,
        } = match settings.objective {
            Objective::NegativeSampling => blocks::train(&job, Saver::new(self)?)?,
            Objective::SampledSoftmax => softmax::train(&job, Saver::new(self)?)?,
        };
        if summary.pairs == 0 {
            let problem = "no word has a context left to train on; give longer paragraphs or more text, or pass --sample 0";
            return Err(Error::in_file(corpus.path(), problem));
        }
        let mut vectors = Vectors::new(vocabulary.names, settings.dim, values)?;
        if let Some(Subwords { lengths, .. }) = settings.subwords {
            vectors = vectors.with_subwords(lengths, subwords)?;
        }
        Ok(Trained { vectors, summary })
    }
}

/// What an objective gives back.
pub(crate) struct Learnt {
    /// The targets' vectors, one after another, and then the buckets' if there are any.
    pub values: Vec<f32>,
    pub subwords: Vec<f32>,
    pub summary: Summary,
}

/// All that an objective needs.
pub(crate) struct Job<'a> {
    pub corpus: &'a EncodedCorpus,
    pub maker: &'a dyn PairMaker,
    /// Of each id that pairs can hold, in falling order.
    pub counts: &'a [u64],
    pub names: &'a [String],
    pub settings: &'a Settings,
    pub seed: u64,
    pub level: Level,
    progress: Progress<'a>,
}

impl Job<'_> {
    /// The values that the targets' vectors start with, in order.
    pub fn start_values(&self) -> impl FnMut() -> f32 {
        let (mut rng, bound) = (
            stream(self.seed, Use::Weights, &[]),
            1.0 / self.settings.dim as f32,
        );
        move || rng.random_range(-bound..bound)
    }

    /// How far through the run the start of a chunk is, from 0 to 1.
    pub fn share_done(&self, epoch: usize, chunk: usize) -> f64 {
        (epoch as f64 + self.corpus.tokens_before(chunk) as f64 / self.corpus.tokens() as f64)
            / f64::from(self.settings.epochs)
    }

    /// Reports progress up to a chunk, with the latest loss as a multiple of untrained vectors'.
    pub fn report(&self, epoch: usize, chunk: usize, relative_loss: f64) -> Result<()> {
        if relative_loss.is_nan() || relative_loss > 10.0 {
            return Err(self.diverged(epoch));
        }
        let tokens = self.corpus.tokens();
        (self.progress)(
            epoch as u64 * tokens + self.corpus.tokens_before(chunk),
            tokens * u64::from(self.settings.epochs),
        )
    }

    /// Logs the epoch that has just ended.
    pub fn log_epoch(&self, summary: &Summary) {
        let epoch = summary.losses.len();
        let loss = summary.losses.last().unwrap_or(&0.0);
        log::info!(target: "phrasemark_trainer::epochs", "epoch {epoch} of {}, loss {loss:.3}", self.settings.epochs);
    }

    /// The loss is only sampled, so each epoch ends with a look at every value. Squares must fit an `f32`.
    pub fn check_values(&self, epoch: usize, values: &[f32]) -> Result<()> {
        let is_sane = |values: &[f32]| {
            values
                .iter()
                .fold(true, |sane, value| sane & (value.abs() < 1e18))
        };
        if values.par_chunks(1 << 16).all(is_sane) {
            Ok(())
        } else {
            Err(self.diverged(epoch))
        }
    }

    fn diverged(&self, epoch: usize) -> Error {
        let (epoch, rate) = (epoch + 1, self.settings.first_rate());
        Error::Diverged(format!(
            "training diverged in epoch {epoch} at a learning rate of {rate:?}; lower --learning-rate"
        ))
    }
}
