//! The outcome of the workflows that score vectors, and the writing of their reports.

use std::path::{Path, PathBuf};
use std::time::Instant;

use phrasemark_io::Result;
use phrasemark_io::internal::write_atomically;
use phrasemark_report::internal::declare_report;
use phrasemark_report::{Results, write_report};
use serde_json::json;

use super::environment::Environment;
use crate::cache::Timing;

/// What [`Evaluate`](super::Evaluate), [`Compare`](super::Compare) or [`Reproduce`](super::Reproduce) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scores {
    /// Every score, with what a report needs.
    pub results: Results,
    /// How long each step took.
    pub timings: Vec<Timing>,
    /// The folder that the report was written into, if there is one.
    pub report: Option<PathBuf>,
}

impl Scores {
    /// Writes the report, if it has a folder, with a `timings.json` for a run that began at `start`.
    pub(super) fn publish(&self, start: Instant, environment: &Environment) -> Result<()> {
        let Some(folder) = &self.report else {
            return Ok(());
        };
        write_report(&self.results, folder)?;
        let timings = json!({
            "seconds": start.elapsed().as_secs(),
            "peak_memory_mib": peak_memory_mib(),
            "cpu": system_field("/proc/cpuinfo", "model name"),
            "architecture": std::env::consts::ARCH,
            "simd": environment.simd().name(),
            "threads": rayon::current_num_threads(),
            "steps": self.timings,
        });
        write_atomically(&folder.join("timings.json"), format!("{timings:#}\n"))
    }
}

/// Checks that a run which reads `inputs` may write its report into `folder`.
pub(super) fn check_report(
    inputs: &[PathBuf],
    folder: &Path,
    environment: &Environment,
) -> Result<()> {
    let mut gate = environment.gate(inputs)?;
    declare_report(&mut gate, folder)?;
    gate.check()
}

fn peak_memory_mib() -> Option<u64> {
    let field = system_field("/proc/self/status", "VmHWM")?;
    let kibibytes: u64 = field.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes / 1024)
}

/// A field of one of Linux's `name: value` files. Other systems have none.
fn system_field(file: &str, name: &str) -> Option<String> {
    let text = std::fs::read_to_string(file).ok()?;
    let line = text.lines().find(|line| line.starts_with(name))?;
    let (_, value) = line.split_once(':')?;
    Some(value.trim().to_owned())
}
