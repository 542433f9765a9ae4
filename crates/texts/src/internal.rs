//! What phrasemark's own crates share. **This module is outside the stability promise**, and may
//! change in any release.

pub use crate::aligned::{align, read_answers, read_both};
pub use crate::cells::{NONE, as_spreadsheet_text};
pub use crate::evaluation::{is_right, name_of_answer};
pub use crate::names::PAIRS as PAIR_NAMES;
pub use crate::reader::Reader;
pub use crate::record::{Field, FieldValue, Record};
pub use crate::set::{Counted, read_wanted};
pub use crate::wanted::{Hints, Need, Split, Wanted};

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
