//! The built-in English base and tagger.

use std::sync::{Arc, OnceLock};

use phrasemark_english::{BASE, TAGGER};
use phrasemark_simd::Level;

use crate::any_model::TaggerFile;
use crate::compact::base::Base;
use crate::error::Error;

/// The base, which is read once.
pub fn english_base() -> Result<Arc<Base>, Error> {
    static READ: OnceLock<Result<Arc<Base>, Error>> = OnceLock::new();
    READ.get_or_init(|| Base::from_bytes(BASE).map(Arc::new))
        .clone()
}

/// The tagger.
pub fn english_tagger(level: Level) -> Result<TaggerFile, Error> {
    TaggerFile::from_bytes(TAGGER, Some(english_base()?), level)
}

/// A digest of both, for cache keys.
pub fn english_digest() -> String {
    blake3::Hasher::new()
        .update(BASE)
        .update(TAGGER)
        .finalize()
        .to_string()
}
