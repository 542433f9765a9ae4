//! A unit of cached work.

use phrasemark_io::{AtomicFile, Progress, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::data::Artifact;

/// How many threads a step uses.
#[derive(PartialEq, Eq)]
pub(crate) enum Threads {
    /// Every thread, so steps of this kind run one after another.
    All,
    /// One, so steps of this kind run side by side.
    One,
}

/// A unit of work. What it serialises to must be everything that its result depends on.
pub(crate) trait Step: Serialize + Sync {
    /// The folder of its results.
    const KIND: &str;
    /// Digests or texts of the source that does the work.
    const CODE: &[&str];
    const THREADS: Threads;
    /// Its small result. A large one goes in the `file` that `run` is given.
    type Output: Serialize + DeserializeOwned + Send;

    /// Whether it writes files outside the cache, and so must run even if its result is known.
    fn exports(&self) -> bool {
        false
    }

    /// Refuses a step that cannot succeed, before any of its batch is run.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// What progress and timings call it.
    fn label(&self) -> String;

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Self::Output>;
}

/// A finished step.
#[derive(Clone)]
pub(crate) struct Done<T> {
    pub output: T,
    pub file: Artifact,
}
