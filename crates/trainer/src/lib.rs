//! Trains word vectors without data races, so the result is the same on any number of threads.
//!
//! ```
//! use phrasemark_corpus::{EncodedCorpus, Source};
//! use phrasemark_simd::Level;
//! use phrasemark_trainer::{Model, Settings, Training};
//!
//! let text = [Source::bytes("text", "flights to [[New York]] leave daily\n".repeat(10))];
//! let folder = std::env::temp_dir();
//! let no_progress = &|_, _| Ok(());
//! let options = Default::default();
//! let spelling = Default::default();
//! let corpus = EncodedCorpus::temporary(&text, &options, spelling, &folder, no_progress)?;
//!
//! let settings = Settings::default();
//! let training = Training::new(&corpus, Model::SphraseR, &settings, 1, Level::best());
//! let trained = training.run(no_progress)?;
//! assert_eq!(trained.vectors.len(), 6);
//! assert_eq!(trained.vectors.dim(), 100);
//! # Ok::<(), phrasemark_io::Error>(())
//! ```
//!
//! A [`Model`] is a way to make (target, context) pairs, in the module `pairs`. An [`Objective`] is
//! a way to train on them, in `negative_sampling` or `softmax`. Work runs on the current rayon
//! pool.

mod checkpoint;
pub mod internal;
mod job;
mod memory;
mod model;
mod negative_sampling;
mod pairs;
mod random;
mod rows;
mod settings;
mod softmax;
mod summary;
mod training;

pub use model::Model;
pub use pairs::list_pairs;
pub use settings::{Objective, Settings, Subwords};
pub use summary::Summary;
pub use training::{Trained, Training};

#[cfg(test)]
mod tests;
