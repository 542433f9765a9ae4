//! What phrasemark's own crates share. **This module is outside the stability promise**, and may
//! change in any release.

pub use phrasemark_runtime::internal::{NgramLengths, for_each_ngram_hash};

pub use crate::formats::folder::{folder_files, is_model_folder};
use crate::formats::{Format, WordStorage};
pub use crate::search::Search;
pub use crate::table::{digest, shared_embeddings, with_subwords};
pub use crate::write::check_output_path;

/// A digest of this crate's source, for cache keys. Look-up is in the runtime, which has its own.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

/// Whether a format keeps its words in the file that [`Format::words_beside`] names.
pub fn has_word_list(format: Format) -> bool {
    format
        .spec()
        .is_ok_and(|spec| spec.words == WordStorage::SeparateList)
}
