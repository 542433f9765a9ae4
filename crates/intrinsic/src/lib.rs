//! Tests of word vectors that need no training.
//!
//! ```
//! use phrasemark_intrinsic::{Analogies, AnalogyRules};
//! use phrasemark_vectors::Vectors;
//!
//! let vectors = Vectors::new(["a", "b", "c", "d"], 3, vec![1., 0., 0., 0., 1., 0., 0., 0., 1., -1., 1., 1.])?;
//! let questions = Analogies::read(phrasemark_io::Lines::from_bytes("questions", "a b c d\na b c zz")?)?;
//! let answers = questions.answer(&vectors, &AnalogyRules::default(), phrasemark_simd::Level::best());
//! assert_eq!(answers, [Some(true), None]);
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod analogy;
mod phrases;
mod ratings;
mod similarity;

pub use analogy::{Analogies, AnalogyRules, Question};
pub use phrases::{PhraseScore, Phrases};
pub use similarity::RatedPairs;

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
