//! What every command shares: the global flags, the environment and standard output.

use std::fmt::Display;
use std::io::{BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use phrasemark_io::internal::{Context as _, thousands};
use phrasemark_io::{Error, Result};
use phrasemark_report::{Results, headline};
use phrasemark_simd::Level;
use phrasemark_suite::{Assets, Environment, EnvironmentOptions};
use serde::Serialize;
use serde_json::Value;

use crate::terminal::{self, Terminal, Verbosity};

const STDOUT: &str = "standard output";

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct GlobalFlags {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Show no progress; warnings and errors still show
    #[arg(long, short, global = true)]
    quiet: bool,
    /// Also show where each epoch's time went
    #[arg(long, short, global = true, conflicts_with = "quiet")]
    verbose: bool,
    /// Threads to use; they never change a result [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
    /// Pin the instruction set: auto, avx512, avx2, neon or plain [default: auto] [env: PHRASEMARK_SIMD]
    #[arg(long, global = true, value_name = "LEVEL")]
    simd: Option<Level>,
    /// Where data and finished steps are kept [default: the user's cache folder] [env: PHRASEMARK_CACHE]
    #[arg(long, global = true, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// A folder or URL with copies of the datasets [default: ../shared/datasets, if it exists] [env: PHRASEMARK_MIRROR]
    #[arg(long, global = true, value_name = "DIR")]
    mirror: Option<String>,
    /// Never try the datasets' public URLs [env: PHRASEMARK_OFFLINE]
    #[arg(long, global = true)]
    offline: bool,
}

impl GlobalFlags {
    fn verbosity(&self) -> Verbosity {
        if self.quiet {
            Verbosity::Quiet
        } else if self.verbose {
            Verbosity::Verbose
        } else {
            Verbosity::Normal
        }
    }
}

pub(crate) struct Context {
    pub assets: Assets,
    pub environment: Environment,
    /// Whether results are printed as JSON.
    pub json: bool,
    verbosity: Verbosity,
}

impl Context {
    pub fn new(assets: Assets, flags: GlobalFlags) -> Result<Self> {
        let verbosity = flags.verbosity();
        let terminal = Terminal::start(verbosity);
        let mut options = EnvironmentOptions::default();
        options.threads = flags.threads;
        options.simd = flags.simd;
        options.cache = flags.cache;
        options.mirror = flags.mirror;
        options.offline = flags.offline;
        Ok(Self {
            assets,
            environment: Environment::new(assets, options)?.with_observer(Arc::new(terminal)),
            json: flags.json,
            verbosity,
        })
    }

    /// Prints a result in the form that was asked for. `text` ends with its own newline.
    pub fn print(&self, json: &impl Serialize, text: impl Display) -> Result<()> {
        print(self.render(json, text)?)
    }

    /// Prints a JSON object, or else its fields, one on each line.
    pub fn print_fields(&self, fields: &Value) -> Result<()> {
        self.print(fields, field_lines(fields))
    }

    /// Prints the summary of a command that wrote `output`. If that was standard output, the summary
    /// goes to standard error.
    pub fn print_summary(
        &self,
        output: &Path,
        json: &impl Serialize,
        text: impl Display,
    ) -> Result<()> {
        let summary = self.render(json, text)?;
        if !phrasemark_io::internal::is_standard_stream(output) {
            return print(summary);
        }
        if self.verbosity != Verbosity::Quiet {
            terminal::say(summary.trim_end());
        }
        Ok(())
    }

    /// [`print_fields`](Self::print_fields), for a command that wrote `output`.
    pub fn print_summary_fields(&self, output: &Path, fields: &Value) -> Result<()> {
        self.print_summary(output, fields, field_lines(fields))
    }

    /// Prints a run's main tables, and says where its whole report is.
    pub fn print_results(&self, results: &Results, report: Option<&Path>) -> Result<()> {
        if self.json {
            print(results.to_json()?)?;
        } else {
            print(headline(results))?;
        }
        if let Some(folder) = report {
            log::info!("\nThe whole report is in {}", folder.display());
        }
        Ok(())
    }

    fn render(&self, json: &impl Serialize, text: impl Display) -> Result<String> {
        if !self.json {
            return Ok(text.to_string());
        }
        match serde_json::to_string_pretty(json) {
            Ok(json) => Ok(json + "\n"),
            Err(error) => Err(Error::Internal(error.to_string())),
        }
    }
}

/// Rounds a figure for a summary.
pub(crate) fn two_decimals(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

fn field_lines(fields: &Value) -> String {
    let mut lines = String::new();
    for (name, value) in fields.as_object().into_iter().flatten() {
        let shown = if let Some(count) = value.as_u64() {
            thousands(count)
        } else if let Some(text) = value.as_str() {
            text.to_owned()
        } else {
            value.to_string()
        };
        lines += &format!("{:22}{shown}\n", name.replace('_', " "));
    }
    lines
}

fn print(text: impl Display) -> Result<()> {
    with_stdout(|out| write!(out, "{text}").context("write to it", STDOUT))
}

/// Writes one line of a stream of results.
pub(crate) fn write_line(out: &mut impl Write, line: impl Display) -> Result<()> {
    writeln!(out, "{line}").context("write to it", STDOUT)
}

/// Lends buffered standard output, and reports a failed flush.
pub(crate) fn with_stdout(write: impl FnOnce(&mut BufWriter<Stdout>) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout());
    write(&mut out)?;
    out.flush().context("write to it", STDOUT)
}
