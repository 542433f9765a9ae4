//! The classifier of texts and of pairs: a linear model over terms and word vectors.
//!
//! 1. [`tokens`] splits each text.
//! 2. An [`encoder`] turns the tokens into sparse [`terms`] and dense columns. There is one for a
//!    single text, one for a pair, and one for the context of a mention.
//! 3. The [`weights`] give each class a margin, and the [`calibration`] turns margins into scores.
//!
//! A stored classifier gives the same answers only if it gets the same features, so a change to any
//! needs a new format of [`file`].

pub(crate) mod api;
pub(crate) mod calibration;
pub(crate) mod context_encoder;
pub(crate) mod encoder;
pub(crate) mod explanation;
pub(crate) mod file;
pub(crate) mod model;
pub(crate) mod pair_encoder;
pub(crate) mod prediction;
pub(crate) mod terms;
pub(crate) mod text_encoder;
pub(crate) mod tokens;
mod vectors;
pub(crate) mod weights;

#[cfg(test)]
mod tests;
