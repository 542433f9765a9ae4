//! Refuses work that cannot fit in memory, before the system kills it an hour later.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result, thousands};

/// Any machine has this much, so the system is not asked.
const SURELY_FITS: u64 = 256 << 20;

/// The free memory, within the limit of this process's container or cluster job. Swap does not
/// count: rows are visited at random, so a swapping run would never end.
fn available() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    // A group's own figure for what is free takes its cached files as used.
    let left = system.process(own).and_then(|own| Some(own.cgroup_limits()?.total_memory.saturating_sub(own.memory())));
    Some(system.available_memory().min(left.unwrap_or(u64::MAX))).filter(|bytes| *bytes > 0)
}

/// An error if `work` needs more bytes than are free. `remedy` names the settings to change.
pub fn check_memory(work: &str, bytes: u64, remedy: &str) -> Result<()> {
    let Some(free) = (bytes > SURELY_FITS).then(available).flatten().filter(|free| *free < bytes) else {
        return Ok(());
    };
    let [needed, free] = [bytes, free].map(|bytes| thousands(bytes >> 20));
    Err(Error::Settings(format!("{work} needs about {needed} MiB of memory, and {free} MiB are free; {remedy}")))
}
