//! Trains word vectors with no races: the same bytes on any number of threads.
//!
//! A model is a way to make (target, context) pairs (`pairs`). One loop (`blocks`) sorts the pairs
//! into blocks over shards of the vocabulary (`shards`), and runs blocks that share no shard side
//! by side (`schedule`) through one kernel (`update`). The SPhrase paper's own objective touches every shard at
//! each step, so it has a loop of its own (`softmax`). Work runs on the current rayon pool.
//!
//! ```
//! use phrasemark_corpus::{EncodedCorpus, Source};
//! use phrasemark_trainer::{Model, Settings, Training};
//!
//! let text = [Source::bytes("text", "flights to [[New York]] leave daily\n".repeat(10))];
//! let corpus = EncodedCorpus::temporary(&text, &Default::default(), Default::default(), &std::env::temp_dir(), &|_, _| Ok(()))?;
//! let trained = Training::new(&corpus, Model::SphraseR, &Settings::default(), 1, phrasemark_simd::Level::best()).run(&|_, _| Ok(()))?;
//! assert_eq!((trained.vectors.len(), trained.vectors.dim()), (6, 100));
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod blocks;
mod memory;
mod model;
mod pairs;
mod random;
mod resume;
mod schedule;
mod settings;
mod shards;
mod softmax;
mod subwords;
mod train;
mod update;

pub use model::Model;
pub use pairs::list_pairs;
pub use settings::{Objective, Settings, Subwords};
pub use train::{Summary, Trained, Training};

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
