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

mod annotations;
mod baseline;
mod column_names;
mod columns;
mod convert;
mod dataset;
mod evaluate;
mod evaluation;
pub mod internal;
mod layout;
mod notation;
mod notes;
mod offsets;
mod request;
mod rows;
mod scheme;
mod score;
mod scorer;
mod sentences;
mod source;
mod tagged;
mod tags;
mod tokens;

pub use annotations::tag_names;
pub use baseline::NameList;
pub use columns::Columns;
pub use dataset::{Dataset, Sentence};
pub use evaluation::{Evaluation, Mode, ScoreOptions};
pub use layout::Layout;
pub use notes::Oddity;
pub use offsets::Offsets;
pub use phrasemark_runtime::Span;
pub use phrasemark_table::Column;
pub use scheme::Scheme;
pub use score::{Counts, Score};

#[cfg(test)]
mod tests;
