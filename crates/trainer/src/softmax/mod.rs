//! The SPhrase paper's objective: sampled softmax (Jean et al. 2015), trained with Adam.
//!
//! A step touches every shard, so steps are synchronous. Every sum has a fixed order, so the number
//! of threads does not affect the result.

mod adam;
mod batch;
mod candidates;
mod dense;
mod gradient;
mod kernels;
mod model;
mod timing;

use phrasemark_corpus::internal::chunk_count;
use phrasemark_io::Result;
use serde::{Deserialize, Serialize, Serializer};

use self::candidates::Candidates;
pub(crate) use self::gradient::TARGETS_PER_ROUND;
use self::gradient::Workspace;
use self::model::SoftmaxModel;
use crate::checkpoint::{RunCheckpoint, RunState};
use crate::job::{Job, Learnt};
use crate::pairs::{Pair, Scratch};
use crate::random::{Purpose, Rng, stream};
use crate::summary::Loss;

/// The paper lowers the learning rate by a tenth after each epoch.
const RATE_DECAY: f64 = 0.9;
/// Every row is brought up to date after a chunk once this many steps have passed. Only then can a
/// checkpoint be saved, so when that happens changes no result.
const STEPS_BETWEEN_CATCH_UPS: u8 = 128;

/// The chunks on which the number of pairs that a token gives is measured.
const MEASURED_CHUNKS: usize = 32;

/// What this objective carries from one chunk to the next, besides its matrices.
#[derive(Deserialize)]
struct SoftmaxState {
    /// The stream that candidates are drawn from.
    rng: Rng,
    /// The pairs that do not yet fill a batch.
    pending: Vec<Pair>,
    /// The number of steps that Adam has taken.
    steps: i32,
}

/// A checkpoint holds the fields as an array, which the derived `Deserialize` also reads.
impl Serialize for SoftmaxState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.rng, &self.pending, self.steps).serialize(serializer)
    }
}

pub(crate) fn train(job: &Job, mut checkpoint: RunCheckpoint) -> Result<Learnt> {
    let mut model = SoftmaxModel::new(job.words(), job.settings.dim, job.level, job.initializer());
    let mut state = match checkpoint.resume(&mut model.matrices())? {
        Some(state) => state,
        None => RunState::new(SoftmaxState {
            rng: stream(job.seed, Purpose::Negatives, &[]),
            pending: Vec::new(),
            steps: 0,
        }),
    };
    model.clock.steps = state.objective.steps;
    let batch = pairs_in_a_step(job)?;
    while state.epoch < job.settings.epochs as usize {
        run_epoch(job, batch, &mut model, &mut state, &mut checkpoint)?;
    }
    Ok(Learnt {
        word_vectors: model.word_vectors(),
        bucket_vectors: Vec::new(),
        summary: state.summary,
    })
}

fn pairs_in_a_step(job: &Job) -> Result<usize> {
    let Some(batch_tokens) = job.settings.batch_tokens else {
        return Ok(job.settings.batch);
    };
    let chunks = chunk_count(job.corpus);
    let mut scratch = Scratch::default();
    let mut tokens = 0;
    let mut pairs = 0;
    for chunk in (0..chunks).step_by(chunks.div_ceil(MEASURED_CHUNKS).max(1)) {
        job.maker.make(0, chunk, &mut scratch)?;
        tokens += scratch.tokens.len();
        pairs += scratch.pairs.len();
    }
    Ok((batch_tokens * pairs / tokens.max(1)).max(1))
}

/// Runs what is left of the current epoch, with `batch` pairs in a step.
fn run_epoch(
    job: &Job,
    batch: usize,
    model: &mut SoftmaxModel,
    state: &mut RunState<SoftmaxState>,
    checkpoint: &mut RunCheckpoint,
) -> Result<()> {
    let epoch = state.epoch;
    let chunks = chunk_count(job.corpus);
    let untrained_loss = (job.words() as f64 + 1.0).ln();
    model.clock.rate = (job.settings.initial_rate() * RATE_DECAY.powi(epoch as i32)) as f32;
    let mut workspace = Workspace::new(job.level, model.width);
    let mut scratch = Scratch::default();
    while state.chunk < chunks {
        job.maker.make(epoch, state.chunk, &mut scratch)?;
        state.objective.pending.append(&mut scratch.pairs);
        state.chunk += 1;
        let loss = train_pending(job, batch, model, state, &mut workspace);
        job.check_loss(epoch, loss.mean() / untrained_loss)?;
        job.report_progress(epoch, state.chunk)?;
        state.loss += loss;
        if model.clock.recent >= STEPS_BETWEEN_CATCH_UPS || state.chunk == chunks {
            model.catch_up();
            state.objective.steps = model.clock.steps;
            checkpoint.save_if_due(state, &model.matrices())?;
        }
    }
    job.check_weights(epoch, model.target_weights())?;
    state.summary.pairs += state.loss.pairs;
    state.end_epoch();
    job.log_epoch(&state.summary);
    workspace.timing.log(epoch);
    Ok(())
}

/// Takes a step for each full batch of pending pairs. At the end of an epoch, a short batch counts
/// too.
fn train_pending(
    job: &Job,
    batch: usize,
    model: &mut SoftmaxModel,
    state: &mut RunState<SoftmaxState>,
    workspace: &mut Workspace,
) -> Loss {
    let candidate_count = job.settings.candidates.min(job.words().div_ceil(2));
    let SoftmaxState { rng, pending, .. } = &mut state.objective;
    let ready = if state.chunk == chunk_count(job.corpus) {
        pending.len()
    } else {
        pending.len() - pending.len() % batch
    };

    let mut loss = Loss::default();
    for pairs in pending[..ready].chunks(batch) {
        let candidates = Candidates::draw(job.words(), candidate_count, rng);
        loss.sum += model.step(pairs, &candidates, workspace);
        loss.pairs += pairs.len() as u64;
    }
    pending.drain(..ready);
    loss
}

#[cfg(test)]
mod tests;
