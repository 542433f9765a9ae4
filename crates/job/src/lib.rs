//! What a long training job needs: a check that it fits in memory, checkpoints, and the container
//! in which checkpoints and models are written.
//!
//! Only the crates that train depend on this one. It is internal to phrasemark.

mod checkpointer;
mod memory;
mod stored;

pub use checkpointer::Checkpointer;
pub use memory::check_memory;
pub use stored::{FileKind, StoredReader, StoredWriter};
