//! A training's checkpoint: where it is, and its tables. Every random stream follows from the place.

use phrasemark_io::{Checkpoint, Result};
use phrasemark_job::{Checkpointer, FileKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::update::Loss;
use crate::{Model, Settings, Summary, Training};

const FILE: FileKind = FileKind {
    letter: b'V',
    version: 1,
    name: "trainer's checkpoint",
    remedy: "move it away, or pass --restart",
};

/// All that the result depends on.
#[derive(Serialize, Deserialize)]
struct Identity {
    model: Model,
    corpus: String,
    settings: Settings,
    seed: u64,
    simd: String,
}

/// Where a run is. `T` is what else its objective carries along.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Place<T = ()> {
    pub epoch: usize,
    /// The next one to train on.
    pub chunk: usize,
    /// Of this epoch so far.
    pub loss: Loss,
    pub summary: Summary,
    pub rest: T,
}

impl<T> Place<T> {
    pub fn end_epoch(&mut self) {
        self.summary
            .losses
            .push(std::mem::take(&mut self.loss).mean());
        (self.epoch, self.chunk) = (self.epoch + 1, 0);
    }
}

/// Does nothing for a run with no checkpoint.
pub(crate) struct Saver(Option<Checkpointer<Identity>>);

impl Saver {
    pub fn new(training: &Training) -> Result<Self> {
        let Training {
            corpus,
            model,
            settings,
            seed,
            level,
            checkpoint,
        } = *training;
        let keeper = |checkpoint: &Checkpoint| {
            // A run that was killed for its memory may go on with less.
            let settings = Settings {
                count_memory: 1,
                learning_rate: Some(settings.first_rate()),
                ..settings.clone()
            };
            Ok(Checkpointer::new(
                checkpoint,
                FILE,
                Identity {
                    model,
                    corpus: corpus.digest()?,
                    settings,
                    seed,
                    simd: level.name().into(),
                },
            ))
        };
        checkpoint.map(keeper).transpose().map(Self)
    }

    /// Fills `tables` from the checkpoint, if there is one.
    pub fn resume<T: DeserializeOwned>(
        &self,
        tables: &mut [&mut [f32]],
    ) -> Result<Option<Place<T>>> {
        let Some(keeper) = &self.0 else {
            return Ok(None);
        };
        keeper.resume(|file| {
            let place = file.json()?;
            tables
                .iter_mut()
                .try_for_each(|table| file.floats_into(table))
                .map(|()| place)
        })
    }

    pub fn offer<T: Serialize>(&mut self, place: &Place<T>, tables: &[&mut [f32]]) -> Result<()> {
        let Some(keeper) = &mut self.0 else {
            return Ok(());
        };
        keeper.offer(|out| {
            out.json(place)
                .and_then(|()| tables.iter().try_for_each(|table| out.floats(table)))
        })
    }
}
