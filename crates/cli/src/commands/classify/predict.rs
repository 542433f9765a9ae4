//! `classify predict`.

use std::io::IsTerminal;
use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_suite::internal::{gate, with_threshold};
use phrasemark_suite::{ClassifyFile, PredictionFormat, read_classifier};

use crate::context::{Context, with_stdout};
use crate::flags::TextsFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo 'Where is my card?' | phrasemark classify predict my.classifier --json --top 3 --explain
  phrasemark classify predict my.classifier new.csv --threshold 0.5 > labelled.csv
  phrasemark classify predict my.classifier test.jsonl | phrasemark classify score")]
pub(crate) struct Predict {
    /// A file from `classify train`
    model: PathBuf,
    /// Lines of text, a table or JSON Lines; each row's other fields are kept
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Answer none where no label's score, from 0 to 1, reaches this [default: 0, or 0.5 with several labels to a text]
    #[arg(long, value_name = "SCORE")]
    threshold: Option<f64>,
    /// Also list this many of the likeliest labels
    #[arg(long, short = 'k', alias = "top-k", value_name = "K")]
    top: Option<usize>,
    /// Also list the five words, or with =N that many, that most speak for the label
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "5")]
    explain: Option<usize>,
    /// What to print: jsonl, csv or tsv [default: jsonl with --json or for JSON, csv for CSV, and otherwise tsv]
    #[arg(long, alias = "format", value_name = "FORMAT")]
    to: Option<PredictionFormat>,
    #[command(flatten)]
    reading: TextsFlags,
}

impl Predict {
    pub fn run(self, context: &Context) -> Result<()> {
        let environment = &context.environment;
        // Appending the answers to the input would feed them back in without end.
        gate(&[self.model.clone(), self.file.clone()], environment)?
            .writes("-")
            .check()?;
        let classifier = with_threshold(read_classifier(&self.model)?, self.threshold)?;
        let mut request = ClassifyFile::new(self.file);
        request.reading = self.reading.into_options();
        request.format = self
            .to
            .or(context.json.then_some(PredictionFormat::JsonLines));
        request.top = self.top;
        request.explain = self.explain;
        request.escape_controls = std::io::stdout().is_terminal();
        with_stdout(|out| request.run(&classifier, out, environment))
    }
}
