//! The flags of a training's checkpoint.

use std::time::Duration;

use phrasemark_suite::CheckpointOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Checkpoints")]
pub(crate) struct CheckpointFlags {
    /// Save to OUTPUT.checkpoint this often; the same command resumes from there [default: 60, or more for a large model]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    checkpoint_every: Option<Duration>,
    /// Discard any checkpoint, and start from the beginning
    #[arg(long)]
    restart: bool,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    const REMEDY: &str = "give a number of seconds, from 0 up";
    let seconds = text.parse().map_err(|_| REMEDY)?;
    Duration::try_from_secs_f64(seconds).map_err(|_| REMEDY)
}

impl CheckpointFlags {
    pub fn into_options(self) -> CheckpointOptions {
        let mut options = CheckpointOptions::default();
        options.every = self.checkpoint_every;
        options.restart = self.restart;
        options
    }
}
