//! `ner compare`.

use phrasemark_io::Result;
use phrasemark_suite::CompareTags;

use crate::context::Context;
use crate::flags::{LabelFlags, PredictionFlags};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark ner compare --gold test.conll mine.conll theirs.conll
  phrasemark ner compare --gold test.conll new=a1.conll,a2.conll,a3.conll old=runs/old")]
pub(crate) struct Compare {
    #[command(flatten)]
    predictions: PredictionFlags,
    /// Take sentences as independent [default: documents, if the gold file has 20 or more]
    #[arg(long)]
    by_sentence: bool,
    #[command(flatten)]
    columns: LabelFlags,
}

impl Compare {
    pub fn run(self, context: &Context) -> Result<()> {
        let flags = self.predictions;
        let mut request = CompareTags::new(flags.gold.clone(), flags.systems()?);
        request.columns = self.columns.into_columns()?;
        request.columns.predicted = flags.pred_column;
        request.by_sentence = self.by_sentence;
        request.examples = flags.examples.unwrap_or(request.examples);
        let comparison = request.run(&context.environment)?;
        context.print(&comparison, &comparison)
    }
}
