//! The full tagger, a BiLSTM-CRF (Lample et al. 2016) that keeps whole word vectors in floating
//! point. The [compact](crate::compact) tagger shares its tags, decoder, votes and windows.
//!
//! Tokens pass through these stages, which [`model`] joins together:
//!
//! 1. [`features`] gives each token some word vectors and some sparse features.
//! 2. [`encoder`] turns those into one input vector.
//! 3. [`network`] gives each token a score for every tag.
//! 4. [`votes`] lets the mentions of a word in a passage adjust each other's scores.
//! 5. [`viterbi`] finds the best legal sequence of tags, and [`marginals`] scores its entities.

pub(crate) mod affine;
pub(crate) mod encoder;
pub(crate) mod feature_table;
pub(crate) mod features;
pub(crate) mod file;
pub(crate) mod lstm;
mod marginals;
pub(crate) mod model;
pub(crate) mod network;
pub(crate) mod packing;
pub(crate) mod passages;
pub(crate) mod tag_set;
pub(crate) mod viterbi;
pub(crate) mod votes;
pub(crate) mod windows;

pub use features::Feature;

#[cfg(test)]
mod tests;
