//! A head's training in progress: its epochs, its chunks and its checkpoint.

use phrasemark_io::{Progress, Result};
use phrasemark_job::{StoredReader, StoredWriter};
use phrasemark_labels::{Dataset, Sentence};
use phrasemark_runtime::internal::compact::{Encoder, Head, Tuning, WordFrequencies, groups};
use phrasemark_runtime::internal::{Decoder, PASSAGE, TagSet};
use phrasemark_simd::Level;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::augmentation::Augmenter;
use super::chunk::{Chunk, Labelled};
use super::continuation::{extended_types, extended_weights};
use super::encoded::EncodedSet;
use super::learner::Learner;
use super::recipe::Recipe;
use super::settings::CompactSettings;
use super::spelling::{SpellingCounts, SpellingTable};
use crate::record::Epoch;
use crate::tagger::numbered_sentences;
use crate::training::checks::{check_loss, check_memory};

/// The tokens that are encoded at once, and among which sentences are shuffled.
const CHUNK_TOKENS: usize = 1 << 15;

/// All that a run reads.
pub(super) struct Task<'a> {
    pub train: &'a Dataset,
    pub dev: &'a EncodedSet<'a>,
    pub encoder: &'a Encoder,
    /// The head that training goes on from.
    pub earlier: Option<&'a Head>,
    pub settings: &'a CompactSettings,
    pub seed: u64,
    pub level: Level,
}

/// How far a run has come. A checkpoint stores it as JSON.
#[derive(Serialize, Deserialize)]
struct State {
    rng: Xoshiro256PlusPlus,
    steps: u64,
    /// The sentences seen in all epochs.
    sentences: u64,
    /// The passages left in this epoch, last first.
    passages: Vec<usize>,
    /// The sum of the losses so far in this epoch.
    loss: f64,
    epochs: Vec<Epoch>,
}

pub(super) struct Run<'a> {
    task: Task<'a>,
    recipe: Recipe,
    passages: Vec<&'a [Sentence]>,
    augmenter: Option<Augmenter<'a>>,
    frequencies: WordFrequencies,
    learner: Learner<TagSet>,
    state: State,
}

impl<'a> Run<'a> {
    pub fn new(task: Task<'a>) -> Result<Self> {
        let Task {
            train,
            encoder,
            earlier,
            settings,
            level,
            ..
        } = task;
        let earlier_shape = earlier.map(|head| head.network.shape());
        let recipe = Recipe::new(train, settings, encoder, earlier_shape, level);
        check_memory(train, recipe.lstm_shape(), recipe.batch)?;

        let text = encoder.text(&numbered_sentences(train.by_document()));
        let mut counts = SpellingCounts::default();
        counts.add(&text, &recipe.spelling.groups);
        let earlier_spelling = earlier.map(|head| &head.network.spelling);
        let spelling = SpellingTable::new(counts, &recipe.spelling, earlier_spelling);
        let tags = TagSet::new(extended_types(earlier, train)?);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(task.seed);
        let mut learner = Learner::new(tags, spelling, recipe.learner, level, &mut rng)?;
        if let Some(head) = earlier {
            learner.set_weights(&extended_weights(head, learner.objective.count()))?;
        }
        let documents = train.sentences.chunk_by(|a, b| a.document == b.document);
        Ok(Self {
            task,
            recipe,
            passages: documents
                .flat_map(|document| document.chunks(PASSAGE))
                .collect(),
            augmenter: settings.augmentation.then(|| Augmenter::new(train)),
            frequencies: WordFrequencies::count(
                text.tokens.iter().map(|&word| text.words[word].key),
            ),
            learner,
            state: State {
                rng,
                steps: 0,
                sentences: 0,
                passages: Vec::new(),
                loss: 0.0,
                epochs: Vec::new(),
            },
        })
    }

    pub fn is_finished(&self) -> bool {
        self.state.epochs.len() >= self.recipe.epochs as usize
    }

    pub fn epochs(&self) -> &[Epoch] {
        &self.state.epochs
    }

    /// The settings, with the values that were chosen for the data.
    pub fn chosen_settings(&self) -> CompactSettings {
        CompactSettings {
            epochs: Some(self.recipe.epochs),
            hidden: Some(self.recipe.learner.hidden),
            batch: Some(self.recipe.batch),
            base: self.task.encoder.base.is_some(),
            ..self.task.settings.clone()
        }
    }

