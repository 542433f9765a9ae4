//! The two tasks of Yin and Schütze (2014), by logistic regression: is a mention animate, going by
//! the words on either side of it, and are two sentences paraphrases?
//!
//! ```
//! let rows = "1\t1\t2\t\"Go, he said.\tHe said go.\n0\t3\t4\tNo.\"\tYes.\n";
//! let pairs = phrasemark_classify::Pairs::read(phrasemark_io::Lines::from_bytes("rows", rows)?)?;
//! assert_eq!(pairs.pairs[0].sentences[0], "\"Go, he said.");
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod animacy;
mod coreference;
mod logistic;
mod markables;
mod matching;
mod pair_table;
mod paraphrase;

pub use animacy::{Representation, classify_animacy};
pub use coreference::{Coreference, Document};
pub use logistic::Outcome;
pub use markables::{Form, Markable};
pub use matching::match_paraphrases;
pub use paraphrase::{Pair, Pairs, classify_paraphrases};

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
