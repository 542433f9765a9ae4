//! `report`, and how every run hands over its results.

use std::path::{Path, PathBuf};
use std::time::Instant;

use phrasemark_io::{Result, write_atomically};
use phrasemark_report::{Results, headline, write_report};
use phrasemark_suite::Timing;
use serde_json::json;

use crate::context::{Context, print};

/// Writes a run's report and its timings, and prints its main tables.
pub(super) fn publish(
    results: &Results,
    out: &Path,
    steps: &[Timing],
    start: Instant,
    context: &Context,
) -> Result<()> {
    write_report(results, out)?;
    let timings = json!({
        "seconds": start.elapsed().as_secs(),
        "peak_memory_mib": system_field("/proc/self/status", "VmHWM").and_then(|size| Some(size.strip_suffix(" kB")?.parse::<u64>().ok()? / 1024)),
        "cpu": system_field("/proc/cpuinfo", "model name"),
        "architecture": std::env::consts::ARCH,
        "simd": results.settings["simd"],
        "threads": rayon::current_num_threads(),
        "steps": steps,
    });
    write_atomically(&out.join("timings.json"), format!("{timings:#}\n"))?;
    show(results, out, context)
}

/// A field of one of Linux's `name: value` files. Other systems go without.
fn system_field(file: &str, name: &str) -> Option<String> {
    let text = std::fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| {
        Some(
            line.strip_prefix(name)?
                .split_once(':')?
                .1
                .trim()
                .to_owned(),
        )
    })
}

pub(super) fn print_results(results: &Results, context: &Context) -> Result<()> {
    print(if context.options.json {
        results.to_json()?
    } else {
        headline(results)
    })
}

pub(super) fn show(results: &Results, folder: &Path, context: &Context) -> Result<()> {
    print_results(results, context)?;
    log::info!("\nThe whole report is in {}", folder.display());
    Ok(())
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phrasemark report runs/quick")]
pub(crate) struct Report {
    /// A folder that holds results.json
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Report {
    pub fn run(self, context: &Context) -> Result<()> {
        let results = Results::read(&self.folder.join("results.json"))?;
        write_report(&results, &self.folder)?;
        show(&results, &self.folder, context)
    }
}
