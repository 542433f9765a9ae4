//! Named entities: files of labels, and a span scorer that agrees with conlleval.
//!
//! ```
//! use phrasemark_io::Lines;
//!
//! let rows = "x I-X I-X\ny O O\nz I-Y O\n";
//! let evaluation = phrasemark_labels::Evaluation::read(Lines::from_bytes("rows", rows)?, &Default::default())?;
//! assert_eq!(format!("{:.2}", evaluation.score.total().f1()), "66.67");
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

#[doc(hidden)]
pub mod annotations;
mod baseline;
mod columns;
mod conll;
mod evaluation;
mod layout;
mod notation;
mod scheme;
mod score;
mod table;
mod tagged;
mod tags;

pub use baseline::NameList;
#[doc(hidden)]
pub use columns::has_columns;
pub use columns::{Column, Columns};
pub use conll::{Dataset, Sentence};
pub use evaluation::{Evaluation, Mode, ScoreOptions};
pub use layout::Layout;
pub use scheme::Scheme;
pub use score::{Counts, Score};
pub use tags::Span;
#[doc(hidden)]
pub use tags::{Place, Tag, bioes, spans};

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
