//! What phrasemark's own crates share. **This module is outside the stability promise**, and may
//! change in any release.

/// A digest of this crate's source, for cache keys. Inference is in the runtime, which has its own.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
