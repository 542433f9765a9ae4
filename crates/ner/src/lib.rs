//! Named entities: CoNLL files, a span scorer that agrees with conlleval, and a BiLSTM-CRF.
//!
//! ```
//! use phrasemark_io::Lines;
//!
//! let rows = "x I-X I-X\ny O O\nz I-Y O\n";
//! let evaluation = phrasemark_ner::Evaluation::read(Lines::from_bytes("rows", rows)?, &Default::default())?;
//! assert_eq!(format!("{:.2}", evaluation.score.total().f1()), "66.67");
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod model;
mod tagging;

pub use model::{Epoch, Feature, Settings, Tagger, Training};
pub use phrasemark_labels::{
    Column, Columns, Counts, Dataset, Evaluation, Layout, Mode, NameList, Oddity, Offsets, Scheme,
    Score, ScoreOptions, Sentence, Span,
};
pub use tagging::{Entity, InputLayout, LineBreaks, OutputFormat, StreamOptions};

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
