//! Standard error: progress bars, notes and warnings.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use log::{Level, LevelFilter, Log, Metadata, Record};
use phrasemark_io::internal::thousands;
use phrasemark_suite::{Observer, Watcher};

/// When standard error is a file, a job logs its progress this often.
const LOG_EVERY: Duration = Duration::from_secs(30);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
/// Many steps read the same file, and one warning or note about it is enough.
static SHOWN_MESSAGES: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);
static SHOWS_EPOCHS: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

/// Shows a line for each epoch. A command that trains many models side by side would give too many.
pub(crate) fn show_epochs() {
    SHOWS_EPOCHS.store(true, Ordering::Relaxed);
}

/// Writes a line above any bars.
pub(crate) fn say(line: &str) {
    BARS.suspend(|| {
        // A closed standard error is no reason to stop.
        let _ = writeln!(std::io::stderr(), "{line}");
    });
}

pub(crate) struct Terminal {
    verbosity: Verbosity,
}

impl Terminal {
    /// Starts showing the libraries' notes and warnings.
    pub fn start(verbosity: Verbosity) -> Self {
        // This fails only if a logger is already set, which then gets the messages.
        let _ = log::set_logger(&Logger);
        log::set_max_level(match verbosity {
            Verbosity::Quiet => LevelFilter::Warn,
            Verbosity::Normal => LevelFilter::Info,
            Verbosity::Verbose => LevelFilter::Debug,
        });
        Self { verbosity }
    }
}

impl Observer for Terminal {
    fn begin(&self, label: &str) -> Watcher {
        if self.verbosity == Verbosity::Quiet {
            ().begin(label)
        } else if std::io::stderr().is_terminal() {
            progress_bar(label)
        } else {
            progress_lines(label)
        }
    }
}

fn bar_style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ")
}

/// A spinner, which becomes a bar once the job's total is known.
fn progress_bar(label: &str) -> Watcher {
    let bar = ProgressBar::no_length()
        .with_style(bar_style("{msg} {spinner} {elapsed}"))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear);
    let bar = BARS.add(bar);
    bar.enable_steady_tick(Duration::from_millis(200));
    Box::new(move |done, total| {
        if total > 0 && bar.length().is_none() {
            bar.set_style(bar_style("{msg} [{wide_bar}] {percent:>3}%, {eta} left"));
            bar.set_length(total);
            // A run that resumes from a checkpoint did not do its first part just now.
            bar.set_position(done);
            bar.reset_eta();
        }
        bar.set_position(done);
        Ok(())
    })
}

/// Progress as occasional lines, since a file cannot show a bar.
fn progress_lines(label: &str) -> Watcher {
    let label = label.to_owned();
    let start = Instant::now();
    let lines_written = AtomicU64::new(0);
    Box::new(move |done, total| {
        let seconds = start.elapsed().as_secs();
        let lines_due = seconds / LOG_EVERY.as_secs();
        if lines_written.fetch_max(lines_due, Ordering::Relaxed) < lines_due {
            let progress = match done.saturating_mul(100).checked_div(total) {
                Some(percent) => format!("{percent}%"),
                None => format!("{} done", thousands(done)),
            };
            say(&format!("{label}: {progress} after {seconds} s"));
        }
        Ok(())
    })
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        let is_epoch = metadata.target().ends_with("::epochs");
        metadata.target().starts_with("phrasemark")
            && (!is_epoch || SHOWS_EPOCHS.load(Ordering::Relaxed))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let message = record.args().to_string();
        let is_warning = record.level() == Level::Warn;
        let is_shown_once = is_warning || record.target().starts_with("phrasemark_table");
        if is_shown_once && !is_first_time(&message) {
            return;
        }
        if is_warning {
            say(&format!("warning: {message}"));
        } else {
            say(&message);
        }
    }

    fn flush(&self) {}
}

fn is_first_time(message: &str) -> bool {
    SHOWN_MESSAGES
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(message.into())
}
