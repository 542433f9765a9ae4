//! Runs a profile from its text to its results.

use std::path::PathBuf;
use std::sync::PoisonError;

use phrasemark_corpus::{Spelling, Stats};
use phrasemark_io::{Error, Result};
use phrasemark_report::{CorpusFacts, Results, Task, Training, rounded};
use phrasemark_simd::Level;

use crate::cache::{Cache, Done};
use crate::data::Artifact;
use crate::tasks::{Change, Config, Table};
use crate::vectors::{Encode, Train};
use crate::{DataRef, Observer, Profile, Store, Timing};

/// A fault put in on purpose, to show that the ranges catch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum Damage {
    /// Each word gets another word's vector.
    ShuffledVectors,
}

/// Runs profiles, with one cache and one instruction set, on the current rayon pool.
pub struct Suite<'a> {
    store: &'a Store,
    pub(crate) cache: Cache<'a>,
    pub(crate) level: Level,
}

impl<'a> Suite<'a> {
    /// Steps are kept in the store's cache.
    pub fn new(store: &'a Store, level: Level, observer: &'a dyn Observer) -> Self {
        Self {
            store,
            cache: Cache { folder: store.cache().join("steps"), observer, timings: Default::default() },
            level,
        }
    }

    /// Finds and checks all of a profile's data, so that a run fails now and not in an hour.
    pub fn prepare(&self, profile: &Profile) -> Result<()> {
        profile.data().into_iter().try_for_each(|data| self.resolve(data).map(drop))
    }

    /// Trains a profile's systems and scores them on the tasks in `only`, or on all if it is empty.
    pub fn reproduce(&self, profile: &Profile, only: &[Task], damage: Option<Damage>) -> Result<Results> {
        let tasks = chosen(profile, only)?;
        self.prepare(profile)?;
        let mut results = self.start(profile, &profile.data(), |_| true)?;
        let corpus = self.encode(profile)?;
        results.details.corpus = Some(facts(&corpus.output));
        let mut tables = self.train(profile, &corpus.file, &mut results)?;
        if let Some(damage @ Damage::ShuffledVectors) = damage {
            tables.iter_mut().for_each(|table| table.change = table.seed.map(Change::Shuffled));
            results.settings["damage"] = serde_json::json!(damage);
        }
        tasks.into_iter().try_for_each(|config| config.run(self, &tables, &mut results))?;
        Ok(results)
    }

    /// Scores a file of vectors on one of a profile's tasks.
    pub fn evaluate(&self, profile: &Profile, task: Task, vectors: PathBuf) -> Result<Results> {
        let (config, vectors) = (chosen(profile, &[task])?.remove(0), DataRef(vectors));
        let table =
            Table { system: vectors.name(), window: None, seed: None, file: self.resolve(&vectors)?, change: None };
        let mut results = self.start(profile, &[config.data(), vec![&vectors]].concat(), |key| key == task.name())?;
        config.run(self, &[table], &mut results)?;
        Ok(results)
    }

    /// How long each step so far took.
    pub fn timings(&self) -> Vec<Timing> {
        self.cache.timings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn resolve(&self, data: &DataRef) -> Result<Artifact> {
        self.store.resolve(data, self.cache.observer)
    }

    /// Results that so far hold their data's digests, and the sections of the profile that apply.
    fn start(&self, profile: &Profile, data: &[&DataRef], applies: impl Fn(&str) -> bool) -> Result<Results> {
        let mut settings = serde_json::to_value(profile).map_err(|error| Error::Internal(error.to_string()))?;
        if let Some(sections) = settings.as_object_mut() {
            sections.retain(|key, section| section.is_object() && applies(key));
        }
        settings["simd"] = self.level.name().into();
        let mut results = Results::new(profile.name(), !data.iter().any(|data| data.is_sample()), settings);
        for data in data {
            self.resolve(data)?;
            let file = self.store.describe(data).filter(|file| !results.data.contains(file));
            results.data.extend(file);
        }
        results.data.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(results)
    }

    fn encode(&self, profile: &Profile) -> Result<Done<Stats>> {
        let corpus = &profile.corpus;
        // Every task's documents are held out, so that `--only` changes no score.
        let held_out =
            profile.tasks().into_iter().map(|(_, config)| config.held_out(self)).collect::<Result<Vec<_>>>()?;
        self.cache.run(Encode {
            text: corpus.text.iter().map(|text| self.resolve(text)).collect::<Result<_>>()?,
            held_out: held_out.concat(),
            format: corpus.format,
            max_tokens: corpus.max_tokens,
            drop_repeats: corpus.drop_repeats,
            spelling: Spelling { lowercase: corpus.lowercase, zero_digits: corpus.zero_digits },
        })
    }

    fn train(&self, profile: &Profile, corpus: &Artifact, results: &mut Results) -> Result<Vec<Table>> {
        let step = |model, seed| Train {
            corpus: corpus.clone(),
            model,
            settings: profile.vectors.clone(),
            seed,
            level: self.level,
        };
        let steps: Vec<Train> = profile
            .sphrase
            .models
            .iter()
            .flat_map(|model| (1..=profile.sphrase.seeds).map(|seed| step(*model, seed)))
            .collect();
        let mut tables = Vec::new();
        for (step, Done { output: (summary, words), file }) in steps.iter().zip(self.cache.run_all(&steps)?) {
            let (system, losses) = (step.model.to_string(), summary.losses.into_iter().map(rounded).collect());
            results.details.training.push(Training {
                system: system.clone(),
                window: None,
                vector_seed: step.seed,
                words,
                pairs: summary.pairs,
                losses,
            });
            tables.push(Table { system, window: None, seed: Some(step.seed), file, change: None });
        }
        Ok(tables)
    }
}

fn chosen<'p>(profile: &'p Profile, only: &[Task]) -> Result<Vec<&'p dyn Config>> {
    let tasks = profile.tasks();
    if let Some(task) = only.iter().find(|task| tasks.iter().all(|(known, _)| known != *task)) {
        return Err(Error::Settings(format!(
            "the profile {} has no [{}] section; add one, or choose another task",
            profile.name(),
            task.name()
        )));
    }
    Ok(tasks.into_iter().filter(|(task, _)| only.is_empty() || only.contains(task)).map(|(_, config)| config).collect())
}

fn facts(stats: &Stats) -> CorpusFacts {
    CorpusFacts {
        documents: stats.documents,
        tokens: stats.tokens,
        phrases_by_length: stats.phrases_by_length.to_vec(),
        long_phrases: stats.long_phrases,
        repeated_paragraphs: stats.repeated_paragraphs,
        overlapping: stats.overlapping,
    }
}
