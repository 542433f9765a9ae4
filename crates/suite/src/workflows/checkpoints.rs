//! How a training saves its state, so that the same request can resume it.

use std::path::Path;
use std::time::Duration;

use phrasemark_io::{Checkpoint, Gate};

/// How a training keeps `OUTPUT.checkpoint`. A training with no output file keeps none.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CheckpointOptions {
    /// The time between saves. The default is a minute, or more for a large model.
    pub every: Option<Duration>,
    /// Discard any checkpoint, and start from the beginning.
    pub restart: bool,
}

impl CheckpointOptions {
    /// Declares the checkpoint beside `output`. An output such as a pipe has none.
    pub(super) fn declare(&self, gate: &mut Gate, output: &Path) -> Option<Checkpoint> {
        gate.writes_checkpoint(output)
            .then(|| Checkpoint::beside(output, self.every))
    }

    /// Discards the checkpoint if a restart is wanted. Call it only when the training is about to
    /// start, so that a mistake in the request does not cost the saved state.
    pub(super) fn apply_restart(&self, checkpoint: Option<&Checkpoint>) {
        if self.restart
            && let Some(checkpoint) = checkpoint
        {
            checkpoint.remove();
        }
    }
}
