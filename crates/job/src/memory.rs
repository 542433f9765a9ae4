//! Refuses work that cannot fit in memory, before the system kills it an hour later.

use phrasemark_io::internal::thousands;
use phrasemark_io::{Error, Result};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Any machine has this much, so the system is not asked.
const SURELY_FITS: u64 = 256 << 20;

/// The free memory, within the limit of this process's container or cluster job. Swap does not
/// count: rows are visited at random, so a swapping run would never end.
fn available() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let free_in_group = free_in_cgroup(&mut system).unwrap_or(u64::MAX);
    let free = system.available_memory().min(free_in_group);
    // A system that does not report its memory gives 0.
    (free > 0).then_some(free)
}

/// The control group's limit, less what this process uses. The group's own figure for free memory
/// is too low, because it counts cached files as used.
fn free_in_cgroup(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let memory_only = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    let process = system.process(pid)?;
    let limit = process.cgroup_limits()?.total_memory;
    Some(limit.saturating_sub(process.memory()))
}

/// Whether the allocator would give this much, and an eighth more for stacks and waste. No page is
/// touched.
fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let has_room = usize::try_from(bytes + bytes / 8)
        .is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&mut probe);
    has_room
}

/// An error if `work` needs more bytes than are free. `remedy` names the settings to change.
pub fn check_memory(work: &str, bytes: u64, remedy: &str) -> Result<()> {
    if bytes <= SURELY_FITS {
        return Ok(());
    }
    let needed = thousands(bytes >> 20);
    let limit = match available() {
        Some(free) if free < bytes => format!("{} MiB are free", thousands(free >> 20)),
        _ if !can_reserve(bytes) => "this process's limit (`ulimit`) allows less".into(),
        _ => return Ok(()),
    };
    Err(Error::Settings(format!(
        "{work} needs about {needed} MiB of memory, and {limit}; {remedy}"
    )))
}
