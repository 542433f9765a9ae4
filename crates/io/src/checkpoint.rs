//! A file in which a long run keeps its state, so that it can resume after a kill.

use std::path::{Path, PathBuf};
use std::time::Duration;

/// Where and how often a run saves its state.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    path: PathBuf,
    every: Option<Duration>,
}

impl Checkpoint {
    /// The checkpoint of the run that makes `output`: its name with `.checkpoint` added.
    ///
    /// By default it is saved each minute, or less often if that would take over 2% of the time.
    pub fn beside(output: &Path, every: Option<Duration>) -> Self {
        Self {
            path: output.with_added_extension("checkpoint"),
            every,
        }
    }

    /// The file that holds the state.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The time between saves, or `None` for the default.
    pub fn interval(&self) -> Option<Duration> {
        self.every
    }

    /// Removes the file, once its run's output is safe or to start again.
    pub fn remove(&self) {
        let _ = std::fs::remove_file(&self.path);
    }
}
