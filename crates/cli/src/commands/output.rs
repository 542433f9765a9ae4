//! What several commands write: a report's folder, exported rows, a single text file, and checkpoints.

use std::path::{Path, PathBuf};
use std::time::Duration;

use phrasemark_io::{
    AtomicFile, Checkpoint, Gate, Result, is_own_output, list_folder, write_packed,
};
use phrasemark_report::declare_report;
use phrasemark_suite::Profile;

use crate::bundle::Bundle;
use crate::context::Context;

/// Checks a command that reads `inputs`, and writes a report into `folder`.
pub(super) fn check_report(inputs: &[PathBuf], folder: &Path, context: &Context) -> Result<()> {
    let mut gate = context.gate(inputs)?;
    declare_report(&mut gate, folder)?;
    gate.check()
}

/// Checks `eval`, which may write a report into one folder and its classifiers' rows into another.
pub(super) fn check_evaluation(
    profile: &Profile,
    vectors: &Path,
    report: Option<&Path>,
    export: Option<&Path>,
    context: &Context,
) -> Result<()> {
    let mut gate = context.gate(
        profile
            .inputs()
            .into_iter()
            .chain(Bundle::files_at(vectors)),
    )?;
    if let Some(folder) = report {
        declare_report(&mut gate, folder)?;
    }
    if let Some(folder) = export {
        gate.writes_into(folder);
        for file in list_folder(folder)
            .unwrap_or_default()
            .iter()
            .filter(|file| has_export_name(file))
        {
            gate.writes_own(file, is_own_output);
        }
    }
    gate.check()
}

/// Rows are exported as `DATASET.SYSTEM.train`, `.test` and `.ours`.
fn has_export_name(file: &Path) -> bool {
    file.extension().is_some_and(|extension| {
        ["train", "test", "ours"]
            .iter()
            .any(|own| extension == *own)
    }) && file.with_extension("").extension().is_some()
}

/// Writes all of a file, compressed if its name says so, and puts it in place.
pub(super) fn finish(mut file: AtomicFile, content: impl AsRef<[u8]>) -> Result<()> {
    write_packed(&mut file, |out| out.write_all(content.as_ref()))?;
    file.commit()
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
    /// Declares the checkpoint beside `output`. An output such as a pipe has none.
    pub fn declare(&self, gate: &mut Gate, output: &Path) -> Option<Checkpoint> {
        gate.writes_checkpoint(output)
            .then(|| Checkpoint::beside(output, self.checkpoint_every))
    }

    /// Discards the checkpoint if `--restart` asks for that. Call it only when the training is about to start.
    pub fn apply_restart(&self, checkpoint: Option<&Checkpoint>) {
        if self.restart
            && let Some(checkpoint) = checkpoint
        {
            checkpoint.remove();
        }
    }
}
