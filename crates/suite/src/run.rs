//! Runs a profile from its text to its results.

use std::path::PathBuf;

use phrasemark_io::{Error, Result};
use phrasemark_report::internal::{Recorder, RunInfo, RunKind};
use phrasemark_report::{Results, Task};
use phrasemark_simd::Level;
use serde_json::{Value, json};

use crate::applied::Applied;
use crate::cache::Timing;
use crate::data::{DataRef, Store};
use crate::observer::Observer;
use crate::profile::{Profile, Work};
use crate::runner::Runner;
use crate::systems::{Control, SystemVectors};
use crate::tasks::{Job, Section};
use crate::training::VectorTrainer;

/// A fault put in on purpose, to show that the ranges catch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum Damage {
    /// Each word gets another word's vector.
    ShuffledVectors,
}

/// Runs profiles, with one cache and one instruction set, on the current rayon pool.
///
/// The workflows, such as [`Reproduce`](crate::Reproduce), are built on it, and add the defaults,
/// the checks of output files and the report.
pub struct Suite<'a> {
    pub(crate) runner: Runner<'a>,
}

impl<'a> Suite<'a> {
    /// Steps are kept in the store's cache.
    pub fn new(store: &'a Store, level: Level, observer: &'a dyn Observer) -> Self {
        Self {
            runner: Runner::new(store, level, observer),
        }
    }

    /// Has the classifiers also write their rows into a folder, in LIBLINEAR's format.
    pub fn exporting_rows(mut self, folder: Option<PathBuf>) -> Self {
        self.runner.export = folder;
        self
    }

    /// How long each step so far took.
    pub fn timings(&self) -> Vec<Timing> {
        self.runner.cache.timings()
    }

    /// Finds all of a profile's data, fetching any that the cache lacks.
    pub fn fetch(&self, profile: &Profile) -> Result<()> {
        self.runner.store.announce_downloads(profile.data());
        self.runner.resolve_all(profile.data())?;
        Ok(())
    }

    /// Trains a profile's systems and scores them on the tasks in `only`, or on all if it is empty.
    pub fn reproduce(
        &self,
        profile: &Profile,
        only: &[Task],
        damage: Option<Damage>,
    ) -> Result<Results> {
        if let Some(applied) = profile.applied(only)? {
            return self.reproduce_applied(profile, applied, only, damage);
        }
        let Work { tasks, recipes } = profile.work(only)?;
        let store = self.runner.store;
        store.forget_changed();
        if !only.is_empty() && profile.data().iter().any(|data| store.needs_fetching(data)) {
            log::info!(
                "every task's data is fetched, since all test text is kept out of the corpus, \
                 so that --only changes no score"
            );
        }
        self.prepare(profile)?;

        let settings = self.settings(profile, |_| true)?;
        let mut recorder = self.start(profile.kind(), profile, settings, &profile.data())?;
        // An idea's rival is described even if these tasks do not need it.
        profile.describe(&mut recorder);
        if profile.preview {
            recorder.preview(store.published_verdicts);
        }
        let mut tables = self.trainer(profile)?.train(&recipes, &mut recorder)?;
        if let Some(damage @ Damage::ShuffledVectors) = damage {
            for table in &mut tables {
                table.control = table.seed.map(|seed| Control::Shuffled { seed });
            }
            recorder.settings["damage"] = json!(damage);
        }
        for section in tasks {
            self.attempt(section, profile, &tables, only, &mut recorder)?;
        }
        finish_unless_empty(recorder)
    }

    fn reproduce_applied(
        &self,
        profile: &Profile,
        applied: &Applied,
        only: &[Task],
        damage: Option<Damage>,
    ) -> Result<Results> {
        if damage.is_some() {
            return Err(Error::Settings(format!(
                "the profile {} has no vectors to shuffle; choose another",
                profile.name()
            )));
        }
        self.runner.store.forget_changed();
        self.fetch(profile)?;
        let settings = self.settings(profile, |key| key == "applied")?;
        let mut recorder = self.start(profile.kind(), profile, settings, &profile.data())?;
        applied.run(only, &self.runner, &mut recorder)?;
        recorder.finish()
    }

