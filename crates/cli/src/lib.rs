//! The command line: flags, progress bars, messages and exit codes. It holds no algorithm.

mod commands;
mod context;
mod terminal;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use phrasemark_io::Error;
use phrasemark_suite::Assets;

use crate::commands::Command;
use crate::context::{Context, Options};

/// Do phrase-aware word vectors help on your task, or is the gain noise?
#[derive(Parser)]
#[command(name = "phrasemark", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

const AFTER_HELP: &str = "Start with:
  phrasemark reproduce --profile quick
  phrasemark compare mine.vec theirs.vec

Exit codes:
  0 success   1 a failed check or run   2 a wrong flag or setting   130 interrupted";

/// Runs a command line, whose first item is the program's name.
pub fn run(assets: &Assets, arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let Arguments { command, options } = Arguments::parse_from(arguments);
    // This fails only if the host program has a handler of its own, which then applies.
    let _ = ctrlc::set_handler(|| {
        phrasemark_io::discard_unfinished(|| {
            terminal::say(
                "\ninterrupted; finished steps and checkpoints are kept, so the same command goes on from them",
            );
            std::process::exit(130)
        });
    });
    let context = Context::new(*assets, options);
    match context.pool().and_then(|pool| pool.install(|| command.run(&context))) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wanted, as `head` does.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            terminal::say(&format!("error: {error}"));
            ExitCode::from(if matches!(error, Error::Settings(_)) { 2 } else { 1 })
        }
    }
}
