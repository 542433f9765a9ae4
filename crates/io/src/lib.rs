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
mod gate;
mod json;
mod open;
mod own_output;
mod pack;
mod paths;
mod pipe;
mod text;

pub use atomic::AtomicFile;
#[doc(hidden)]
pub use atomic::{discard_unfinished, sweep_abandoned, write_atomically};
pub use checkpoint::Checkpoint;
#[doc(hidden)]
pub use error::{Context, excerpt, suggestion};
pub use error::{Error, Result};
pub use gate::Gate;
#[doc(hidden)]
pub use json::read_json;
pub use open::Input;
#[doc(hidden)]
pub use open::{PAUSE, Reader, list_folder};
pub use own_output::{is_own_output, is_report_file};
#[doc(hidden)]
pub use pack::{unpacked_name, write_packed};
pub use text::{Line, Lines};
#[doc(hidden)]
pub use text::{decode, decode_as};

/// Told how much of a job is done, and how much there is in all (0 if unknown).
///
/// An error from it, such as [`Error::Interrupted`], ends the job with that error.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) -> Result<()> + Sync);

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

/// Writes a count with commas between thousands.
#[doc(hidden)]
pub fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests;
