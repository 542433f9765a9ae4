//! Reads labelled texts as people save them, and scores predicted labels.
//!
//! ```
//! use phrasemark_io::Lines;
//! use phrasemark_texts::{LabelledTexts, ReadOptions};
//!
//! let file = "review;sentiment\n\"Good; very good\";pos\nDull;neg\n";
//! let set = LabelledTexts::read(Lines::from_bytes("reviews.csv", file)?, &ReadOptions::default())?;
//! assert_eq!(set.examples[0].texts, ["Good; very good"]);
//! assert_eq!(set.examples[1].labels, ["neg"]);
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod aligned;
mod cells;
mod detect;
mod evaluation;
pub mod internal;
mod json;
mod lines;
mod names;
mod options;
mod reader;
mod record;
mod roles;
mod set;
mod table;
mod wanted;

pub use evaluation::{ClassScore, Confusion, Evaluation};
pub use options::{Layout, ReadOptions};
pub use set::{Example, LabelledTexts};

#[cfg(test)]
mod tests;
