//! A table of word vectors: its file formats, look-up and nearest neighbours.
//!
//! ```
//! use phrasemark_vectors::{Lookup, Vectors};
//!
//! let vectors = Vectors::new(["paris", "0000"], 2, vec![1.0, 0.0, 0.0, 1.0])?;
//! let lookup = Lookup::new(&vectors);
//! assert_eq!(lookup.vector("PARIS").as_deref(), Some(&[1.0, 0.0][..]));
//! assert_eq!(lookup.row("1996"), Some(1));
//! # Ok::<(), phrasemark_io::Error>(())
//! ```
//!
//! The default feature `zip` reads vectors from zip archives.

mod formats;
pub mod internal;
mod lookup;
mod read;
mod search;
mod table;
mod write;

pub use formats::Format;
pub use lookup::Lookup;
pub use phrasemark_runtime::internal::Digits;
pub use read::ReadOptions;
pub use search::Neighbour;
pub use table::Vectors;

#[cfg(test)]
mod tests;
