//! What both objectives share: their inputs and output, progress reports, and divergence checks.

use phrasemark_corpus::EncodedCorpus;
use phrasemark_corpus::internal::tokens_before;
use phrasemark_io::{Error, Progress, Result};
use phrasemark_simd::Level;
use rand::RngExt;
use rayon::prelude::*;

use crate::model::Model;
use crate::pairs::{PairMaker, Vocabulary};
use crate::random::{Purpose, stream};
use crate::settings::Settings;
use crate::summary::Summary;

/// Training has diverged if its loss is more than this many times that of untrained vectors.
const MAX_RELATIVE_LOSS: f64 = 10.0;
/// Training has also diverged if a weight reaches this size, above which its square may overflow.
const MAX_WEIGHT: f32 = 1e18;

/// The input of an objective.
pub(crate) struct Job<'a> {
    pub corpus: &'a EncodedCorpus,
    pub model: Model,
    pub maker: &'a dyn PairMaker,
    pub vocabulary: &'a Vocabulary,
    pub settings: &'a Settings,
    pub seed: u64,
    pub level: Level,
    pub progress: Progress<'a>,
}

/// The output of an objective.
pub(crate) struct Learnt {
    /// The target embeddings, of shape `[words, dim]`.
    pub word_vectors: Vec<f32>,
    /// The subword embeddings, of shape `[buckets, dim]`. It is empty without subwords.
    pub bucket_vectors: Vec<f32>,
    pub summary: Summary,
}

impl Job<'_> {
    /// The number of ids that pairs can hold.
    pub fn words(&self) -> usize {
        self.vocabulary.counts.len()
    }

    /// A generator of initial weights, uniform within ±1 / dim. Each call starts the same sequence.
    pub fn initializer(&self) -> impl FnMut() -> f32 {
        let mut rng = stream(self.seed, Purpose::Weights, &[]);
        let bound = 1.0 / self.settings.dim as f32;
        move || rng.random_range(-bound..bound)
    }

    /// The fraction of the whole run that lies before a chunk.
    pub fn fraction_done(&self, epoch: usize, chunk: usize) -> f64 {
        let within_epoch = tokens_before(self.corpus, chunk) as f64 / self.corpus.tokens() as f64;
        (epoch as f64 + within_epoch) / f64::from(self.settings.epochs)
    }

    /// Reports that every chunk before `chunk` is done.
    pub fn report_progress(&self, epoch: usize, chunk: usize) -> Result<()> {
        let tokens = self.corpus.tokens();
        let done = epoch as u64 * tokens + tokens_before(self.corpus, chunk);
        (self.progress)(done, tokens * u64::from(self.settings.epochs))
    }

    /// Logs the epoch that has just ended.
    pub fn log_epoch(&self, summary: &Summary) {
        let epoch = summary.losses.len();
        let epochs = self.settings.epochs;
        let loss = summary.losses.last().unwrap_or(&0.0);
        log::info!(
            target: "phrasemark_trainer::epochs",
            "epoch {epoch} of {epochs}, loss {loss:.3}"
        );
    }

    /// Checks for divergence, given the latest loss as a multiple of that of untrained vectors.
    pub fn check_loss(&self, epoch: usize, relative_loss: f64) -> Result<()> {
        if relative_loss.is_nan() || relative_loss > MAX_RELATIVE_LOSS {
            return Err(self.diverged(epoch));
        }
        Ok(())
    }

    /// Checks every weight for divergence, which a sampled loss may miss.
    pub fn check_weights(&self, epoch: usize, weights: &[f32]) -> Result<()> {
        const WEIGHTS_PER_TASK: usize = 1 << 16;
        if !weights.par_chunks(WEIGHTS_PER_TASK).all(are_bounded) {
            return Err(self.diverged(epoch));
        }
        Ok(())
    }

    fn diverged(&self, epoch: usize) -> Error {
        Error::Diverged(format!(
            "training diverged in epoch {} at a learning rate of {:?}; lower --learning-rate",
            epoch + 1,
            self.settings.initial_rate()
        ))
    }
}

/// The loop has no early exit, so that it can be vectorised.
fn are_bounded(weights: &[f32]) -> bool {
    let mut bounded = true;
    for weight in weights {
        bounded &= weight.abs() < MAX_WEIGHT;
    }
    bounded
}
