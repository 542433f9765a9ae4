//! A run as a list of steps for a scheduler, and the file that holds it.

mod cost;
mod forecast;
mod graph;
mod job;

use std::path::{Path, PathBuf};

use phrasemark_io::internal::{excerpt, read_json, suggestion};
use phrasemark_io::{Error, Result};
use phrasemark_report::{Results, Task};
use phrasemark_simd::Level;
use serde::{Deserialize, Serialize};

pub use self::forecast::Forecast;
use self::graph::{Node, nodes};
use crate::data::Store;
use crate::observer::Observer;
use crate::profile::Profile;
use crate::run::Suite;

const FORMAT: u32 = 1;

/// One job for a scheduler. Its memory and time are estimates, from the sizes of the profile's files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlannedStep {
    /// Its name, of lower-case letters, digits, `-` and `_`.
    pub id: String,
    /// The steps that must have ended first.
    pub inputs: Vec<String>,
    /// The threads that it has work for. Any number gives the same result.
    pub threads: usize,
    /// The memory to ask for.
    pub memory_mib: u64,
    /// Wall time on those threads.
    pub seconds: u64,
}

impl PlannedStep {
    fn of(node: Node) -> Self {
        let cost = node.cost;
        Self {
            id: node.id,
            inputs: node.inputs,
            threads: cost.threads,
            memory_mib: cost.mebibytes(),
            seconds: (cost.seconds / cost.threads as f64) as u64 + 1,
        }
    }
}

/// All that settles a run's results, with its steps. Each comes after its inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    format: u32,
    /// The instruction set that every step uses, whatever else its CPU has.
    pub simd: String,
    /// Where the last step is to put the report.
    pub out: PathBuf,
    only: Vec<Task>,
    profile: toml::Table,
    /// The steps.
    pub steps: Vec<PlannedStep>,
}

impl Plan {
    /// Plans the tasks in `only`, or all. No step gets more threads than the current pool has.
    pub fn new(
        profile: &Profile,
        only: &[Task],
        level: Level,
        out: PathBuf,
        store: &Store,
    ) -> Result<Self> {
        let nodes = nodes(profile, only, store)?;
        Ok(Self {
            format: FORMAT,
            simd: level.name().into(),
            out,
            only: only.into(),
            profile: profile.source.clone(),
            steps: nodes.into_iter().map(PlannedStep::of).collect(),
        })
    }

    /// Reads one that was saved as JSON.
    pub fn read(path: &Path) -> Result<Self> {
        read_json(
            path,
            1..=FORMAT,
            "a whole plan",
            "make it again with `phrasemark plan -o FILE`",
        )
    }

    /// The plan's instruction set, if this CPU has it.
    pub fn level(&self) -> Result<Level> {
        let found = Level::available()
            .into_iter()
            .find(|level| level.name() == self.simd);
        found.ok_or_else(|| {
            let pinned = excerpt(&self.simd);
            let best = Level::best();
            Error::Settings(format!(
                "the plan pins {pinned}, which this CPU lacks; use other nodes, or plan with --simd {best}"
            ))
        })
    }

    /// All the data that its profile names, as paths or as `data:NAME`.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        Ok(self.profile()?.inputs())
    }

    fn profile(&self) -> Result<Profile> {
        Profile::from_table("the plan's profile", self.profile.clone())
    }

    /// Runs one step, whose inputs must be in the store's cache. The last step gives the results.
    pub fn run(&self, id: &str, store: &Store, observer: &dyn Observer) -> Result<Option<Results>> {
        let profile = self.profile()?;
        let nodes = nodes(&profile, &self.only, store)?;
        let Some(node) = nodes.into_iter().find(|node| node.id == id) else {
            let near = suggestion(id, self.steps.iter().map(|step| &*step.id));
            return Err(Error::Settings(format!(
                "the plan has no step {}{near}",
                excerpt(id)
            )));
        };
        let suite = Suite::new(store, self.level()?, observer);
        node.work.run(&suite, &profile, &self.only)
    }
}
