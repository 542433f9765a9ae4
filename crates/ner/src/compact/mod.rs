//! Trains a compact tagger: a small head on the English base, on word vectors, or on spelling alone.

pub(crate) mod augmentation;
mod calibration;
mod card;
pub(crate) mod checkpoint;
pub(crate) mod chunk;
mod continuation;
mod encoded;
mod encoder;
pub(crate) mod learner;
pub(crate) mod objective;
pub(crate) mod pretraining;
mod product;
pub(crate) mod recipe;
mod run;
mod settings;
pub(crate) mod spelling;
mod tuning;
pub(crate) mod vectors;

use std::sync::Arc;

use phrasemark_io::{Checkpoint, Error, Progress, Result};
use phrasemark_job::Checkpointer;
use phrasemark_labels::Dataset;
use phrasemark_runtime::internal::AnyModel;
use phrasemark_runtime::internal::compact::{Base, CompactModel, Encoder};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use phrasemark_vectors::internal::digest;

use self::checkpoint::{CHECKPOINT_FILE, Identity};
use self::continuation::{min_likeness, starting_model, with_earlier_types};
use self::encoded::EncodedSet;
use self::run::{Run, Task};
pub use self::settings::CompactSettings;
use crate::record::TrainingRecord;
use crate::set_score::SetScore;
use crate::tagger::Tagger;
use crate::training::checkpoint::dataset_digest;
use crate::training::checks::check_labels;

/// About how many training sentences show how the base's roles map to the tags.
const SAMPLE_SENTENCES: usize = 5000;

/// A compact tagger's training, before it is run.
pub struct CompactTraining<'a> {
    train: &'a Dataset,
    dev: &'a Dataset,
    settings: &'a CompactSettings,
    seed: u64,
    level: Level,
    vectors: &'a [Arc<Vectors>],
    start: Option<&'a Tagger>,
    checkpoint: Option<&'a Checkpoint>,
    /// A base to use in place of the built-in one.
    pub(crate) other_base: Option<Arc<Base>>,
}

