//! Runs long work on a thread of its own, while the caller's waits without the GIL.
//!
//! Only the caller's thread touches Python. It wakes a few times a second to hand over progress and
//! messages, and to see whether Ctrl-C was pressed, so even work that reports nothing can be left.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use log::{LevelFilter, Log, Metadata, Record};
use phrasemark_cli::hosted::Call;
use phrasemark_io::{Error, Result};
use phrasemark_suite::{Observer, Watcher};
use pyo3::prelude::*;

use crate::errors::exception;

const PULSE: Duration = Duration::from_millis(100);
/// How long stopped work may take to clear up, before it is left to do so in the background.
const GRACE: Duration = Duration::from_millis(500);

/// Whether each is a warning, and its text. There is one logger for a process, so calls share them.
static MESSAGES: Mutex<Vec<(bool, String)>> = Mutex::new(Vec::new());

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
            locked(&MESSAGES).push((
                record.level() <= log::Level::Warn,
                record.args().to_string(),
            ));
        }
    }

    fn flush(&self) {}
}

struct Job {
    label: String,
    done: AtomicU64,
    total: AtomicU64,
}

#[derive(Default)]
struct Board {
    /// Every job so far. One that has ended is gone.
    jobs: Mutex<Vec<Weak<Job>>>,
    stopped: Arc<AtomicBool>,
}

impl Observer for Board {
    fn begin(&self, label: &str) -> Watcher {
        let (job, stopped) = (
            Arc::new(Job {
                label: label.into(),
                done: 0.into(),
                total: 0.into(),
            }),
            self.stopped.clone(),
        );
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

impl Board {
    fn show(&self, watch: &Bound<PyAny>) -> PyResult<()> {
        let state = |(number, job): (usize, &Weak<Job>)| {
            job.upgrade().map(|job| {
                (
                    number,
                    job.label.clone(),
                    job.done.load(Relaxed),
                    job.total.load(Relaxed),
                )
            })
        };
        let jobs = Vec::from_iter(locked(&self.jobs).iter().enumerate().filter_map(state));
        let messages = std::mem::take(&mut *locked(&MESSAGES));
        watch.call1((jobs, messages))?;
        watch.py().check_signals()
    }
}

/// Gives `work` a call with these flags. `watch` is told the running jobs and any new messages.
pub(crate) fn run<T: Send + 'static>(
    watch: &Bound<PyAny>,
    flags: Vec<OsString>,
    work: impl FnOnce(Call) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
    let (board, (sender, receiver)) = (Arc::new(Board::default()), channel());
    let call = Call {
        assets: phrasemark::ASSETS,
        observer: board.clone(),
        flags,
    };
    std::thread::Builder::new().spawn(move || drop(sender.send(work(call))))?;
    let receiver = Mutex::new(receiver);
    let wait = |time| watch.py().detach(|| locked(&receiver).recv_timeout(time));
    loop {
        let outcome = wait(PULSE);
        if let Err(raised) = board.show(watch) {
            board.stopped.store(true, Relaxed);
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
