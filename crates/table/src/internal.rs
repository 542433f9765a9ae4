//! What phrasemark's other crates need from this one.
//!
//! Nothing here is covered by the stability promise: it may change in any release.

pub use crate::candidate::commonest;
pub use crate::parser::Parser;
pub use crate::sample::Replay;

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
