//! Runs each step once, and keeps what it made.
//!
//! A step's key is a digest of its settings, its inputs' contents and the source of the code behind
//! it. Its file is `<key>.bin`, and `<key>.json` is its record: a checksum on one line, then JSON.
//! The record is written last, so a step has either finished or not; a long one keeps a checkpoint
//! meanwhile. Runs that share the cache take no turns: both would write the same bytes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use phrasemark_io::{
    AtomicFile, Checkpoint, Context, Error, Progress, Result, sweep_abandoned, write_atomically,
};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::data::{Artifact, Store};
use crate::upkeep::lock_file;

/// Is told a job's [`Progress`], may stop it, and is dropped when it ends.
pub type Watcher = Box<dyn Fn(u64, u64) -> Result<()> + Sync>;

/// Watches a run. `()` watches nothing.
pub trait Observer: Sync {
    /// A job starts. Several may run at once.
    fn begin(&self, label: &str) -> Watcher;
}

impl Observer for () {
    fn begin(&self, _: &str) -> Watcher {
        Box::new(|_, _| Ok(()))
    }
}

/// A unit of work. What it serialises to must be everything that its result depends on.
pub(crate) trait Step: Serialize + Sync {
    /// The folder of its results.
    const KIND: &str;
    /// Digests or texts of the source that does the work.
    const CODE: &[&str];
    /// Whether it uses every thread. Other steps run side by side, one thread each.
    const PARALLEL: bool;
    /// Its small result. A large one goes in `file`.
    type Output: Serialize + DeserializeOwned + Send;

    /// Whether it writes files outside the cache, and so must run even if its result is known.
    fn exports(&self) -> bool {
        false
    }

    /// Refuses a step that cannot succeed, before any of its batch is run.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn label(&self) -> String;
    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Self::Output>;
}

/// The code that every step reads its inputs through.
const READERS: &[&str] = &[
    phrasemark_io::SOURCE_DIGEST,
    phrasemark_table::SOURCE_DIGEST,
    phrasemark_labels::SOURCE_DIGEST,
    phrasemark_runtime::SOURCE_DIGEST,
    include_str!("table.rs"),
];

/// A finished step.
#[derive(Clone)]
pub(crate) struct Done<T> {
    pub output: T,
    pub file: Artifact,
}

#[derive(Serialize, Deserialize)]
struct Record<T> {
    file_digest: String,
    output: T,
}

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
    pub folder: PathBuf,
    pub store: &'a Store,
    pub observer: &'a dyn Observer,
    pub timings: Mutex<Vec<Timing>>,
    /// Keeps `cache clear` away while steps are in use.
    pub lock: OnceLock<Option<File>>,
    /// Makes it an error to need a step that is not there yet.
    pub frozen: bool,
}

impl Cache<'_> {
    pub fn run<S: Step>(&self, step: S) -> Result<Done<S::Output>> {
        Ok(self.run_all(&[step])?.remove(0))
    }

    pub fn run_all<S: Step>(&self, steps: &[S]) -> Result<Vec<Done<S::Output>>> {
        self.lock
            .get_or_init(|| lock_file(&self.folder).filter(|file| file.lock_shared().is_ok()));
        sweep_abandoned(&self.folder.join(S::KIND));
        for step in steps {
            if !self.frozen && !self.path_of(step)?.exists() {
                step.check()?;
            }
        }
        let run = |(at, step): (usize, &S)| {
            self.run_one(
                step,
                &format!("[{}/{}] {}", at + 1, steps.len(), step.label()),
            )
        };
        if S::PARALLEL {
            return steps.iter().enumerate().map(run).collect();
        }
        // `par_bridge` hands steps out in order, one at a time, which keeps every thread busy to the end.
        let numbered = steps
            .iter()
            .enumerate()
            .par_bridge()
            .map(|job| Ok((job.0, run(job)?)));
        let mut done = numbered.collect::<Result<Vec<_>>>()?;
        done.sort_by_key(|(at, _)| *at);
        Ok(done.into_iter().map(|(_, done)| done).collect())
    }

    fn path_of<S: Step>(&self, step: &S) -> Result<PathBuf> {
        let key = blake3::hash(&to_json(&(READERS, S::CODE, step))?).to_hex();
        Ok(self
            .folder
            .join(S::KIND)
            .join(&key[..32])
            .with_extension("bin"))
    }

    fn run_one<S: Step>(&self, step: &S, label: &str) -> Result<Done<S::Output>> {
        let start = Instant::now();
        let path = self.path_of(step)?;
        let record_path = path.with_extension("json");
        // Another run may finish this step at any moment, so only a record that was there first can be damaged.
        let was_done = record_path.exists() && !step.exports();
        let held = was_done.then(|| load(&record_path, &path)).flatten();
        let cached = held.is_some();
        let Record {
            file_digest,
            output,
        } = match held {
            Some(record) => record,
            None if self.frozen => {
                let problem = format!(
                    "does not hold the result of `{}`; run this step's inputs first, with the same --cache and release of phrasemark",
                    step.label()
                );
                return Err(Error::in_file(&self.folder, problem));
            }
            None => {
                if was_done {
                    log::warn!(
                        "{}: this cached step is damaged, so it is run again",
                        record_path.display()
                    );
                }
                let (mut file, watcher) = (AtomicFile::create(&path)?, self.observer.begin(label));
                // Short steps report nothing, so this is where a run of them is stopped.
                watcher(0, 0)?;
                let inputs = String::from_utf8_lossy(&to_json(step)?).into_owned();
                let check_inputs = || self.store.check_unchanged(|digest| inputs.contains(digest));
                check_inputs()?;
                let output = step.run(&mut file, &*watcher);
                // A changed input is the true cause of any other error, and spoils the checkpoint too.
                check_inputs().inspect_err(|_| Checkpoint::beside(&path, None).remove())?;
                let output = output?;
                file.commit()?;
                let record = Record {
                    file_digest: digest_of(&path).context("read it", &path)?,
                    output,
                };
                let json = to_json(&record)?;
                write_atomically(
                    &record_path,
                    [blake3::hash(&json).to_hex().as_bytes(), b"\n", &json].concat(),
                )?;
                Checkpoint::beside(&path, None).remove();
                record
            }
        };
        let seconds = (start.elapsed().as_secs_f64() * 10.0).round() / 10.0;
        if !self.frozen {
            log::info!(
                "{label}: {}",
                if cached {
                    "cached".into()
                } else {
                    format!("{seconds:.1} s")
                }
            );
        }
        self.timings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(Timing {
                step: step.label(),
                seconds,
                cached,
            });
        Ok(Done {
            output,
            file: Artifact {
                path,
                digest: file_digest,
            },
        })
    }
}

fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(|error| Error::Internal(error.to_string()))
}

fn digest_of(path: &Path) -> std::io::Result<String> {
    Ok(blake3::Hasher::new()
        .update_reader(File::open(path)?)?
        .finalize()
        .to_string())
}

/// A step's record, if both it and the step's file are whole.
fn load<T: DeserializeOwned>(record_path: &Path, path: &Path) -> Option<Record<T>> {
    let text = fs::read_to_string(record_path).ok()?;
    let (_, json) = text
        .split_once('\n')
        .filter(|(sum, json)| blake3::hash(json.as_bytes()).to_hex().as_str() == *sum)?;
    serde_json::from_str(json)
        .ok()
        .filter(|record: &Record<T>| {
            digest_of(path).is_ok_and(|digest| digest == record.file_digest)
        })
}
