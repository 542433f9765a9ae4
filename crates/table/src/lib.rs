//! Reads tables as people save them: tagged tokens, sentence pairs, ratings and phrase lists.
//!
//! A file's [`Layout`] is settled once, from a [`Sample`] of its first lines. This crate proposes
//! each layout that the sample allows, and the caller, which knows what the table should hold,
//! scores them. A [`Reader`] then streams the rows in flat memory.
//!
//! ```
//! use phrasemark_io::Lines;
//! use phrasemark_table::{Choices, Fit, Reader, Sample};
//!
//! let mut lines = Lines::from_bytes("towns.csv", "Town;People\n\"Bath; Somerset\";94000\n")?;
//! let sample = Sample::read(&mut lines)?;
//! let settled = sample.settle(&Choices::default(), |candidate| {
//!     let column = candidate.layout.find(&"town".parse().unwrap(), candidate.width())?;
//!     Ok(Fit { score: 1, columns: column })
//! })?;
//! let mut reader = Reader::new(sample, lines, settled.layout);
//! assert_eq!(reader.read_data()?.map(|row| row.cell(settled.columns)), Some("Bath; Somerset"));
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod candidate;
mod choices;
pub mod internal;
mod layout;
mod parser;
mod quoting;
mod reader;
mod row;
mod sample;
mod selection;
mod separator;
mod settle;
mod split;

pub use candidate::{Candidate, Fit};
pub use choices::{Choices, Column, Comments, Header, LineBreaks, Overrides, Quotes};
pub use layout::Layout;
pub use reader::Reader;
pub use row::{Row, RowKind};
pub use sample::Sample;
pub use selection::Selection;
pub use separator::Separator;
pub use settle::Settled;

#[cfg(test)]
mod tests;
