//! Labels as annotation tools save them: a record, a row or a file for each text.
//!
//! The `reader` turns each of those into a `document`, by way of `brat`, `inline`, `lists` or
//! `json_stream`. Rows of lists become JSON records, which `record` and `record_labels` interpret.
//! `resolve` finds spans in their text, and `align` gives each token its tag.

mod align;
mod brat;
mod document;
mod inline;
mod json_spans;
mod json_stream;
mod lists;
mod names;
mod reader;
mod record;
mod record_labels;
mod resolve;

pub use self::brat::brat_partner;
pub use self::document::Document;
pub(crate) use self::inline::detect_joiner;
pub(crate) use self::json_stream::{MAX_JSON_BYTES, is_json};
pub(crate) use self::lists::settle_lists;
pub use self::names::tag_names;
pub use self::reader::DocumentReader;
