//! Input and output for every phrasemark crate: one error type that names the file and line,
//! readers that detect compression and text encoding, and writers that either finish or leave
//! nothing.
//!
//! ```
//! use phrasemark_io::Lines;
//!
//! let mut lines = Lines::from_bytes("note.txt", b"\xef\xbb\xbfcaf\xe9\r\n".to_vec())?;
//! assert_eq!(lines.read()?.map(|line| line.text), Some("café"));
//! # Ok::<(), phrasemark_io::Error>(())
//! ```
//!
//! The default features `tar` and `zip` read those archives. Without them, an archive is an error.

mod archive;
mod atomic;
mod checkpoint;
mod compress;
mod encoding;
mod error;
mod failed_reader;
mod gate;
mod input;
pub mod internal;
mod json;
mod lines;
mod message;
mod multistream;
mod own_output;
mod paths;
mod pipe;
mod stream;

pub use atomic::AtomicFile;
pub use checkpoint::Checkpoint;
pub use error::{Error, Result};
pub use gate::Gate;
pub use input::Input;
pub use lines::{Line, Lines};
pub use own_output::is_own_output;
pub use stream::Reader;

/// A progress callback, called with the units done and the total, which is 0 if it is unknown.
///
/// An error from it, such as [`Error::Interrupted`], ends the job with that error.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) -> Result<()> + Sync);

#[cfg(test)]
mod tests;
