//! What every command shares: the global flags, and standard output.

use std::fmt::Display;
use std::io::{BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::FalseyValueParser;
use phrasemark_io::{AtomicFile, Context as _, Error, Gate, Input, Lines, Result};
use phrasemark_simd::Level;
use phrasemark_suite::{Assets, DataRef, Observer, Store};
use serde::Serialize;

pub(crate) const STDOUT: &str = "standard output";

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Options {
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Show no progress; warnings and errors still show
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Also show where each epoch's time went
    #[arg(long, short, global = true, conflicts_with = "quiet")]
    pub verbose: bool,
    /// Threads to use; they never change a result [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Pin the instruction set: auto, avx512, avx2, neon or plain [default: auto]
    #[arg(long, global = true, env = "PHRASEMARK_SIMD", value_name = "LEVEL")]
    pub simd: Option<Level>,
    /// Where data and finished steps are kept [default: the user's cache folder]
    #[arg(long, global = true, env = "PHRASEMARK_CACHE", value_name = "DIR")]
    cache: Option<PathBuf>,
    /// A folder or URL with copies of the datasets [default: ../shared/datasets, if it exists]
    #[arg(long, global = true, env = "PHRASEMARK_MIRROR", value_name = "DIR")]
    mirror: Option<String>,
    /// Never try the datasets' public URLs
    #[arg(long, global = true, env = "PHRASEMARK_OFFLINE", value_parser = FalseyValueParser::new())]
    offline: bool,
}

pub(crate) struct Context {
    pub assets: Assets,
    pub options: Options,
    pub observer: Arc<dyn Observer + Send>,
    /// Whether standard output carries the command's file, so that its summary goes to standard error.
    is_stdout_taken: AtomicBool,
}

impl Context {
    pub fn new(assets: Assets, options: Options, observer: Arc<dyn Observer + Send>) -> Self {
        Self {
            assets,
            options,
            observer,
            is_stdout_taken: AtomicBool::new(false),
        }
    }

    /// The gate of a command that reads these files, folders or `data:NAME`s. Nothing is fetched.
    pub fn gate(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Gate> {
        let mut gate = Gate::new();
        let mut reads_datasets = false;
        for input in inputs {
            reads_datasets |= DataRef(input.as_ref().into()).is_listed();
            gate.reads(input);
        }
        if reads_datasets {
            for folder in self.store()?.data_folders() {
                gate.reads(folder);
            }
        }
        Ok(gate)
    }

    /// Checks the whole command, and starts its output.
    pub fn create(&self, gate: &Gate, output: &Path) -> Result<AtomicFile> {
        let file = gate.create(output)?;
        self.is_stdout_taken
            .fetch_or(file.is_standard_output(), Ordering::Relaxed);
        Ok(file)
    }

    pub fn simd(&self) -> Level {
        self.options.simd.unwrap_or_else(Level::best)
    }

    /// Does some work on as many threads as were asked for.
    pub fn on_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let threads = self.options.threads.map_or(0, usize::from);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(8 << 20)
            .build();
        pool.map_err(|error| {
            Error::Settings(format!(
                "cannot start the threads: {error}; lower --threads"
            ))
        })?
        .install(work)
    }

    pub fn store(&self) -> Result<Store> {
        Store::new(
            &self.assets,
            self.options.cache.clone(),
            self.options.mirror.clone(),
            self.options.offline,
        )
    }

    /// Any file argument may name a dataset, as `data:wikigold` does.
    pub fn path(&self, file: &Path) -> Result<PathBuf> {
        let data = DataRef(file.into());
        if data.is_listed() {
            self.store()?.path(&data, &*self.observer)
        } else {
            Ok(data.0)
        }
    }

    pub fn lines(&self, file: &Path) -> Result<Lines<'static>> {
        Lines::new(Input::open(&self.path(file)?)?)
    }

    /// Prints a result in the form that was asked for. `text` ends with its own newline.
    pub fn print(&self, json: &impl Serialize, text: impl Display) -> Result<()> {
        let shown = if self.options.json {
            serde_json::to_string_pretty(json)
                .map_err(|error| Error::Internal(error.to_string()))?
                + "\n"
        } else {
            text.to_string()
        };
        if !self.is_stdout_taken.load(Ordering::Relaxed) {
            return print(shown);
        }
        if !self.options.quiet {
            crate::terminal::say(shown.trim_end());
        }
        Ok(())
    }

    /// Prints an object, or else its fields, one to a line.
    pub fn print_fields(&self, json: &serde_json::Value) -> Result<()> {
        let shown = |value: &serde_json::Value| match (value.as_u64(), value.as_str()) {
            (Some(count), _) => phrasemark_io::thousands(count),
            (_, Some(text)) => text.to_owned(),
            _ => value.to_string(),
        };
        let fields = json.as_object().into_iter().flatten();
        self.print(
            json,
            fields
                .map(|(name, value)| format!("{:22}{}\n", name.replace('_', " "), shown(value)))
                .collect::<String>(),
        )
    }
}

pub(crate) fn print(text: impl Display) -> Result<()> {
    with_stdout(|out| write!(out, "{text}").context("write to it", STDOUT))
}

/// Lends buffered standard output, and reports a failed flush.
pub(crate) fn with_stdout(
    write: impl FnOnce(&mut BufWriter<StdoutLock>) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    write(&mut out)?;
    out.flush().context("write to it", STDOUT)
}
