//! Splits raw text into sentences and tokens, and keeps where each stands in the text.

mod locate;
mod tokenise;
mod typography;

pub use locate::{Located, locate};
#[doc(hidden)]
pub use tokenise::split;
#[doc(hidden)]
pub use typography::push_plain;

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
