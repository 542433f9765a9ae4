//! Runs long work on a thread of its own, while the caller's waits without the GIL.
//!
//! Only the caller's thread touches Python. It wakes a few times a second to hand over progress and
//! messages, and to see whether Ctrl-C was pressed, so even work that reports nothing can be left.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use log::{LevelFilter, Log, Metadata, Record};
use phrasemark::{Environment, Error, Observer, Result, Watcher};
use pyo3::prelude::*;

use crate::errors::exception;

/// How often the caller's thread wakes.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long stopped work may take to clear up, before it is left to do so in the background.
const GRACE: Duration = Duration::from_millis(500);

/// There is one logger for a process, so calls share its messages.
static MESSAGES: Mutex<Vec<Message>> = Mutex::new(Vec::new());

/// A warning or a note. Python gets it as a dict.
#[derive(IntoPyObject)]
struct Message {
    is_warning: bool,
    text: String,
}

/// How far a running job is. Python gets it as a dict.
#[derive(IntoPyObject)]
struct JobState {
    /// Its place among the call's jobs.
    number: usize,
    label: String,
    done: u64,
    total: u64,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("phrasemark")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            locked(&MESSAGES).push(Message {
                is_warning: record.level() <= log::Level::Warn,
                text: record.args().to_string(),
            });
        }
    }

    fn flush(&self) {}
}

struct Job {
    label: String,
    done: AtomicU64,
    total: AtomicU64,
}

/// The progress of one call.
#[derive(Default)]
struct Jobs {
    /// Every job so far. One that has ended is gone.
    jobs: Mutex<Vec<Weak<Job>>>,
    stopped: Arc<AtomicBool>,
}

impl Observer for Jobs {
    fn begin(&self, label: &str) -> Watcher {
        let job = Arc::new(Job {
            label: label.into(),
            done: 0.into(),
            total: 0.into(),
        });
        let stopped = self.stopped.clone();
        locked(&self.jobs).push(Arc::downgrade(&job));
        Box::new(move |done, total| {
            job.done.store(done, Relaxed);
            job.total.store(total, Relaxed);
            if stopped.load(Relaxed) {
                Err(Error::Interrupted)
            } else {
                Ok(())
            }
        })
    }
}

impl Jobs {
    fn show(&self, watch: &Bound<PyAny>) -> PyResult<()> {
        let mut running = Vec::new();
        for (number, job) in locked(&self.jobs).iter().enumerate() {
            if let Some(job) = job.upgrade() {
                running.push(JobState {
                    number,
                    label: job.label.clone(),
                    done: job.done.load(Relaxed),
                    total: job.total.load(Relaxed),
                });
            }
        }
        let messages = std::mem::take(&mut *locked(&MESSAGES));
        watch.call1((running, messages))?;
        watch.py().check_signals()
    }
}

/// Runs `work` in an environment. `watch` is called with the running jobs and any new messages.
pub(crate) fn run<T: Send + 'static>(
    watch: &Bound<PyAny>,
    environment: Environment,
    work: impl FnOnce(&Environment) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
    let jobs = Arc::new(Jobs::default());
    let environment = environment.with_observer(jobs.clone());
    let (sender, receiver) = channel();
    std::thread::Builder::new().spawn(move || {
        // The receiver is gone if the caller was interrupted.
        let _ = sender.send(work(&environment));
    })?;
    let receiver = Mutex::new(receiver);
    let wait = |time| watch.py().detach(|| locked(&receiver).recv_timeout(time));
    loop {
        let outcome = wait(POLL_INTERVAL);
        if let Err(raised) = jobs.show(watch) {
            jobs.stopped.store(true, Relaxed);
            drop(wait(GRACE));
            return Err(raised);
        }
        match outcome {
            Ok(outcome) => return outcome.map_err(exception),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(exception(Error::Internal("the work panicked".into())));
            }
        }
    }
}

/// Runs work that takes no options and reports no progress of its own, as one job.
pub(crate) fn run_job<T: Send + 'static>(
    watch: &Bound<PyAny>,
    label: &'static str,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let environment = phrasemark::environment(Default::default()).map_err(exception)?;
    run(watch, environment, move |environment| {
        let _job = environment.observer().begin(label);
        environment.install(work)
    })
}
