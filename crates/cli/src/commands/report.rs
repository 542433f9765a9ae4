//! `report`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_report::{Results, write_report};

use crate::context::Context;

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
        context.print_results(&results, Some(&self.folder))
    }
}
