//! Intrinsic evaluation of word vectors: analogies, word similarity and phrase similarity.
//!
//! ```
//! use phrasemark_intrinsic::{Analogies, AnalogyRules};
//! use phrasemark_io::Lines;
//! use phrasemark_simd::Level;
//! use phrasemark_vectors::Vectors;
//!
//! let values = vec![1., 0., 0., 0., 1., 0., 0., 0., 1., -1., 1., 1.];
//! let vectors = Vectors::new(["a", "b", "c", "d"], 3, values)?;
//! let questions = Analogies::read(Lines::from_bytes("questions", "a b c d\na b c zz")?)?;
//! let answers = questions.answer(&vectors, &AnalogyRules::default(), Level::best());
//! assert_eq!(answers, [Some(true), None]);
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod analogy;
mod arithmetic;
pub mod internal;
mod phrases;
mod ratings;
mod similarity;

pub use analogy::{Analogies, AnalogyRules, Question};
pub use phrases::{PhraseScore, Phrases};
pub use similarity::RatedPairs;

#[cfg(test)]
mod tests;
