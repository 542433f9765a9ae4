//! What phrasemark's own crates share. **This module is outside the stability promise**, and may
//! change in any release.

pub use crate::atomic::{discard_unfinished, scratch_folder, sweep_abandoned, write_atomically};
pub use crate::compress::{unpacked_name, write_packed};
pub use crate::encoding::{decode, decode_as};
pub use crate::error::{Context, check_range};
pub use crate::input::{for_each_member, into_single_file, is_archive, open_bulk};
pub use crate::json::read_json;
pub use crate::lines::new_line;
pub use crate::message::{excerpt, printable, suggestion, thousands};
pub use crate::own_output::is_report_file;
pub use crate::paths::{is_standard_stream, list_folder};
pub use crate::pipe::PAUSE;
pub use crate::stream::BulkRead;

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");