impl<'a> CompactTraining<'a> {
    /// Trains on the first of `sets`. The second calibrates the scores, and chooses how they are adjusted.
    pub fn new(
        sets: [&'a Dataset; 2],
        settings: &'a CompactSettings,
        seed: u64,
        level: Level,
    ) -> Self {
        let [train, dev] = sets;
        Self {
            train,
            dev,
            settings,
            seed,
            level,
            vectors: &[],
            start: None,
            checkpoint: None,
            other_base: None,
        }
    }

    /// Adds tables of word vectors, of which the tagger keeps a pruned and quantised copy.
    pub fn with_vectors(self, vectors: &'a [Arc<Vectors>]) -> Self {
        Self { vectors, ..self }
    }

    /// Goes on from a compact tagger, whose types, base and vectors are kept.
    pub fn with_start(self, start: Option<&'a Tagger>) -> Self {
        Self { start, ..self }
    }

    /// Saves its state in a checkpoint as it goes, and resumes from any that is already there.
    pub fn with_checkpoint(self, checkpoint: Option<&'a Checkpoint>) -> Self {
        Self { checkpoint, ..self }
    }

    /// Trains on the current rayon pool, and has work for four threads. Any number gives the same
    /// tagger. Progress is in sentences.
    pub fn run(&self, progress: Progress) -> Result<Tagger> {
        self.settings.check()?;
        check_labels(self.train, self.dev)?;
        let (tagger, mut card) = match self.start {
            None => {
                let encoder = self.new_encoder()?;
                let card = card::card_of_encoder(&encoder);
                (
                    self.fit([self.train, self.dev], encoder, None, progress)?,
                    card,
                )
            }
            Some(start) => {
                let model = starting_model(start)?;
                self.check_fits(model)?;
                let train = with_earlier_types(self.train, self.train, start)?;
                let dev = with_earlier_types(self.dev, self.train, start)?;
                let tagger =
                    self.fit([&train, &dev], model.encoder.clone(), Some(model), progress)?;
                (tagger, start.card().clone())
            }
        };
        card.data.push(card::describe(self.train));
        let set = format!("development, {}", card::describe(self.dev));
        card.scores = vec![SetScore::of(&tagger, self.train, self.dev)?.for_card(set)];
        Ok(tagger.with_card(card))
    }

    /// Refuses settings that would change what an earlier tagger has fixed.
    fn check_fits(&self, earlier: &CompactModel) -> Result<()> {
        let hidden = earlier.head.network.shape().hidden;
        let wanted = self.sources();
        let own = earlier.encoder.sources;
        let leaves_out = (own.case && !wanted.case)
            || (own.names && !wanted.names)
            || (own.document && !wanted.document);
        let flag = if !self.vectors.is_empty() {
            "--vectors"
        } else if self.settings.hidden.is_some_and(|wanted| wanted != hidden) {
            "--hidden"
        } else if !self.settings.base && earlier.encoder.base.is_some() {
            "--no-base"
        } else if leaves_out {
            "--without"
        } else {
            return Ok(());
        };
        Err(Error::Settings(format!(
            "--from keeps that tagger's inputs and size; leave out {flag}"
        )))
    }

    fn fit(
        &self,
        [train, dev]: [&Dataset; 2],
        encoder: Encoder,
        earlier: Option<&CompactModel>,
        progress: Progress,
    ) -> Result<Tagger> {
        let level = self.level;
        let dev = EncodedSet::new(dev, &encoder, level);
        let mut run = Run::new(Task {
            train,
            dev: &dev,
            encoder: &encoder,
            earlier: earlier.map(|model| &model.head),
            settings: self.settings,
            seed: self.seed,
            level,
        })?;
        self.run_epochs(&mut run, &encoder, progress)?;
        let record =
            TrainingRecord::new(&run.chosen_settings(), train.scheme, run.epochs().into())?;
        let mut head = run.to_head()?;

        let sample = sample_of(train);
        tuning::tune(
            &mut head,
            &encoder,
            &EncodedSet::new(&sample, &encoder, level),
            &dev,
        );
        let mut earlier_heads = Vec::new();
        if let Some(model) = earlier {
            earlier_heads.push(model.head.clone());
            earlier_heads.extend_from_slice(&model.earlier_heads);
            head.tuning.min_likeness = min_likeness(&head, &earlier_heads, &dev);
        }
        let model = CompactModel {
            encoder,
            head,
            earlier_heads,
            level,
        };
        Ok(Tagger::new(AnyModel::Compact(Box::new(model)), record))
    }

    fn run_epochs(&self, run: &mut Run, encoder: &Encoder, progress: Progress) -> Result<()> {
        let mut checkpointer = None;
        if let Some(checkpoint) = self.checkpoint {
            let resumed = Checkpointer::new(checkpoint, CHECKPOINT_FILE, self.identity(encoder)?);
            resumed.resume(|file| run.restore(file))?;
            checkpointer = Some(resumed);
        }
        while !run.is_finished() {
            run.learn_chunk(progress)?;
            if let Some(checkpointer) = &mut checkpointer {
                checkpointer.offer(|out| run.save(out))?;
            }
        }
        Ok(())
    }

    fn identity(&self, encoder: &Encoder) -> Result<Identity> {
        let hash = |bytes: Option<Vec<u8>>| blake3::hash(&bytes.unwrap_or_default()).to_string();
        let vectors: String = self.vectors.iter().map(|vectors| digest(vectors)).collect();
        Ok(Identity {
            training_set: dataset_digest(self.train),
            development_set: dataset_digest(self.dev),
            vectors: hash(Some(vectors.into_bytes())),
            base: hash(encoder.base.as_ref().map(|base| base.to_bytes())),
            starting_tagger: hash(self.start.map(Tagger::to_bytes).transpose()?),
            settings: self.settings.clone(),
            seed: self.seed,
            simd: self.level.name().into(),
        })
    }
}

/// Runs of sentences from all over a set.
fn sample_of(set: &Dataset) -> Dataset {
    const RUN: usize = 50;
    let mut sample = set.clone();
    let stride = set.sentences.len().div_ceil(SAMPLE_SENTENCES);
    sample.sentences = set
        .sentences
        .chunks(RUN)
        .step_by(stride)
        .flatten()
        .cloned()
        .collect();
    sample
}

#[cfg(test)]
mod tests;
