//! Standard error: progress bars, notes and warnings.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use log::{Level, LevelFilter, Log, Metadata, Record};
use phrasemark_io::thousands;
use phrasemark_suite::{Observer, Watcher};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
/// Many steps read the same file, and one warning or note about it is enough.
static SAID: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);

/// Where standard error is a file, a job says how far it is this often.
const LOG_EVERY: Duration = Duration::from_secs(30);

static SHOWS_EPOCHS: AtomicBool = AtomicBool::new(false);

/// Shows a line for each epoch. A command that trains many models side by side would give too many.
pub(crate) fn show_epochs() {
    SHOWS_EPOCHS.store(true, Ordering::Relaxed);
}

fn is_new(message: &str) -> bool {
    SAID.lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(message.into())
}

/// A watcher that writes lines, since a file cannot show a bar.
fn logging_watcher(label: &str) -> Watcher {
    let label = label.to_owned();
    let start = Instant::now();
    let lines_written = AtomicU64::new(0);
    Box::new(move |done, total| {
        let seconds = start.elapsed().as_secs();
        let lines_due = seconds / LOG_EVERY.as_secs();
        if lines_written.fetch_max(lines_due, Ordering::Relaxed) < lines_due {
            let share = done.saturating_mul(100).checked_div(total);
            let progress = share.map_or_else(
                || format!("{} done", thousands(done)),
                |share| format!("{share}%"),
            );
            say(&format!("{label}: {progress} after {seconds} s"));
        }
        Ok(())
    })
}

/// Writes a line above any bars. A closed standard error is no reason to stop.
pub(crate) fn say(line: &str) {
    BARS.suspend(|| _ = writeln!(std::io::stderr(), "{line}"));
}

pub(crate) struct Terminal {
    quiet: bool,
}

impl Terminal {
    /// Also starts showing the libraries' notes and warnings.
    pub fn new(quiet: bool, verbose: bool) -> Self {
        let _ = log::set_logger(&Logger);
        log::set_max_level(if quiet {
            LevelFilter::Warn
        } else if verbose {
            LevelFilter::Debug
        } else {
            LevelFilter::Info
        });
        Self { quiet }
    }
}

impl Observer for Terminal {
    fn begin(&self, label: &str) -> Watcher {
        if self.quiet {
            return ().begin(label);
        }
        if !std::io::stderr().is_terminal() {
            return logging_watcher(label);
        }
        let style = |template| {
            ProgressStyle::with_template(template)
                .unwrap_or(ProgressStyle::default_bar())
                .progress_chars("=> ")
        };
        let bar = ProgressBar::no_length()
            .with_style(style("{msg} {spinner} {elapsed}"))
            .with_message(label.to_owned());
        let bar = BARS.add(bar.with_finish(ProgressFinish::AndClear));
        bar.enable_steady_tick(Duration::from_millis(200));
        Box::new(move |done, total| {
            if total > 0 && bar.length().is_none() {
                bar.set_style(style("{msg} [{wide_bar}] {percent:>3}%, {eta} left"));
                bar.set_length(total);
                // A run that goes on from a checkpoint did not do its first part just now.
                bar.set_position(done);
                bar.reset_eta();
            }
            bar.set_position(done);
            Ok(())
        })
    }
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        let is_epoch = metadata.target().ends_with("::epochs");
        metadata.target().starts_with("phrasemark")
            && (!is_epoch || SHOWS_EPOCHS.load(Ordering::Relaxed))
    }

    fn log(&self, record: &Record) {
        let message = record.args().to_string();
        match record.level() {
            _ if !self.enabled(record.metadata()) => {}
            Level::Warn if is_new(&message) => say(&format!("warning: {message}")),
            Level::Warn => {}
            _ if record.target().starts_with("phrasemark_table") && !is_new(&message) => {}
            _ => say(&message),
        }
    }

    fn flush(&self) {}
}
