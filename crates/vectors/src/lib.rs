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

// TRANSITIONAL: use phrasemark_vectors::internal::{the same names}
pub use internal::{SOURCE_DIGEST, Search};

// TRANSITIONAL: use phrasemark_vectors::internal::for_each_ngram_hash, with NgramLengths
/// Hashes each n-gram of a word.
pub fn for_each_hash(word: &[u8], [shortest, longest]: [u32; 2], visit: impl FnMut(u32)) {
    internal::for_each_ngram_hash(word, internal::NgramLengths { shortest, longest }, visit);
}

// TRANSITIONAL: use phrasemark_vectors::internal::with_subwords, with NgramLengths
impl Vectors {
    /// Adds the vectors of n-grams.
    pub fn with_subwords(
        self,
        [shortest, longest]: [u32; 2],
        values: Vec<f32>,
    ) -> phrasemark_io::Result<Self> {
        internal::with_subwords(self, internal::NgramLengths { shortest, longest }, values)
    }
}

// TRANSITIONAL: use phrasemark_vectors::internal::check_output_path
impl Format {
    /// Refuses an output that cannot be written.
    pub fn check_output(path: &std::path::Path) -> phrasemark_io::Result<()> {
        internal::check_output_path(path)
    }
}

#[cfg(test)]
mod tests;
