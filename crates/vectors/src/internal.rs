//! What phrasemark's own crates share. **This module is outside the stability promise**, and may
//! change in any release.

pub use phrasemark_runtime::internal::{NgramLengths, for_each_ngram_hash};

pub use crate::search::Search;
pub use crate::table::{digest, shared_embeddings, with_subwords};
pub use crate::write::check_output_path;

/// A digest of this crate's source, for cache keys. Look-up is in the runtime, which has its own.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
