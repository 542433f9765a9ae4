//! Runs a trained phrasemark model inside your program.
//!
//! ```
//! # #[cfg(not(feature = "english"))]
//! # fn main() {}
//! # #[cfg(feature = "english")]
//! fn main() -> Result<(), phrasemark_runtime::Error> {
//!     let tagger = phrasemark_runtime::Tagger::english()?;
//!     for entity in tagger.tag("Ada Lovelace lived in London.") {
//!         println!("{}: {} ({})", entity.kind, entity.text, entity.score);
//!     }
//!     Ok(())
//! }
//! ```
//!
//! That is the built-in tagger, which the feature `english` adds. For a model of your own, give its
//! file to [`Tagger::from_bytes`] or [`Classifier::from_bytes`], from `include_bytes!` or
//! [`std::fs::read`].
//!
//! This crate is all of phrasemark's inference code: the tokeniser, the features, the network and
//! the decoder. It opens no files, starts no threads, reads no clock and links no C library. A
//! [`Tagger`] or a [`Classifier`] is `Send` and `Sync`, and each call has its own scratch space, so
//! threads can share one.
//!
//! The optional feature `serde` makes [`Entity`], [`Span`], [`Feature`], [`ScoredLabel`] and
//! [`DecidingWord`] serialisable.

mod any_model;
mod api;
mod classifier;
mod compact;
mod container;
mod dot;
mod embeddings;
#[cfg(feature = "english")]
mod english;
mod error;
mod floats;
pub mod internal;
mod matching;
mod span;
mod tagger;
mod text;

pub use api::Tagger;
pub use classifier::api::{Classifier, WrongTextCount};
pub use classifier::explanation::DecidingWord;
pub use classifier::prediction::{Prediction, ScoredLabel};
pub use error::Error;
pub use phrasemark_simd::Level;
pub use span::{Entity, ScoredSpan, Span};
pub use tagger::Feature;
pub use text::{LineBreaks, Located, locate};
