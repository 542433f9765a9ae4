//! One module for each command, with its flags.

mod cache;
mod check;
mod columns;
mod compare;
mod corpus;
mod data;
mod eval;
mod experiment;
mod model;
mod ner;
mod output;
mod plan;
mod report;
mod reproduce;
mod sets;
mod text;
mod train;
mod vectors;

use clap::CommandFactory;
use phrasemark_io::Result;

pub(crate) use self::compare::Comparison;
pub(crate) use self::eval::Eval;
pub(crate) use self::train::Train;
use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train the papers' models, test them over many seeds, and write a report
    Reproduce(reproduce::Reproduce),
    /// Test any files of vectors side by side, and write a report
    Compare(compare::Compare),
    /// Hold a run's results against the expected ranges
    Check(check::Check),
    /// Derive expected ranges from the spread of runs' seeds
    Ranges(check::Derive),
    /// Draw a run's tables again from its results.json
    Report(report::Report),
    /// List a profile's steps with their inputs, threads and memory, for a cluster
    Plan(plan::Make),
    /// Run one step of a plan
    Step(plan::Step),
    /// Print the Snakemake workflow that runs a plan's steps
    #[command(after_help = "Example:\n  phrasemark workflow > Snakefile")]
    Workflow,
    /// List, fetch and verify the public datasets
    #[command(subcommand)]
    Data(data::Data),
    /// See a corpus as the trainer does
    #[command(subcommand)]
    Corpus(corpus::Corpus),
    /// Train word vectors
    Train(Train),
    /// Look at and convert files of vectors
    #[command(subcommand)]
    Vectors(vectors::Command),
    /// Score a file of vectors on one task
    #[command(subcommand)]
    Eval(Eval),
    /// Train and use entity taggers; count and score CoNLL files
    #[command(subcommand)]
    Ner(ner::Ner),
    /// See and clear the cache
    #[command(subcommand)]
    Cache(cache::Cache),
    /// Print the script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  phrasemark completions bash > ~/.local/share/bash-completion/completions/phrasemark"
    )]
    Completions {
        /// Whose script to print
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
            Self::Workflow => context.print(
                &serde_json::json!({ "workflow": context.assets.workflow }),
                context.assets.workflow,
            ),
            Self::Data(command) => command.run(context),
            Self::Corpus(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Vectors(command) => command.run(context),
            Self::Eval(command) => command.run(context),
            Self::Ner(command) => command.run(context),
            Self::Compare(command) => command.run(context),
            Self::Cache(command) => command.run(context),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut crate::Arguments::command(),
                    "phrasemark",
                    &mut script,
                );
                let script = String::from_utf8_lossy(&script);
                context.print(&serde_json::json!({ "script": script }), &script)
            }
        }
    }
}

/// A change to a profile that sets `key` to a flag's value, if the flag was given.
fn change(key: &str, value: Option<impl serde::Serialize>) -> Option<String> {
    // JSON's numbers, strings and lists are also TOML's.
    Some(format!("{key} = {}", serde_json::to_string(&value?).ok()?))
}

/// A user's file goes by its own name in results.
fn name_of(file: &str) -> &str {
    file.rsplit(['/', '\\', ':'])
        .find(|part| !part.is_empty())
        .unwrap_or(file)
}

/// A change that makes some files the only entries of a table of named sets.
fn only_sets(key: &str, files: &[String]) -> Option<String> {
    // `dev` and `mean` name rows of ours, and two files of one name need their folders.
    let is_taken = |name: &str| {
        ["dev", "mean"].contains(&name)
            || files.iter().filter(|file| name_of(file) == name).count() > 1
    };
    let name = |file: &String| {
        if is_taken(name_of(file)) {
            format!("./{}", file.trim_start_matches(['.', '/']))
        } else {
            name_of(file).into()
        }
    };
    let entries: Vec<String> = files
        .iter()
        .map(|file| {
            format!(
                "{} = {}",
                serde_json::json!(name(file)),
                serde_json::json!(file)
            )
        })
        .collect();
    (!files.is_empty()).then(|| format!("{key} = {{ {} }}", entries.join(", ")))
}
