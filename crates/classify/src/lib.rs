//! Trains the classifiers of `classify train`, which `phrasemark-runtime` then runs.
//!
//! It also has the two classification tasks of Yin and Schütze (2014), by logistic regression.
//! Animacy asks whether a mention is animate, given the words on either side of it. Paraphrase
//! identification asks whether two sentences mean the same.
//!
//! ```
//! use phrasemark_classify::Pairs;
//! use phrasemark_io::Lines;
//!
//! let rows = "1\t1\t2\t\"Go, he said.\tHe said go.\n0\t3\t4\tNo.\"\tYes.\n";
//! let pairs = Pairs::read(Lines::from_bytes("rows", rows)?)?;
//! assert_eq!(pairs.pairs[0].sentences[0], "\"Go, he said.");
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod animacy;
mod coreference;
pub mod internal;
mod learner;
mod logistic;
mod markables;
mod matching;
mod pair_classifier;
mod pair_table;
mod pairs;
mod representation;
mod sentence_sums;

pub use animacy::classify_animacy;
pub use coreference::{Coreference, Document};
pub use learner::{ClassWeights, ClassifierSettings, HeldOut};
pub use logistic::Outcome;
pub use markables::{Form, Markable};
pub use matching::match_paraphrases;
pub use pairs::{Pair, Pairs};
pub use representation::Representation;
pub use sentence_sums::classify_paraphrases;

#[cfg(test)]
mod tests;
