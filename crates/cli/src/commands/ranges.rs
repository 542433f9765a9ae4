//! `ranges`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_io::internal::write_packed;
use phrasemark_report::Results;
use phrasemark_suite::internal::gate;
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phrasemark ranges runs/mine runs/quick -o ranges.csv")]
pub(crate) struct Ranges {
    /// Folders that each hold one profile's results.json
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The CSV file to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Ranges {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut inputs = self.folders.clone();
        for input in &mut inputs {
            if input.is_dir() {
                input.push("results.json");
            }
        }
        let mut file = gate(&inputs, &context.environment)?.create(&self.output)?;
        let runs: Vec<Results> = inputs
            .iter()
            .map(|input| Results::read(input))
            .collect::<Result<_>>()?;
        let csv = phrasemark_report::Ranges::derive(&runs).to_csv()?;
        write_packed(&mut file, |out| out.write_all(csv.as_ref()))?;
        file.commit()?;
        let fields = json!({ "profiles": runs.len(), "output": self.output.to_string_lossy() });
        context.print_summary_fields(&self.output, &fields)
    }
}
