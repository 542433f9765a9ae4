//! What a task implements, and how its section of a profile is read.

use std::collections::BTreeMap;
use std::sync::Arc;

use phrasemark_corpus::Overlap;
use phrasemark_io::Result;
use phrasemark_report::Task;
use phrasemark_report::internal::{Recorder, TaskInfo};
use serde::Serialize;
use serde::de::{DeserializeOwned, Error as _};

use super::job::Job;
use crate::data::{DataRef, Store};
use crate::runner::Runner;
use crate::systems::{Need, SystemVectors};
use crate::task_data::HeldOut;
use crate::workflows::{Environment, TrainClassifier};

/// A task, with the settings of its section of a profile.
pub(crate) trait TaskConfig: std::fmt::Debug + Send + Sync {
    /// Its title and main metric.
    fn info(&self) -> TaskInfo;

    /// What it asks of a system.
    fn need(&self) -> Need;

    /// All that it reads. A relative path starts from the profile's folder if its key is in the
    /// profile's `DATA_KEYS`.
    fn data(&self) -> Vec<&DataRef>;

    /// Scores each of the job's tables, and the trivial baseline.
    fn run(&self, job: &Job, recorder: &mut Recorder) -> Result<()>;

    /// Refuses settings that make no sense.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// The documents that it scores, which must stay out of the training text.
    fn held_out(&self, _runner: &Runner) -> Result<Vec<HeldOut>> {
        Ok(Vec::new())
    }

    /// Reads its files, so that a fault in one shows before any long work.
    fn try_reading(&self, runner: &Runner) -> Result<()> {
        for set in self.held_out(runner)? {
            set.add_to(&mut Overlap::default())?;
        }
        Ok(())
    }

    /// The training of a classifier for this task that can be saved, if it has one.
    fn classifier(&self, _environment: &Environment) -> Result<Option<TrainClassifier>> {
        Ok(None)
    }

    /// Whether it also reads the profile's corpus, as [`Job::corpus`].
    fn reads_corpus(&self) -> bool {
        false
    }

    /// All its cached work, as parts, given the name of each table's system. With none, a plan
    /// makes the whole task one step.
    fn parts(&self, _systems: &[&str], _store: &Store) -> Result<Vec<Part<'_>>> {
        Ok(Vec::new())
    }
}

type RunPart<'a> = Box<dyn Fn(&Runner, &SystemVectors) -> Result<()> + 'a>;

/// A piece of a task that takes one table and one thread, and is long enough to be a cluster's job.
pub(crate) struct Part<'a> {
    pub name: String,
    /// The index of its table among the task's.
    pub table: usize,
    /// A rough estimate.
    pub seconds: f64,
    /// Leaves its result in the cache, where the whole task will find it.
    pub run: RunPart<'a>,
}

/// A task's section of a profile.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub task: Task,
    pub config: Arc<dyn TaskConfig>,
    /// The section as results record it.
    pub settings: serde_json::Value,
}

/// A task in the list of all tasks.
pub(crate) struct Listing {
    pub task: Task,
    reader: fn(Task, toml::Value) -> Result<Section, toml::de::Error>,
}

impl Listing {
    /// Lists a task whose section has the type `T`.
    pub const fn new<T: TaskConfig + Serialize + DeserializeOwned + 'static>(task: Task) -> Self {
        Self {
            task,
            reader: read_section::<T>,
        }
    }

    pub fn read(&self, section: toml::Value) -> Result<Section, toml::de::Error> {
        (self.reader)(self.task, section)
    }
}

fn read_section<T: TaskConfig + Serialize + DeserializeOwned + 'static>(
    task: Task,
    section: toml::Value,
) -> Result<Section, toml::de::Error> {
    // The section is read under its own name, so that an error gives a key's whole path.
    let named = toml::Table::from_iter([(task.name().to_owned(), section)]);
    let mut configs: BTreeMap<String, T> = named.try_into()?;
    let config = configs
        .remove(task.name())
        .ok_or_else(|| toml::de::Error::missing_field(task.name()))?;
    Ok(Section {
        task,
        settings: serde_json::to_value(&config).map_err(toml::de::Error::custom)?,
        config: Arc::new(config),
    })
}
