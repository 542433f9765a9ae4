//! What every phrasemark crate needs at the edge: one error type that names file and line,
//! readers that take files as people save them, and writers that finish or leave nothing.
//!
//! ```
//! use phrasemark_io::Lines;
//!
//! let mut lines = Lines::from_bytes("note.txt", b"\xef\xbb\xbfcaf\xe9\r\n".to_vec())?;
//! assert_eq!(lines.read()?.map(|line| line.text), Some("café"));
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod archive;
mod atomic;
mod checkpoint;
mod error;
mod memory;
mod open;
mod pack;
mod stored;
mod text;

pub use atomic::{AtomicFile, discard_unfinished, sweep_abandoned, write_atomically};
pub use checkpoint::{Checkpoint, Keeper};
pub use error::{Context, Error, Result, excerpt, suggestion};
pub use memory::check_memory;
pub use open::{Input, Metered, Reader, list_folder};
pub use pack::{unpacked_name, write_packed};
pub use stored::{Kind, StoredReader, StoredWriter};
pub use text::{Line, Lines, decode, decode_as};

/// Told how much of a job is done, and how much there is in all (0 if unknown).
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

/// Writes a count with commas between thousands.
pub fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests;
