//! A BiLSTM-CRF (Lample et al. 2016) over word vectors, and any further [`Feature`]s.
//!
//! Candle holds the weights and drives the backward pass. Each layer is one custom operation with
//! its own gradient, since stock operations step an LSTM several times more slowly.

mod adam;
mod affine;
mod clues;
mod crf;
mod features;
mod inputs;
mod lstm;
mod network;
mod packing;
mod settings;
mod tag_set;
mod tagger;
mod tensors;
mod training;
mod viterbi;
mod votes;

pub(crate) use features::PASSAGE;
pub use settings::{Feature, Settings};
pub use tagger::Tagger;
pub use training::{Epoch, Training};

type Rng = rand::rngs::Xoshiro256PlusPlus;

#[cfg(test)]
mod tests;
