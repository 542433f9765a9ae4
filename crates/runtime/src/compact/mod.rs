//! The compact tagger: a small quantised BiLSTM-CRF, usually on top of a frozen base.
//!
//! 1. [`text`] indexes a group of passages by their distinct words.
//! 2. [`encoder`] gives each token, word and passage its [`inputs`]. With a [`base`], these include
//!    its [`knowledge`] of words and names, and what its own network makes of each token.
//! 3. A [`head`]'s [`network`] scores each tag. The base's [`advice`] and the votes of a word's
//!    other mentions adjust the scores, and a CRF finds the entities.
//!
//! A stored tagger gives the same tags only if it gets the same keys and inputs, so a change to
//! either needs a new format of [`file`].

pub(crate) mod advice;
pub(crate) mod base;
mod cell;
mod context;
pub(crate) mod encoder;
pub(crate) mod file;
pub(crate) mod frequencies;
pub(crate) mod head;
pub(crate) mod inputs;
pub(crate) mod key;
pub(crate) mod key_index;
pub(crate) mod knowledge;
pub(crate) mod lexicon;
pub(crate) mod linear;
pub(crate) mod model;
pub(crate) mod network;
mod recurrence;
pub(crate) mod rows;
pub(crate) mod spelling;
pub(crate) mod text;
pub(crate) mod vector_map;
pub(crate) mod word_vectors;

#[cfg(test)]
mod tests;