    /// Learns from the next chunk. Progress is in sentences.
    pub fn learn_chunk(&mut self, progress: Progress) -> Result<()> {
        let total = u64::from(self.recipe.epochs) * self.task.train.sentences.len() as u64;
        let chunk = self.next_chunk();
        let state = &mut self.state;
        for batch in chunk.batches(self.recipe.batch, &mut state.rng) {
            let decay = 1.0 - state.sentences as f64 / total as f64;
            state.loss += self.learner.step(&chunk, &batch, decay, &mut state.rng)?;
            check_loss(
                state.loss,
                state.epochs.len() + 1,
                self.task.settings.learning_rate,
            )?;
            state.steps += 1;
            state.sentences += batch.len() as u64;
            progress(state.sentences, total)?;
        }
        if state.passages.is_empty() {
            self.finish_epoch()?;
        }
        Ok(())
    }

    fn next_chunk(&mut self) -> Chunk<usize> {
        let State {
            rng,
            passages: waiting,
            ..
        } = &mut self.state;
        if waiting.is_empty() {
            waiting.extend(0..self.passages.len());
            waiting.shuffle(rng);
        }
        let mut passages = Vec::new();
        let mut tokens = 0;
        while tokens < CHUNK_TOKENS
            && let Some(number) = waiting.pop()
        {
            let passage = self.passages[number];
            tokens += passage
                .iter()
                .map(|sentence| sentence.tokens.len())
                .sum::<usize>();
            match &self.augmenter {
                Some(augmenter) => passages.extend(augmenter.vary(passage, rng)),
                None => passages.push(passage.to_vec()),
            }
        }
        self.encode(&passages)
    }

    fn encode(&self, passages: &[Vec<Sentence>]) -> Chunk<usize> {
        let mut sentences = Vec::new();
        let mut labels = Vec::new();
        for (number, passage) in passages.iter().enumerate() {
            sentences.extend(numbered_sentences(
                passage
                    .iter()
                    .map(|sentence| (number, &sentence.tokens[..])),
            ));
            for sentence in passage {
                labels.extend(
                    self.learner
                        .objective
                        .encode(&sentence.spans, sentence.tokens.len()),
                );
            }
        }
        let Task { encoder, level, .. } = self.task;
        let groups = groups(&sentences).into_par_iter();
        let encoded: Vec<_> = groups.map(|group| encoder.encode(level, group)).collect();
        let mut labels = labels.into_iter();
        let labelled = encoded.into_iter().map(|inputs| Labelled {
            labels: labels.by_ref().take(inputs.text.tokens.len()).collect(),
            inputs,
        });
        Chunk::new(labelled.collect(), &self.learner.spelling)
    }

    fn finish_epoch(&mut self) -> Result<()> {
        let head = self.to_head()?;
        let dev = self.task.dev;
        let epoch = Epoch {
            loss: self.state.loss / self.task.train.sentences.len() as f64,
            dev_f1: dev.f1(&head, &dev.scores(&head)),
        };
        self.state.epochs.push(epoch);
        self.state.loss = 0.0;
        epoch.log(self.state.epochs.len(), self.recipe.epochs);
        Ok(())
    }

    /// The head as it is now, at the precision at which it is stored, and not yet tuned.
    pub fn to_head(&self) -> Result<Head> {
        Ok(Head {
            network: self.learner.to_network(self.task.settings.precision())?,
            decoder: Decoder::new(self.learner.objective.clone(), self.learner.transitions()?),
            frequencies: self.frequencies.clone(),
            tuning: Tuning::NONE,
        })
    }

    /// Writes its state as JSON, and then the learner's.
    pub fn save(&mut self, out: &mut StoredWriter) -> Result<()> {
        out.json(&self.state)?;
        self.learner.save(out)
    }

    pub fn restore(&mut self, file: &mut StoredReader) -> Result<()> {
        self.state = file.json()?;
        if self
            .state
            .passages
            .iter()
            .any(|&number| number >= self.passages.len())
        {
            return Err(file.damaged());
        }
        self.learner.restore(file, self.state.steps)
    }
}
