//! Trains a full tagger, which keeps whole word vectors. The papers' tagger is one.

pub(crate) mod checkpoint;
pub(crate) mod checks;
mod learner;
mod run;
mod sparse;

use std::sync::Arc;

use phrasemark_io::{Checkpoint, Progress, Result};
use phrasemark_job::Checkpointer;
use phrasemark_labels::Dataset;
use phrasemark_runtime::internal::{AnyModel, InputColumns};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use phrasemark_vectors::internal::{digest, shared_embeddings};

use self::checkpoint::{CHECKPOINT_FILE, Identity, dataset_digest};
use self::run::{Run, Split};
use crate::record::TrainingRecord;
use crate::settings::Settings;
use crate::tagger::Tagger;

/// A full tagger's training, before it is run. For a tagger to ship, see
/// [`CompactTraining`](crate::CompactTraining).
pub struct Training<'a> {
    train: &'a Dataset,
    dev: &'a Dataset,
    settings: &'a Settings,
    seed: u64,
    level: Level,
    checkpoint: Option<&'a Checkpoint>,
}

impl<'a> Training<'a> {
    /// Trains on the first of `sets`, and keeps the epoch that does best on the second.
    pub fn new(sets: [&'a Dataset; 2], settings: &'a Settings, seed: u64, level: Level) -> Self {
        let [train, dev] = sets;
        Self {
            train,
            dev,
            settings,
            seed,
            level,
            checkpoint: None,
        }
    }

    /// Saves its state in a checkpoint as it goes, and resumes from any that is already there.
    pub fn with_checkpoint(self, checkpoint: Option<&'a Checkpoint>) -> Self {
        Self { checkpoint, ..self }
    }

    /// Trains on the current rayon pool, and has work for two threads. Any number gives the same
    /// tagger. Progress is in steps.
    pub fn run(&self, vectors: Arc<Vectors>, progress: Progress) -> Result<Tagger> {
        let settings = self.settings;
        settings.check()?;
        let embeddings = shared_embeddings(&vectors);
        let train = Split::new(self.train, embeddings, settings);
        let dev = Split::new(self.dev, embeddings, settings);
        checks::check_labels(self.train, self.dev)?;
        checks::check_coverage(self.train, &train.features)?;
        let inputs = InputColumns::new(vectors.dim(), &settings.features, &[]).width();
        checks::check_memory(self.train, settings.lstm_shape(inputs), settings.batch)?;

        let mut run = Run::new(train, dev, embeddings, settings, self.seed, self.level)?;
        let mut checkpointer = self.checkpoint.map(|checkpoint| {
            Checkpointer::new(checkpoint, CHECKPOINT_FILE, self.identity(&vectors))
        });
        if let Some(checkpointer) = &checkpointer {
            checkpointer.resume(|file| checkpoint::restore(&mut run, file))?;
        }
        let total = run.total_steps();
        while run.state.step < total {
            run.step()?;
            progress(run.state.step, total)?;
            if run.is_at_end_of_epoch() {
                run.finish_epoch()?;
            }
            if let Some(checkpointer) = &mut checkpointer {
                checkpointer.offer(|out| checkpoint::save(&mut run, out))?;
            }
        }
        let model = AnyModel::Full(Box::new(run.best_model()?));
        let record = TrainingRecord::new(settings, self.train.scheme, run.state.epochs)?;
        Ok(Tagger::new(model, record))
    }

    fn identity(&self, vectors: &Vectors) -> Identity {
        Identity {
            training_set: dataset_digest(self.train),
            development_set: dataset_digest(self.dev),
            vectors: digest(vectors),
            settings: self.settings.clone(),
            seed: self.seed,
            simd: self.level.name().into(),
        }
    }
}

#[cfg(test)]
mod tests;
