//! `check`.

use std::path::PathBuf;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_report::{Ranges, Results};
use phrasemark_suite::internal::asset_files;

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
        let ranges = match &self.ranges {
            Some(file) => Lines::open(file)?,
            None => {
                let built_in = asset_files(&context.assets).ranges;
                Lines::from_bytes("reports/ranges.csv (built in)", built_in)?
            }
        };
        let findings = Ranges::read(ranges)?.check(&results)?;
        if !results.evidence {
            log::warn!(
                "this run used the made-up sample, so it checks the code and is not evidence"
            );
        }
        let failed = findings
            .iter()
            .filter(|finding| finding.fault.is_some())
            .count();
        let total = findings.len();
        let mut text = String::new();
        for finding in &findings {
            text += &format!("{finding}\n");
        }
        text += &format!("{} of {total} rows are in range\n", total - failed);
        // A failed check counts even if the reader of our output has gone.
        let printed = context.print(&findings, text);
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
