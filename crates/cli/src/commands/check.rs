//! `check` and `ranges`.

use std::path::PathBuf;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_report::{Ranges, Results};

use super::output::finish;
use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phrasemark check runs/quick")]
pub(crate) struct Check {
    /// A folder that holds results.json
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Ranges written by `phrasemark ranges` [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    ranges: Option<PathBuf>,
}

impl Check {
    pub fn run(self, context: &Context) -> Result<()> {
        let results = Results::read(&self.folder)?;
        let built_in = || Lines::from_bytes("reports/ranges.csv (built in)", context.assets.ranges);
        let findings = Ranges::read(
            self.ranges
                .map_or_else(built_in, |file| Lines::open(&file))?,
        )?
        .check(&results)?;
        if !results.evidence {
            log::warn!(
                "this run used the made-up sample, so it checks the code and is not evidence"
            );
        }
        let failed = findings
            .iter()
            .filter(|finding| finding.fault.is_some())
            .count();
        let lines: String = findings
            .iter()
            .map(|finding| format!("{finding}\n"))
            .collect();
        let printed = context.print(
            &findings,
            format!(
                "{lines}{} of {} rows are in range\n",
                findings.len() - failed,
                findings.len()
            ),
        );
        if failed > 0 {
            return Err(Error::in_file(
                self.folder,
                format!(
                    "{failed} rows fail their ranges; find the cause before changing any range"
                ),
            ));
        }
        printed
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phrasemark ranges runs/mine runs/quick -o ranges.csv")]
pub(crate) struct Derive {
    /// Folders that each hold one profile's results.json
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The CSV file to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Derive {
    pub fn run(self, context: &Context) -> Result<()> {
        let inputs = self.folders.iter().map(|run| {
            if run.is_dir() {
                run.join("results.json")
            } else {
                run.clone()
            }
        });
        let file = context.create(&context.gate(inputs)?, &self.output)?;
        let runs = self
            .folders
            .iter()
            .map(|folder| Results::read(folder))
            .collect::<Result<Vec<_>>>()?;
        finish(file, Ranges::derive(&runs).to_csv()?)?;
        context.print_fields(
            &serde_json::json!({ "profiles": runs.len(), "output": self.output.to_string_lossy() }),
        )
    }
}
