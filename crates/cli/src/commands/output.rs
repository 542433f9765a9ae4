//! The file that a command makes, and the checkpoint beside it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use phrasemark_io::{AtomicFile, Checkpoint, Error, Result, sweep_abandoned};

/// Starts an output, unless it would replace one of the command's inputs.
pub(super) fn create<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<AtomicFile> {
    let output = path.canonicalize().ok();
    if output.is_some() && inputs.into_iter().any(|input| input.canonicalize().ok() == output) {
        return Err(Error::Settings(format!("{} is also an input; give the output another name", path.display())));
    }
    let file = AtomicFile::create(path)?;
    // A run that was killed may have left its unfinished output here.
    sweep_abandoned(&file.scratch_folder());
    Ok(file)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Checkpoints")]
pub(crate) struct Resuming {
    /// Save to OUTPUT.checkpoint this often; the same command goes on from there [default: 60, or more for a large model]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    checkpoint_every: Option<Duration>,
    /// Discard any checkpoint, and start from the beginning
    #[arg(long)]
    restart: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds, from 0 up")
}

impl Resuming {
    /// `None` for an output such as a pipe, which has no place beside it.
    pub fn checkpoint(&self, output: &Path) -> Option<Checkpoint> {
        let checkpoint =
            (output.is_file() || !output.exists()).then(|| Checkpoint::beside(output, self.checkpoint_every));
        checkpoint.iter().filter(|_| self.restart).for_each(Checkpoint::remove);
        checkpoint
    }
}
