//! Splits raw text into sentences and tokens, and keeps where each stands in the text.

mod locate;
mod sentences;
mod tokenise;
mod typography;
mod unspaced;
mod web;

pub use locate::{Located, locate, locate_with};
#[doc(hidden)]
pub use tokenise::split;
#[doc(hidden)]
pub use typography::push_plain;
pub use unspaced::is_unspaced;

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;
