//! Word embeddings in memory, and the rule by which a word finds its vector.

mod lookup;
mod spelling;
mod subwords;
mod table;
mod vocabulary;

pub use lookup::Lookup;
pub use spelling::Digits;
pub use subwords::{NgramLengths, Subwords, for_each_ngram_hash};
pub use table::Embeddings;
pub use vocabulary::Vocabulary;
