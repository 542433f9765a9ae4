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
mod columns;
mod conll;
mod convert;
mod evaluation;
mod layout;
mod notation;
mod notes;
mod rows;
mod scheme;
mod score;
mod scorer;
mod source;
mod tagged;
mod tags;
mod tokens;

pub use annotations::{
    Document, DocumentReader, Offsets, TextSpan, brat_partner, locate_lines, tag_names, text_spans,
};
pub use baseline::NameList;
pub use columns::Columns;
pub use conll::{Dataset, Sentence};
pub use convert::as_cell;
pub use evaluation::{Evaluation, Mode, ScoreOptions};
pub use layout::Layout;
pub use notes::Oddity;
pub use phrasemark_table::Column;
pub use rows::{ColumnRow, Request, RowReader, RowRole};
pub use scheme::Scheme;
pub use score::{Counts, Score};
pub use source::{Source, Untagged, is_labelled};
pub use tagged::{TaggedToken, Wanted};
pub use tags::{Place, Span, Tag, bioes, spans};
pub use tokens::TokenReader;

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
