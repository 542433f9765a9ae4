//! `ner`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_ner::{Counts, Dataset, Evaluation};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Ner {
    /// Count a CoNLL file's sentences, tokens and entities
    #[command(after_help = "Example:\n  phrasemark ner stats data:conll2003/eng.train")]
    Stats {
        /// A token a line, with its tag in the last column
        file: PathBuf,
    },
    /// Score predicted tags, as conlleval does
    #[command(
        after_help = "Examples:\n  phrasemark ner score output.txt\n  phrasemark ner score --gold test.conll --pred mine.conll"
    )]
    Score {
        /// A token a line, ending with its gold and predicted tags
        #[arg(default_value = "-", conflicts_with = "gold")]
        file: PathBuf,
        /// The gold tags, in a file of their own
        #[arg(long, value_name = "FILE", requires = "pred")]
        gold: Option<PathBuf>,
        /// The predicted tags, for the same tokens
        #[arg(long, value_name = "FILE", requires = "gold")]
        pred: Option<PathBuf>,
    },
}

impl Ner {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Stats { file } => {
                let set = Dataset::read(context.lines(&file)?)?;
                context.print_fields(&json!({
                    "documents": set.documents(),
                    "sentences": set.sentences.len(),
                    "tokens": set.tokens().count(),
                    "entities": set.entities().count(),
                    "multi_word_entities": set.entities().filter(|(tokens, _)| tokens.len() > 1).count(),
                    "types": set.kinds(),
                    "scheme": set.scheme,
                }))
            }
            Self::Score { file, gold, pred } => {
                let evaluation = match gold.zip(pred) {
                    Some((gold, pred)) => Evaluation::read_apart(context.lines(&gold)?, context.lines(&pred)?)?,
                    None => Evaluation::read(context.lines(&file)?)?,
                };
                let mut fields = scores(evaluation.score.total());
                fields["tokens"] = evaluation.tokens.into();
                fields["accuracy"] = evaluation.accuracy().into();
                fields["types"] =
                    evaluation.score.kinds.iter().map(|(kind, counts)| (kind.clone(), scores(*counts))).collect();
                context.print(&fields, evaluation)
            }
        }
    }
}

fn scores(counts: Counts) -> serde_json::Value {
    let Counts { gold, found, correct } = counts;
    json!({ "gold": gold, "found": found, "correct": correct, "precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1() })
}