    /// Fetches a profile's data and reads the tasks' files, so that a run fails now and not in an hour.
    pub(crate) fn prepare(&self, profile: &Profile) -> Result<()> {
        self.fetch(profile)?;
        for section in profile.tasks() {
            section.config.try_reading(&self.runner)?;
        }
        if let Some(applied) = profile.applied(&[])? {
            applied.try_reading(&self.runner)?;
        }
        Ok(())
    }

    pub(crate) fn trainer(&self, profile: &Profile) -> Result<VectorTrainer<'_>> {
        // Every task's documents are held out, so that `--only` changes no score.
        let mut held_out = Vec::new();
        for section in profile.tasks() {
            held_out.extend(section.config.held_out(&self.runner)?);
        }
        Ok(VectorTrainer {
            runner: &self.runner,
            held_out,
        })
    }

    /// The sections of a profile whose keys pass `applies`, with the instruction set, as results record them.
    pub(crate) fn settings(
        &self,
        profile: &Profile,
        applies: impl Fn(&str) -> bool,
    ) -> Result<Value> {
        let mut settings =
            serde_json::to_value(profile).map_err(|error| Error::Internal(error.to_string()))?;
        if let Some(sections) = settings.as_object_mut() {
            sections.retain(|key, section| section.is_object() && applies(key));
        }
        settings["simd"] = self.runner.level.name().into();
        Ok(settings)
    }

    /// Starts results that so far hold their settings and the digests of `data`.
    pub(crate) fn start(
        &self,
        kind: RunKind,
        profile: &Profile,
        settings: Value,
        data: &[&DataRef],
    ) -> Result<Recorder> {
        let mut recorder = Recorder::new(RunInfo {
            kind,
            profile: profile.name().into(),
            evidence: !data.iter().any(|data| data.is_sample()),
            settings,
        });
        for data in data {
            let file = self.runner.store.describe(data, self.runner.observer)?;
            if !recorder.data.contains(&file) {
                recorder.data.push(file);
            }
        }
        recorder.data.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(recorder)
    }

    /// Scores the tables that offer what a task needs.
    pub(crate) fn run_task(
        &self,
        section: &Section,
        profile: &Profile,
        tables: &[SystemVectors],
        recorder: &mut Recorder,
    ) -> Result<()> {
        let config = &section.config;
        let mut tables = tables.to_vec();
        tables.retain(|table| table.system.offers.contains(&config.need()));
        // A comparison reads no corpus.
        let corpus = if config.reads_corpus() && recorder.kind() != RunKind::Comparison {
            Some(self.trainer(profile)?.encode(&profile.main_text())?.file)
        } else {
            None
        };
        recorder.describe_task(config.info());
        for table in &tables {
            recorder.describe_system(table.system.info.clone());
        }
        let job = Job {
            runner: &self.runner,
            tables,
            corpus,
        };
        let outcome = config.run(&job, recorder);
        // Tasks also read their gold labels outside any step.
        self.runner.store.check_all_unchanged()?;
        outcome
    }

    /// Runs a task. If the vectors cover too little of it, it is left out, unless `only` asks for it.
    pub(crate) fn attempt(
        &self,
        section: &Section,
        profile: &Profile,
        tables: &[SystemVectors],
        only: &[Task],
        recorder: &mut Recorder,
    ) -> Result<()> {
        let before = recorder.clone();
        match self.run_task(section, profile, tables, recorder) {
            Err(Error::Unsuited { path, problem }) if only.is_empty() => {
                let why = format!("{}: {problem}", DataRef(path).name());
                log::warn!("{} is left out: {why}", section.task.name());
                *recorder = before;
                recorder.details.skipped.push((section.task, why));
                Ok(())
            }
            outcome => outcome,
        }
    }
}

pub(crate) fn finish_unless_empty(recorder: Recorder) -> Result<Results> {
    if recorder.is_empty() {
        return Err(Error::Unavailable(
            "no task applies to these vectors; give test sets of your own, in their language"
                .into(),
        ));
    }
    recorder.finish()
}
