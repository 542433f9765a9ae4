//! How a front end follows long work, and stops it.

use phrasemark_io::Result;

/// The progress callback of one job, called with the units done and the total (0 if unknown).
///
/// An error from it stops the job. It is dropped when the job ends.
pub type Watcher = Box<dyn Fn(u64, u64) -> Result<()> + Sync>;

/// Follows a run's jobs. `()` ignores them.
pub trait Observer: Sync {
    /// Called when a job starts. Several may run at once.
    fn begin(&self, label: &str) -> Watcher;
}

impl Observer for () {
    fn begin(&self, _: &str) -> Watcher {
        Box::new(|_, _| Ok(()))
    }
}
