//! Named entities: trains a BiLSTM-CRF, tags files with it, and scores tags as conlleval does.
//!
//! [`CompactTraining`] makes a [`Tagger`] to ship, and [`Training`] the papers' tagger. A program
//! that only tags can use `phrasemark-runtime`, which does the tagging here and builds far faster.
//!
//! ```
//! use phrasemark_io::Lines;
//!
//! let rows = "x I-X I-X\ny O O\nz I-Y O\n";
//! let evaluation = phrasemark_ner::Evaluation::read(Lines::from_bytes("rows", rows)?, &Default::default())?;
//! assert_eq!(format!("{:.2}", evaluation.score.total().f1()), "66.67");
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod compact;
mod file;
pub mod internal;
mod mistakes;
mod network;
mod record;
mod set_score;
mod settings;
mod tagger;
mod tagging;
mod training;

pub use compact::{CompactSettings, CompactTraining};
pub use mistakes::{Confusion, Mistake, MistakeKind, Mistakes};
pub use phrasemark_labels::{
    Column, Columns, Counts, Dataset, Evaluation, Layout, Mode, NameList, Oddity, Offsets, Scheme,
    Score, ScoreOptions, Sentence, Span,
};
pub use phrasemark_runtime::{Entity, Feature, LineBreaks, ScoredSpan};
pub use record::{Card, CardScore, Epoch};
pub use set_score::SetScore;
pub use settings::Settings;
pub use tagger::Tagger;
pub use tagging::{InputLayout, OutputFormat, StreamOptions};
pub use training::Training;
