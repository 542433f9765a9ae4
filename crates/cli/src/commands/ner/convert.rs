//! `ner convert`.

use std::path::PathBuf;

use phrasemark_io::{Result, write_packed};
use phrasemark_labels::brat_partner;
use phrasemark_ner::{Dataset, Scheme};

use super::Format;
use crate::commands::columns::LabelFlags;
use crate::context::Context;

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
        let gate = context.gate([&self.file].into_iter().chain(&brat_partner(&self.file)))?;
        let mut file = context.create(&gate, &self.output)?;
        let set = Dataset::open(&context.path(&self.file)?, &self.labels.columns()?)?;
        set.check_writable()?;
        write_packed(&mut file, |out| match self.to {
            Format::Conll => set.write_conll(out, self.scheme),
            Format::Jsonl => set.write_json_lines(out, self.scheme),
        })?;
        file.commit()?;
        context.print_fields(&super::statistics(&set))
    }
}
