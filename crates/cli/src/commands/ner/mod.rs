//! `ner`.

mod convert;
mod score;
mod tag;
mod train;

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_ner::Dataset;
use serde_json::json;

use super::columns::LabelFlags;
use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Ner {
    /// Count the sentences, tokens and entities in a file of labels
    #[command(after_help = "Example:\n  phrasemark ner stats data:conll2003/eng.train")]
    Stats {
        /// A file of labels in any layout, or a folder of brat's files
        file: PathBuf,
        #[command(flatten)]
        columns: LabelFlags,
    },
    /// Score predicted tags, as conlleval or seqeval does
    Score(score::Score),
    /// Train a tagger on any entity types, and save it as one file
    Train(train::Train),
    /// Find the entities in raw text, JSON Lines or a file of columns
    Tag(tag::Tag),
    /// Write a file of labels as CoNLL columns or JSON Lines
    Convert(convert::Convert),
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A token on each line, with its tag as the last column
    Conll,
    /// A JSON object on each line
    Jsonl,
}

fn statistics(set: &Dataset) -> serde_json::Value {
    let mut fields = json!({
        "documents": set.documents(),
        "sentences": set.sentences.len(),
        "tokens": set.tokens().count(),
        "entities": set.entities().count(),
        "multi_word_entities": set.entities().filter(|(tokens, _)| tokens.len() > 1).count(),
        "types": set.kinds(),
        "scheme": set.scheme,
    });
    for (name, count) in json!(set.oddities).as_object().into_iter().flatten() {
        fields[name] = count.clone();
    }
    fields
}

impl Ner {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Stats { file, columns } => context.print_fields(&statistics(&Dataset::open(
                &context.path(&file)?,
                &columns.columns()?,
            )?)),
            Self::Convert(command) => command.run(context),
            Self::Score(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Tag(command) => command.run(context),
        }
    }
}
