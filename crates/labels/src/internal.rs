//! What phrasemark's other crates need from this one: the streaming readers, and tags.
//!
//! Nothing here is covered by the stability promise: it may change in any release.

pub use crate::annotations::{Document, DocumentReader, brat_partner};
pub use crate::convert::as_cell;
pub use crate::dataset::warn_of_new_kinds;
pub use crate::request::{Request, Wanted};
pub use crate::rows::{ColumnRow, RowReader, RowRole};
pub use crate::sentences::{ScoredSentence, TagSource, read_sentences};
pub use crate::source::{Source, Untagged, is_labelled};
pub use crate::tagged::TaggedToken;
pub use crate::tags::{Place, Tag, bioes, spans};
pub use crate::tokens::TokenReader;

// TRANSITIONAL: use phrasemark_runtime::internal::TextSpan
pub use phrasemark_runtime::internal::TextSpan;

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
