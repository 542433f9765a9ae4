//! Runs a profile from its text to its results.

use std::path::PathBuf;
use std::sync::PoisonError;

use phrasemark_io::{Error, Result};
use phrasemark_report::{Results, Task};
use phrasemark_simd::Level;

use crate::cache::Cache;
use crate::data::{Artifact, Place};
use crate::systems::Recipe;
use crate::table::Change;
use crate::tasks::{Config, Job};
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
    pub(crate) store: &'a Store,
    pub(crate) cache: Cache<'a>,
    pub(crate) level: Level,
    pub(crate) export: Option<PathBuf>,
}

impl<'a> Suite<'a> {
    /// Steps are kept in the store's cache.
    pub fn new(store: &'a Store, level: Level, observer: &'a dyn Observer) -> Self {
        Self {
            store,
            cache: Cache {
                folder: store.cache().join("steps"),
                store,
                observer,
                timings: Default::default(),
                lock: Default::default(),
                frozen: false,
            },
            level,
            export: None,
        }
    }

    /// Has the classifiers also write their rows into a folder, in LIBLINEAR's format.
    pub fn exporting_rows(self, folder: Option<PathBuf>) -> Self {
        Self {
            export: folder,
            ..self
        }
    }

    /// One that runs nothing, and takes every step from the cache.
    pub(crate) fn frozen(&self) -> Self {
        let mut suite = Self::new(self.store, self.level, self.cache.observer);
        suite.cache.frozen = true;
        suite
    }

    /// Finds all of a profile's data, fetching any that the cache lacks.
    pub fn fetch(&self, profile: &Profile) -> Result<()> {
        self.store.announce_downloads(
            profile
                .data()
                .into_iter()
                .filter_map(|data| self.store.dataset_of(data)),
        );
        self.resolve_all(profile.data()).map(drop)
    }

    /// Also reads the tasks' files, so that a run fails now and not in an hour.
    pub(crate) fn prepare(&self, profile: &Profile) -> Result<()> {
        self.fetch(profile)?;
        profile
            .tasks()
            .into_iter()
            .try_for_each(|(_, config)| config.try_reading(self))
    }

    /// Trains a profile's systems and scores them on the tasks in `only`, or on all if it is empty.
    pub fn reproduce(
        &self,
        profile: &Profile,
        only: &[Task],
        damage: Option<Damage>,
    ) -> Result<Results> {
        let (tasks, recipes) = profile.work(only)?;
        self.store.forget_changed();
        let is_fetched = |data: &&DataRef| {
            self.store
                .dataset_of(data)
                .is_none_or(|set| self.store.place(set) == Place::Cache)
        };
        if !only.is_empty() && !profile.data().iter().all(is_fetched) {
            log::info!(
                "every task's data is fetched, since all test text is kept out of the corpus, so that --only changes no score"
            );
        }
        self.prepare(profile)?;
        let mut results = self.start(profile, &profile.data(), |_| true)?;
        let mut tables = self.train(profile, &recipes, &mut results)?;
        if let Some(damage @ Damage::ShuffledVectors) = damage {
            tables
                .iter_mut()
                .for_each(|table| table.change = table.seed.map(Change::Shuffled));
            results.settings["damage"] = serde_json::json!(damage);
        }
        for (task, config) in tasks {
            let wanted = recipes
                .iter()
                .zip(&tables)
                .filter(|(recipe, _)| config.wants(recipe.group, recipe.model));
            let tables = wanted.map(|(_, table)| table.clone()).collect();
            Job {
                suite: self,
                profile,
                tables,
                compares: false,
            }
            .attempt(task, config, only, &mut results)?;
        }
        refuse_empty(results)
    }

    /// How long each step so far took.
    pub fn timings(&self) -> Vec<Timing> {
        self.cache
            .timings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub(crate) fn resolve(&self, data: &DataRef) -> Result<Artifact> {
        self.store.resolve(data, self.cache.observer)
    }

    pub(crate) fn resolve_all<'d>(
        &self,
        data: impl IntoIterator<Item = &'d DataRef>,
    ) -> Result<Vec<Artifact>> {
        data.into_iter().map(|data| self.resolve(data)).collect()
    }

    /// Results that so far hold their data's digests, and the sections of the profile that apply.
    pub(crate) fn start(
        &self,
        profile: &Profile,
        data: &[&DataRef],
        applies: impl Fn(&str) -> bool,
    ) -> Result<Results> {
        let mut settings =
            serde_json::to_value(profile).map_err(|error| Error::Internal(error.to_string()))?;
        if let Some(sections) = settings.as_object_mut() {
            sections.retain(|key, section| section.is_object() && applies(key));
        }
        settings["simd"] = self.level.name().into();
        let mut results = Results::new(
            profile.name(),
            !data.iter().any(|data| data.is_sample()),
            settings,
        );
        for data in data {
            self.resolve(data)?;
            let file = self
                .store
                .describe(data)
                .filter(|file| !results.data.contains(file));
            results.data.extend(file);
        }
        results.data.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(results)
    }
}

type Chosen<'p> = (Task, &'p dyn Config);

impl Profile {
    /// The tasks in `only`, and the tables that they need.
    pub(crate) fn work(&self, only: &[Task]) -> Result<(Vec<Chosen<'_>>, Vec<Recipe>)> {
        let (tasks, mut recipes) = (chosen(self, only)?, self.recipes());
        recipes.retain(|recipe| {
            tasks
                .iter()
                .any(|(_, config)| config.wants(recipe.group, recipe.model))
        });
        if let Some((task, _)) = tasks.iter().find(|(_, config)| {
            !recipes
                .iter()
                .any(|recipe| config.wants(recipe.group, recipe.model))
        }) {
            return Err(Error::Settings(format!(
                "the profile trains no system for the task {}; add one under [generalized]",
                task.name()
            )));
        }
        Ok((tasks, recipes))
    }
}

pub(crate) fn refuse_empty(results: Results) -> Result<Results> {
    if results.rows.is_empty() {
        return Err(Error::Unavailable(
            "no task applies to these vectors; give test sets of your own, in their language"
                .into(),
        ));
    }
    Ok(results)
}

pub(crate) fn chosen<'p>(profile: &'p Profile, only: &[Task]) -> Result<Vec<Chosen<'p>>> {
    let tasks = Vec::from_iter(
        profile
            .tasks()
            .into_iter()
            .filter(|(task, _)| only.is_empty() || only.contains(task)),
    );
    match only
        .iter()
        .chain(tasks.is_empty().then_some(&Task::Ner))
        .find(|task| tasks.iter().all(|(known, _)| known != *task))
    {
        Some(task) => Err(Error::Settings(format!(
            "the profile {} has no [{}] section; add one, or choose another task",
            profile.name(),
            task.name()
        ))),
        None => Ok(tasks),
    }
}
