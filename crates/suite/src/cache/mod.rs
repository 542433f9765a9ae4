//! Runs each step once, and keeps what it made.
//!
//! A step's key is a digest of its settings, its inputs' contents and the source of the code behind
//! it. A long step keeps a checkpoint until it has finished. Runs that share the cache take no
//! turns: both would write the same bytes.

mod folder;
mod record;
mod step;
pub(crate) mod upkeep;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use phrasemark_io::internal::sweep_abandoned;
use phrasemark_io::{AtomicFile, Checkpoint, Error, Result};
use rayon::prelude::*;
use serde::Serialize;

use self::folder::{KEY_LENGTH, lock_file, steps_folder};
use self::record::{Record, record_path, to_json};
pub(crate) use self::step::{Done, Step, Threads};
use crate::data::{Artifact, Store};
use crate::observer::Observer;
use crate::sync::lock;

/// The code that every step reads its inputs through.
const READERS: &[&str] = &[
    phrasemark_io::internal::SOURCE_DIGEST,
    phrasemark_table::internal::SOURCE_DIGEST,
    phrasemark_labels::internal::SOURCE_DIGEST,
    phrasemark_runtime::internal::SOURCE_DIGEST,
    include_str!("../systems/vectors.rs"),
    include_str!("../systems/loadable.rs"),
];

/// How long a step took.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// The step.
    pub step: String,
    /// Wall time.
    pub seconds: f64,
    /// Whether its result was already there.
    pub cached: bool,
}

pub(crate) struct Cache<'a> {
    folder: PathBuf,
    store: &'a Store,
    observer: &'a dyn Observer,
    timings: Mutex<Vec<Timing>>,
    /// Keeps `cache clear` away while steps are in use. Some file systems have no locks.
    shared_lock: OnceLock<Option<File>>,
    /// Makes it an error to need a step that is not there yet.
    is_read_only: bool,
}

impl<'a> Cache<'a> {
    pub fn new(store: &'a Store, observer: &'a dyn Observer) -> Self {
        Self {
            folder: steps_folder(store),
            store,
            observer,
            timings: Mutex::default(),
            shared_lock: OnceLock::new(),
            is_read_only: false,
        }
    }

    /// The same cache, but one that runs no step.
    pub fn read_only(self) -> Self {
        Self {
            is_read_only: true,
            ..self
        }
    }

    /// How long each step so far took.
    pub fn timings(&self) -> Vec<Timing> {
        lock(&self.timings).clone()
    }

    /// The result of a step, which is run unless the cache has it.
    pub fn run<S: Step>(&self, step: S) -> Result<Done<S::Output>> {
        Ok(self.run_all(&[step])?.remove(0))
    }

    /// The results of some steps, in their order.
    pub fn run_all<S: Step>(&self, steps: &[S]) -> Result<Vec<Done<S::Output>>> {
        self.shared_lock
            .get_or_init(|| lock_file(&self.folder).filter(|file| file.lock_shared().is_ok()));
        sweep_abandoned(&self.folder.join(S::KIND));
        for step in steps {
            if !self.is_read_only && !self.path_of(step)?.exists() {
                step.check()?;
            }
        }
        let run = |index: usize| {
            let step = &steps[index];
            let label = format!("[{}/{}] {}", index + 1, steps.len(), step.label());
            self.run_one(step, &label)
        };
        if S::THREADS == Threads::All {
            return (0..steps.len()).map(run).collect();
        }
        // `par_bridge` hands steps out in order, one at a time, which keeps every thread busy to the end.
        let mut numbered: Vec<_> = (0..steps.len())
            .par_bridge()
            .map(|index| Ok((index, run(index)?)))
            .collect::<Result<_>>()?;
        numbered.sort_by_key(|(index, _)| *index);
        Ok(numbered.into_iter().map(|(_, done)| done).collect())
    }

    fn path_of<S: Step>(&self, step: &S) -> Result<PathBuf> {
        let identity = to_json(&(READERS, S::CODE, step))?;
        let digest = blake3::hash(identity.as_bytes()).to_hex();
        let key = &digest[..KEY_LENGTH];
        Ok(self.folder.join(S::KIND).join(format!("{key}.bin")))
    }

    fn run_one<S: Step>(&self, step: &S, label: &str) -> Result<Done<S::Output>> {
        let start = Instant::now();
        let path = self.path_of(step)?;
        let stored = self.stored(step, &path);
        let cached = stored.is_some();
        let record = match stored {
            Some(record) => record,
            None if self.is_read_only => return Err(self.missing(step)),
            None => self.compute(step, &path, label)?,
        };

        let seconds = (start.elapsed().as_secs_f64() * 10.0).round() / 10.0;
        if !cached {
            log::info!("{label}: {seconds:.1} s");
        } else if !self.is_read_only {
            log::info!("{label}: cached");
        }
        lock(&self.timings).push(Timing {
            step: step.label(),
            seconds,
            cached,
        });
        Ok(Done {
            output: record.output,
            file: Artifact {
                path,
                digest: record.file_digest,
            },
        })
    }

    /// The step's record, if the cache has an intact one that may be used.
    fn stored<S: Step>(&self, step: &S, path: &Path) -> Option<Record<S::Output>> {
        // Another run may finish this step at any moment, so only a record that was there first can be damaged.
        if step.exports() || !record_path(path).exists() {
            return None;
        }
        let record = Record::read(path);
        if record.is_none() && !self.is_read_only {
            log::warn!(
                "{}: this cached step is damaged, so it is run again",
                record_path(path).display()
            );
        }
        record
    }

    fn missing(&self, step: &impl Step) -> Error {
        let problem = format!(
            "does not hold the result of `{}`; run this step's inputs first, \
             with the same --cache and release of phrasemark",
            step.label()
        );
        Error::in_file(&self.folder, problem)
    }

    /// Runs a step, and stores its result at `path`.
    fn compute<S: Step>(&self, step: &S, path: &Path, label: &str) -> Result<Record<S::Output>> {
        let mut file = AtomicFile::create(path)?;
        let watcher = self.observer.begin(label);
        // Short steps report no progress, so this is where a run of them is stopped.
        watcher(0, 0)?;

        let inputs = to_json(step)?;
        let is_input = |digest: &str| inputs.contains(digest);
        self.store.check_unchanged(is_input)?;
        let outcome = step.run(&mut file, &*watcher);
        let checkpoint = Checkpoint::beside(path, None);
        // A changed input is the true cause of any other error, and spoils the checkpoint too.
        if let Err(changed) = self.store.check_unchanged(is_input) {
            checkpoint.remove();
            return Err(changed);
        }

        let output = outcome?;
        file.commit()?;
        let record = Record::write(path, output)?;
        checkpoint.remove();
        Ok(record)
    }
}
