//! Training, running and scoring an entity tagger.

mod inputs;
mod score;
mod tag;
mod test;
mod train;

pub use phrasemark_ner::SetScore;

pub use self::inputs::{LabelsInput, TaggerInput};
pub use self::score::{Predictions, ScoreTags};
pub use self::tag::{TagFile, TagTexts, TagTokens};
pub use self::test::{TestTagger, TestedTagger};
pub use self::train::{TrainTagger, TrainedTagger};
