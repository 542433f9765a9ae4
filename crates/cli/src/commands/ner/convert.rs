//! `ner convert`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_io::internal::write_packed;
use phrasemark_labels::internal::brat_partner;
use phrasemark_labels::{Dataset, Scheme};
use phrasemark_suite::internal::gate;

use super::format::Format;
use super::stats::statistics;
use crate::context::Context;
use crate::flags::LabelFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark ner convert doccano.jsonl --to conll > train.conll
  phrasemark ner convert brat-folder --to jsonl -o train.jsonl")]
pub(crate) struct Convert {
    /// A file of labels in any layout, or a folder of brat's files
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// The file to write
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// iob1, iob2, bioes or bilou
    #[arg(long, default_value = "iob2")]
    scheme: Scheme,
    #[command(flatten)]
    labels: LabelFlags,
}

impl Convert {
    pub fn run(self, context: &Context) -> Result<()> {
        let environment = &context.environment;
        let mut inputs = vec![self.file.clone()];
        inputs.extend(brat_partner(&self.file));
        let mut file = gate(&inputs, environment)?.create(&self.output)?;
        let set = Dataset::open(&environment.path(&self.file)?, &self.labels.into_columns()?)?;
        set.check_writable()?;
        write_packed(&mut file, |out| match self.to {
            Format::Conll => set.write_conll(out, self.scheme),
            Format::Jsonl => set.write_json_lines(out, self.scheme),
        })?;
        file.commit()?;
        context.print_summary_fields(&self.output, &statistics(&set))
    }
}
