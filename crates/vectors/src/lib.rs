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

mod format;
mod lookup;
mod read;
mod search;
mod subwords;
mod table;
mod write;

pub use format::Format;
pub use lookup::{Digits, Lookup};
pub use read::ReadOptions;
pub use search::Neighbour;
#[doc(hidden)]
pub use search::Search;
#[doc(hidden)]
pub use subwords::for_each_hash;
#[doc(hidden)]
pub use table::Parts;
pub use table::Vectors;

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
