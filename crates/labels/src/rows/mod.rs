//! Files with a token on each row, as in CoNLL.
//!
//! `detect` finds a file's `schema` from a sample, with the help of `tag_columns` and `id_columns`.
//! The `reader` then has `parse` read each row, and `segmenter` follow sentences and documents.

mod cells;
mod detect;
mod id_columns;
mod parse;
mod prose;
mod reader;
mod sample;
mod schema;
mod segmenter;
mod tag_columns;

pub(crate) use self::prose::{holds_tagged_tokens, holds_tokens};
pub use self::reader::{ColumnRow, RowReader, RowRole};
