//! One module for each command, with its flags.

mod cache;
mod check;
mod classify;
mod compare;
mod corpus;
mod data;
mod eval;
mod model;
mod ner;
mod plan;
mod ranges;
mod report;
mod reproduce;
mod train;
mod vectors;

use clap::CommandFactory;
use phrasemark_io::Result;
use phrasemark_suite::internal::asset_files;
use serde_json::json;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train the papers' models, test them over many seeds, and write a report
    Reproduce(reproduce::Reproduce),
    /// Test any files of vectors side by side, and write a report
    Compare(compare::Compare),
    /// Check a run's results against the expected ranges
    Check(check::Check),
    /// Derive expected ranges from the spread of runs' seeds
    Ranges(ranges::Ranges),
    /// Regenerate a run's report from its results.json
    Report(report::Report),
    /// List a profile's steps with their inputs, threads and memory, for a cluster
    Plan(plan::MakePlan),
    /// Run one step of a plan
    Step(plan::Step),
    /// Print the Snakemake workflow that runs a plan's steps
    #[command(after_help = "Example:\n  phrasemark workflow > Snakefile")]
    Workflow,
    /// List, fetch and verify the public datasets
    #[command(subcommand)]
    Data(data::Data),
    /// Inspect or encode a corpus as the trainer reads it
    #[command(subcommand)]
    Corpus(corpus::Corpus),
    /// Train word vectors
    Train(train::Train),
    /// Inspect and convert files of vectors
    #[command(subcommand)]
    Vectors(vectors::Command),
    /// Score a file of vectors on one task
    #[command(subcommand)]
    Eval(eval::Eval),
    /// Train and use entity taggers; count and score CoNLL files
    #[command(subcommand)]
    Ner(ner::Ner),
    /// Train and use classifiers of texts and pairs; score and compare predicted labels
    #[command(subcommand)]
    Classify(classify::Classify),
    /// Describe a trained or built-in model
    #[command(subcommand)]
    Model(model::Model),
    /// Show or clear the cache
    #[command(subcommand)]
    Cache(cache::Cache),
    /// Print the script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  phrasemark completions bash > ~/.local/share/bash-completion/completions/phrasemark"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Reproduce(command) => command.run(context),
            Self::Check(command) => command.run(context),
            Self::Ranges(command) => command.run(context),
            Self::Report(command) => command.run(context),
            Self::Plan(command) => command.run(context),
            Self::Step(command) => command.run(context),
            Self::Workflow => print_workflow(context),
            Self::Data(command) => command.run(context),
            Self::Corpus(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Vectors(command) => context.environment.install(|| command.run(context)),
            Self::Eval(command) => command.run(context),
            Self::Ner(command) => command.run(context),
            Self::Classify(command) => command.run(context),
            Self::Model(command) => command.run(context),
            Self::Compare(command) => command.run(context),
            Self::Cache(command) => command.run(context),
            Self::Completions { shell } => print_completions(shell, context),
        }
    }
}

fn print_workflow(context: &Context) -> Result<()> {
    let workflow = asset_files(&context.assets).workflow;
    context.print(&json!({ "workflow": workflow }), workflow)
}

fn print_completions(shell: clap_complete::Shell, context: &Context) -> Result<()> {
    let mut script = Vec::new();
    let mut command = crate::Arguments::command();
    clap_complete::generate(shell, &mut command, "phrasemark", &mut script);
    let script = String::from_utf8_lossy(&script);
    context.print(&json!({ "script": script }), &script)
}
