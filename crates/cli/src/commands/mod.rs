//! One module for each command, with its flags.

mod check;
mod corpus;
mod data;
mod eval;
mod model;
mod ner;
mod reproduce;
mod train;
mod vectors;

use phrasemark_io::Result;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train the papers' models, test them over many seeds, and write a report
    Reproduce(reproduce::Reproduce),
    /// Hold a run's results against the expected ranges
    Check(check::Check),
    /// Derive expected ranges from the spread of runs' seeds
    Ranges(check::Derive),
    /// Draw a run's tables again from its results.json
    Report(reproduce::Report),
    /// List, fetch and verify the public datasets
    #[command(subcommand)]
    Data(data::Data),
    /// See a corpus as the trainer does
    #[command(subcommand)]
    Corpus(corpus::Corpus),
    /// Train word vectors
    Train(train::Train),
    /// Look at and convert files of vectors
    #[command(subcommand)]
    Vectors(vectors::Command),
    /// Score a file of vectors on one task
    #[command(subcommand)]
    Eval(eval::Eval),
    /// Count and score CoNLL files
    #[command(subcommand)]
    Ner(ner::Ner),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Reproduce(command) => command.run(context),
            Self::Check(command) => command.run(context),
            Self::Ranges(command) => command.run(context),
            Self::Report(command) => command.run(context),
            Self::Data(command) => command.run(context),
            Self::Corpus(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Vectors(command) => command.run(context),
            Self::Eval(command) => command.run(context),
            Self::Ner(command) => command.run(context),
        }
    }
}

/// A change to a profile that sets `key` to a flag's value, if the flag was given.
fn change(key: &str, value: Option<impl serde::Serialize>) -> Option<String> {
    // JSON's numbers, strings and lists are also TOML's.
    Some(format!("{key} = {}", serde_json::to_string(&value?).ok()?))
}
