//! The checkpoint of a compact tagger's training: its identity, and then what the run saves.

use phrasemark_io::{Checkpoint, Input};
use phrasemark_job::{FileKind, StoredReader};
use serde::{Deserialize, Serialize};

use super::settings::CompactSettings;
use crate::settings::Settings;
use crate::training::checkpoint::{
    CHECKPOINT_FILE as FULL_CHECKPOINT_FILE, Identity as FullIdentity,
};

pub(super) const CHECKPOINT_FILE: FileKind = FileKind {
    version: 2,
    ..FULL_CHECKPOINT_FILE
};

/// All that a run's result depends on. All but the last three are digests.
#[derive(Serialize, Deserialize)]
pub(super) struct Identity {
    pub training_set: String,
    pub development_set: String,
    pub vectors: String,
    pub base: String,
    pub starting_tagger: String,
    pub settings: CompactSettings,
    pub seed: u64,
    pub simd: String,
}

/// The settings in a checkpoint that holds the state of a full tagger, which only
/// [`Training`](crate::Training) can go on from.
pub fn settings_of_full_tagger(checkpoint: &Checkpoint) -> Option<Settings> {
    let input = Input::open(checkpoint.path()).ok()?;
    let mut stored = StoredReader::new(input, FULL_CHECKPOINT_FILE).ok()?;
    Some(stored.json::<FullIdentity>().ok()?.settings)
}
