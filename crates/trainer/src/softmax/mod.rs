//! The SPhrase paper's objective: sampled softmax (Jean et al. 2015), trained with Adam.
//!
//! A step touches every shard, so steps are synchronous. Every sum has a fixed order, so the number
//! of threads does not affect the result.

mod adam;
mod candidates;
mod gradient;
mod weights;

use phrasemark_corpus::internal::chunk_count;
use phrasemark_io::Result;
use serde::{Deserialize, Serialize, Serializer};

use self::adam::Adam;
use self::candidates::Candidates;
use self::gradient::add_gradient;
use self::weights::Weights;
use crate::checkpoint::{RunCheckpoint, RunState};
use crate::job::{Job, Learnt};
use crate::pairs::{Pair, Scratch};
use crate::random::{Purpose, Rng, stream};
use crate::summary::Loss;

/// The paper lowers the learning rate by a tenth after each epoch.
const RATE_DECAY: f64 = 0.9;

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
    let weights = Weights::initial(job.words(), job.settings.dim, job.initializer());
    let mut adam = Adam::new(weights);
    let mut state = match checkpoint.resume(&mut adam.matrices())? {
        Some(state) => state,
        None => RunState::new(SoftmaxState {
            rng: stream(job.seed, Purpose::Negatives, &[]),
            pending: Vec::new(),
            steps: 0,
        }),
    };
    let untrained_loss = (job.words() as f64 + 1.0).ln();
    let mut scratch = Scratch::default();
    for epoch in state.epoch..job.settings.epochs as usize {
        for chunk in state.chunk..chunk_count(job.corpus) {
            job.maker.make(epoch, chunk, &mut scratch)?;
            state.objective.pending.append(&mut scratch.pairs);
            state.chunk = chunk + 1;
            let loss = train_pending(job, &mut adam, &mut state);
            job.check_loss(epoch, loss.mean() / untrained_loss)?;
            job.report_progress(epoch, state.chunk)?;
            state.loss += loss;
            checkpoint.save_if_due(&state, &adam.matrices())?;
        }
        job.check_weights(epoch, &adam.weights.targets)?;
        state.summary.pairs += state.loss.pairs;
        state.end_epoch();
        job.log_epoch(&state.summary);
    }
    Ok(Learnt {
        word_vectors: adam.weights.word_vectors(),
        bucket_vectors: Vec::new(),
        summary: state.summary,
    })
}

/// Takes a step for each full batch of pending pairs. At the end of an epoch, a short batch counts
/// too.
fn train_pending(job: &Job, adam: &mut Adam, state: &mut RunState<SoftmaxState>) -> Loss {
    let settings = job.settings;
    let rate = (settings.initial_rate() * RATE_DECAY.powi(state.epoch as i32)) as f32;
    let candidate_count = settings.candidates.min(job.words().div_ceil(2));
    let SoftmaxState {
        rng,
        pending,
        steps,
    } = &mut state.objective;
    let ready = if state.chunk == chunk_count(job.corpus) {
        pending.len()
    } else {
        pending.len() - pending.len() % settings.batch
    };

    let mut loss = Loss::default();
    for batch in pending[..ready].chunks_mut(settings.batch) {
        let candidates = Candidates::draw(job.words(), candidate_count, rng);
        loss.sum += add_gradient(
            &adam.weights,
            batch,
            &candidates,
            &mut adam.gradient,
            job.level,
        );
        loss.pairs += batch.len() as u64;
        *steps = steps.saturating_add(1);
        adam.step(*steps, rate, batch.len());
    }
    pending.drain(..ready);
    loss
}

#[cfg(test)]
mod tests;
