//! `classify`.

mod compare;
mod predict;
mod score;
mod train;

use phrasemark_io::Result;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Classify {
    /// Train a classifier of texts or pairs, and save it as one file
    Train(train::Train),
    /// Label each row of a file, or each line of text
    Predict(predict::Predict),
    /// Score a classifier, or any predicted labels
    Score(score::Score),
    /// Test whether one system's predicted labels beat another's, or the gain is noise
    Compare(compare::Compare),
}

impl Classify {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Train(command) => command.run(context),
            Self::Predict(command) => command.run(context),
            Self::Score(command) => command.run(context),
            Self::Compare(command) => command.run(context),
        }
    }
}
