//! A training run's checkpoint, which holds its state and its matrices.
//!
//! Negative sampling stores no generator, since each random stream follows from a position in the
//! run.

use phrasemark_io::{Checkpoint, Result};
use phrasemark_job::{Checkpointer, FileKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::job::Job;
use crate::model::Model;
use crate::settings::Settings;
use crate::summary::{Loss, Summary};

const FILE: FileKind = FileKind {
    letter: b'V',
    version: 1,
    name: "trainer's checkpoint",
    remedy: "move it away, or pass --restart",
};

/// Everything that the result depends on.
#[derive(Serialize, Deserialize)]
struct Identity {
    model: Model,
    /// The corpus's digest.
    corpus: String,
    settings: Settings,
    seed: u64,
    simd: String,
}

impl Identity {
    fn of(job: &Job) -> Result<Self> {
        let settings = Settings {
            // This changes no result, and a run that was killed for its memory may resume with
            // less.
            count_memory: 1,
            learning_rate: Some(job.settings.initial_rate()),
            ..job.settings.clone()
        };
        Ok(Self {
            model: job.model,
            corpus: job.corpus.digest()?,
            settings,
            seed: job.seed,
            simd: job.level.name().into(),
        })
    }
}

/// A run's state, apart from its matrices.
#[derive(Serialize, Deserialize)]
pub(crate) struct RunState<T = ()> {
    pub epoch: usize,
    /// The next chunk to train on.
    pub chunk: usize,
    /// The loss of this epoch so far.
    pub loss: Loss,
    pub summary: Summary,
    /// The objective's own state.
    #[serde(rename = "rest")]
    pub objective: T,
}

impl<T> RunState<T> {
    /// The state at the start of a run.
    pub fn new(objective: T) -> Self {
        Self {
            epoch: 0,
            chunk: 0,
            loss: Loss::default(),
            summary: Summary::default(),
            objective,
        }
    }

    pub fn end_epoch(&mut self) {
        self.summary.losses.push(self.loss.mean());
        self.loss = Loss::default();
        self.epoch += 1;
        self.chunk = 0;
    }
}

/// Saves and restores a run. It does nothing for a run that has no checkpoint.
pub(crate) struct RunCheckpoint(Option<Checkpointer<Identity>>);

impl RunCheckpoint {
    pub fn new(checkpoint: Option<&Checkpoint>, job: &Job) -> Result<Self> {
        let Some(checkpoint) = checkpoint else {
            return Ok(Self(None));
        };
        let checkpointer = Checkpointer::new(checkpoint, FILE, Identity::of(job)?);
        Ok(Self(Some(checkpointer)))
    }

    /// If a state has been saved, returns it and fills `matrices`.
    pub fn resume<T: DeserializeOwned>(
        &self,
        matrices: &mut [&mut [f32]],
    ) -> Result<Option<RunState<T>>> {
        let Some(checkpointer) = &self.0 else {
            return Ok(None);
        };
        checkpointer.resume(|reader| {
            let state = reader.json()?;
            for matrix in matrices {
                reader.floats_into(matrix)?;
            }
            Ok(state)
        })
    }

    pub fn save_if_due<T: Serialize>(
        &mut self,
        state: &RunState<T>,
        matrices: &[&mut [f32]],
    ) -> Result<()> {
        let Some(checkpointer) = &mut self.0 else {
            return Ok(());
        };
        checkpointer.offer(|writer| {
            writer.json(state)?;
            for matrix in matrices {
                writer.floats(matrix)?;
            }
            Ok(())
        })
    }
}
