//! Standard error: progress bars, notes and warnings.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use log::{Level, LevelFilter, Log, Metadata, Record};
use phrasemark_suite::{Observer, Watcher};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
/// Many steps read the same file, and one warning about it is enough.
static WARNED: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);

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
        let style = |template| {
            ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()).progress_chars("=> ")
        };
        let bar =
            ProgressBar::no_length().with_style(style("{msg} {spinner} {elapsed}")).with_message(label.to_owned());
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
        metadata.target().starts_with("phrasemark")
    }

    fn log(&self, record: &Record) {
        let message = record.args().to_string();
        match record.level() {
            _ if !self.enabled(record.metadata()) => {}
            Level::Warn if WARNED.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) => {
                say(&format!("warning: {message}"))
            }
            Level::Warn => {}
            _ => say(&message),
        }
    }

    fn flush(&self) {}
}
