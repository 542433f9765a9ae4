//! `classify compare`.

use phrasemark_io::Result;
use phrasemark_suite::CompareLabels;

use crate::context::Context;
use crate::flags::{PredictionFlags, TextsFlags};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark classify compare --gold test.csv mine.jsonl theirs.txt
  phrasemark classify compare --gold test.csv new=a1.txt,a2.txt,a3.txt old=runs/old")]
pub(crate) struct Compare {
    #[command(flatten)]
    predictions: PredictionFlags,
    /// The gold label of texts that are out of scope, for which none is the right answer
    #[arg(long, value_name = "LABEL")]
    none_label: Option<String>,
    #[command(flatten)]
    reading: TextsFlags,
}

impl Compare {
    pub fn run(self, context: &Context) -> Result<()> {
        let flags = self.predictions;
        let mut request = CompareLabels::new(flags.gold.clone(), flags.systems()?);
        request.reading = self.reading.into_options();
        request.reading.predicted_column = flags.pred_column;
        request.none_label = self.none_label;
        request.examples = flags.examples.unwrap_or(request.examples);
        let comparison = request.run(&context.environment)?;
        context.print(&comparison, &comparison)
    }
}
