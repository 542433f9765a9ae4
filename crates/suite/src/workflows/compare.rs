//! Scores several systems side by side.

use std::path::PathBuf;
use std::time::Instant;

use phrasemark_io::Result;
use phrasemark_report::Task;

use super::changes::{Changes, ProfileChoice};
use super::environment::Environment;
use super::scores::{Scores, check_report};
use super::task_options::TaskOptions;
use crate::run::Suite;
use crate::systems::System;

/// A request to score systems on the same tasks, and to test the first against each of the others.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compare {
    /// The systems. Each has one table of vectors, or all have the same number of seeds.
    pub systems: Vec<System>,
    /// The tasks to run. The default is all that apply.
    pub only: Vec<Task>,
    /// Cut every table down to the words that all of them have.
    pub shared_vocab: bool,
    /// Where the data and settings come from.
    pub profile: ProfileChoice,
    /// Data and settings in place of the profile's.
    pub options: TaskOptions,
    /// A folder to write the report into.
    pub out: Option<PathBuf>,
}

impl Compare {
    /// A request for every task of the default profile.
    pub fn new(systems: Vec<System>) -> Self {
        Self {
            systems,
            only: Vec::new(),
            shared_vocab: false,
            profile: ProfileChoice::default(),
            options: TaskOptions::default(),
            out: None,
        }
    }

    /// Runs the tasks. Steps that are in the cache are not run again.
    pub fn run(&self, environment: &Environment) -> Result<Scores> {
        environment.install(|| {
            let start = Instant::now();
            let store = environment.store()?;
            let mut changes = Changes::default();
            self.options.add_to(&mut changes)?;
            let profile = self.profile.load(&changes, environment)?;
            if let Some(folder) = &self.out {
                let mut inputs = profile.inputs();
                inputs.extend(self.systems.iter().flat_map(System::files));
                check_report(&inputs, folder, environment)?;
            }
            let suite = Suite::new(&store, environment.simd(), environment.observer());
            let scores = Scores {
                results: suite.compare(&profile, &self.only, &self.systems, self.shared_vocab)?,
                timings: suite.timings(),
                report: self.out.clone(),
            };
            scores.publish(start, environment)?;
            Ok(scores)
        })
    }
}
