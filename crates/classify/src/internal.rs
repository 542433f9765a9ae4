//! What phrasemark's own crates share. **This module is outside the stability promise**, and may
//! change in any release.

pub use crate::learner::{Record, TextsUse, Training, context_examples, pair_examples};

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
