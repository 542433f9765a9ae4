//! `ner`.

mod compare;
mod convert;
mod errors;
mod format;
mod score;
mod stats;
mod tag;
mod train;

use phrasemark_io::Result;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Ner {
    /// Count the sentences, tokens and entities in a file of labels
    #[command(after_help = "Example:\n  phrasemark ner stats data:conll2003/eng.train")]
    Stats(stats::Stats),
    /// Score predicted tags, as conlleval or seqeval does
    Score(score::Score),
    /// Test whether one system's predicted entities beat another's, or the gain is noise
    Compare(compare::Compare),
    /// Train a tagger on any entity types, and save it as one file
    Train(train::Train),
    /// Find the entities in raw text, JSON Lines or a file of columns
    Tag(tag::Tag),
    /// Show each of a tagger's mistakes in its sentence, and count the confusions
    Errors(errors::Errors),
    /// Write a file of labels as CoNLL columns or JSON Lines
    Convert(convert::Convert),
}

impl Ner {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Stats(command) => command.run(context),
            Self::Convert(command) => command.run(context),
            Self::Score(command) => command.run(context),
            Self::Compare(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Errors(command) => command.run(context),
            Self::Tag(command) => command.run(context),
        }
    }
}
