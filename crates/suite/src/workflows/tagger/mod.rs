//! Training, running and scoring an entity tagger.

mod score;
mod tag;
mod train;

pub use self::score::{Predictions, ScoreTags};
pub use self::tag::{TagFile, TagTexts, TagTokens};
pub use self::train::{SetScore, TrainTagger, TrainedTagger};
