//! The command line. It parses flags into a workflow's request, and prints the outcome.
//!
//! ```
//! let arguments = ["phrasemark", "vectors", "info", "no-such-file"].map(Into::into);
//! assert_eq!(phrasemark_cli::run(&Default::default(), arguments), 1);
//! ```

mod commands;
mod context;
mod flags;
mod terminal;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::Parser;
use phrasemark_io::Error;
use phrasemark_suite::Assets;

use crate::commands::Command;
use crate::context::{Context, GlobalFlags};

const FAILED: u8 = 1;
const WRONG_USAGE: u8 = 2;
const INTERRUPTED: i32 = 130;

/// Train small, fast entity taggers and text classifiers, and test whether a gain is noise
#[derive(Parser)]
#[command(name = "phrasemark", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalFlags,
}

const AFTER_HELP: &str = "Start with:
  echo 'Ada Lovelace lived in London.' | phrasemark ner tag
  phrasemark ner train labels.conll -o my.tagger
  phrasemark classify train texts.csv -o my.classifier
  phrasemark reproduce --profile quick
  phrasemark compare mine.vec theirs.vec

Exit codes:
  0 success   1 a failed check or run   2 a wrong flag or setting   130 interrupted";

/// Runs a command line, whose first item is the program's name, and returns its exit code.
///
/// It acts as a program does: it takes over Ctrl-C, and exits the process on that, on a wrong flag and on `--help`.
pub fn run(assets: &Assets, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, global } = Arguments::parse_from(arguments);
    handle_ctrl_c();
    match Context::new(*assets, global).and_then(|context| command.run(&context)) {
        Ok(()) => 0,
        // The reader of our output has all that it wanted, as `head` does.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            terminal::say(&format!("error: {error}"));
            match error {
                Error::Settings(_) => WRONG_USAGE,
                _ => FAILED,
            }
        }
    }
}

fn handle_ctrl_c() {
    // This fails only on a second call, when the first one's handler still applies.
    let _ = ctrlc::set_handler(|| {
        phrasemark_io::internal::discard_unfinished(|| {
            terminal::say(
                "\ninterrupted; finished steps and checkpoints are kept, so the same command resumes from them",
            );
            std::process::exit(INTERRUPTED)
        });
    });
}
