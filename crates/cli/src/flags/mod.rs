//! Groups of flags that several commands share. Each fills one part of a request.

mod checkpoints;
mod columns;
mod experiment;
mod model;
mod profile;
mod sets;
mod systems;
mod text;
mod texts;

pub(crate) use self::checkpoints::CheckpointFlags;
pub(crate) use self::columns::{LabelFlags, TextTableFlags};
pub(crate) use self::experiment::ExperimentFlags;
pub(crate) use self::model::ModelFlags;
pub(crate) use self::profile::ProfileFlags;
pub(crate) use self::sets::TestSetFlags;
pub(crate) use self::systems::{PredictionFlags, SystemArgument};
pub(crate) use self::text::CorpusFlags;
pub(crate) use self::texts::TextsFlags;
