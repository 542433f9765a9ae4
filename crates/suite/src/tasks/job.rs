//! What a task is run on.

use std::path::PathBuf;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use phrasemark_report::internal::{Method, Recorder};

use crate::data::Artifact;
use crate::runner::Runner;
use crate::systems::SystemVectors;

pub(crate) struct Job<'a> {
    pub runner: &'a Runner<'a>,
    /// Each seed of each system that offers what the task needs. A system's seeds are adjacent.
    pub tables: Vec<SystemVectors>,
    /// The profile's encoded corpus, if the task asks for it and the run has one.
    pub corpus: Option<Artifact>,
}

impl Job<'_> {
    /// The tables, followed by random vectors for the first one's words unless those are among them.
    pub(super) fn with_random_baseline(&self, recorder: &mut Recorder) -> Vec<SystemVectors> {
        let mut tables = self.tables.clone();
        if let Some(first) = tables.first()
            && !tables.iter().any(|table| table.implements(Method::Random))
        {
            let random = first.random_baseline(Some(1));
            recorder.describe_system(random.system.info.clone());
            tables.push(random);
        }
        tables
    }

    /// The name of each table's system.
    pub(super) fn system_names(&self) -> Vec<&str> {
        self.tables.iter().map(SystemVectors::name).collect()
    }

    /// Each seed of the system that the profile's `key` names.
    pub(super) fn seeds_of(&self, system: &str, key: &str) -> Result<Vec<&SystemVectors>> {
        let indexes = indexes_of(&self.system_names(), system, key)?;
        Ok(indexes
            .into_iter()
            .map(|index| &self.tables[index])
            .collect())
    }

    /// Where a classifier's rows on a dataset are exported to, if they are.
    pub(super) fn export_path(&self, dataset: &str, system: &str) -> Option<PathBuf> {
        let folder = self.runner.export.as_ref()?;
        let is_unsafe = |c: char| !c.is_alphanumeric() && c != '-' && c != '.';
        Some(folder.join(format!("{dataset}.{system}").replace(is_unsafe, "_")))
    }
}

/// The indexes of the tables of the system that the profile's `key` names, given each table's system.
pub(super) fn indexes_of(systems: &[&str], system: &str, key: &str) -> Result<Vec<usize>> {
    let indexes: Vec<usize> = (0..systems.len())
        .filter(|index| systems[*index] == system)
        .collect();
    if indexes.is_empty() {
        return Err(Error::Settings(format!(
            "{key} names {}, which is not among this task's systems",
            excerpt(system)
        )));
    }
    Ok(indexes)
}
