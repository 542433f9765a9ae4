//! `ner`.

mod score;
mod tag;
mod train;

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_ner::Dataset;
use serde_json::json;

use super::columns::ColumnFlags;
use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Ner {
    /// Count a CoNLL file's sentences, tokens and entities
    #[command(after_help = "Example:\n  phrasemark ner stats data:conll2003/eng.train")]
    Stats {
        /// A token a line, with its tag
        file: PathBuf,
        #[command(flatten)]
        columns: ColumnFlags,
    },
    /// Score predicted tags, as conlleval or seqeval does
    Score(score::Score),
    /// Train a tagger on any entity types, and save it as one file
    Train(train::Train),
    /// Find the entities in raw text, or in a file of columns
    Tag(tag::Tag),
}

impl Ner {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Stats { file, columns } => {
                let set = Dataset::read_columns(context.lines(&file)?, &columns.columns())?;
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
            Self::Score(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Tag(command) => command.run(context),
        }
    }
}
