//! How much memory there is, and refusing before it runs out.

use steelyard_data::OverBudget;
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{Error, Place, Result, quoted};

/// The bytes that this process may use: the least of the machine's memory, its control group's
/// limit and its limit on address space (`ulimit -v`).
pub fn available_memory() -> u64 {
    let limits = machine_limits().into_iter().flatten().chain([address_space_limit()]);
    limits.flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}

/// The machine's memory, a container's limit, and that of this process's own control group.
fn machine_limits() -> Option<[Option<u64>; 3]> {
    let (mut system, this) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let nothing = ProcessRefreshKind::nothing();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[this]), false, nothing);
    let own = system.process(this).and_then(Process::cgroup_limits);
    let [container, own] = [system.cgroup_limits(), own].map(|limits| Some(limits?.total_memory));
    Some([Some(system.total_memory()), container, own])
}

/// The limit of `ulimit -v`, in bytes.
#[cfg(unix)]
pub fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
pub fn address_space_limit() -> Option<u64> {
    None
}

/// Reads a number of bytes such as `2G`, `500MB` or `1.5GiB`. Units are powers of 1024.
///
/// # Errors
/// If the text is no size.
pub fn parse_size(text: &str) -> Result<u64> {
    parse_size::Config::new().with_binary().parse_size(text.trim()).map_err(|_| {
        Error::Argument(format!("{} is not a size; give one such as 500M or 2G", quoted(text)))
    })
}

/// The memory that reading one file may take.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget<'a> {
    pub(crate) file: &'a str,
    pub(crate) limit: u64,
}

impl Budget<'_> {
    /// Refuses a need beyond the limit. Needs are floats, so that no claimed size can overflow.
    pub(crate) fn check(self, bytes: f64, what: impl FnOnce() -> String) -> Result<()> {
        OverBudget::check(bytes, self.limit, what).map_err(|excess| {
            let problem = format!("{excess}; use fewer rows or columns, or raise --max-memory");
            Place::file(self.file).too_large(problem)
        })
    }

    /// Makes room for `more` items. It grows by a quarter, as doubling would waste address space.
    pub(crate) fn reserve<T>(self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() >= more {
            return Ok(());
        }
        items.try_reserve_exact(more.max(items.len() / 4)).map_err(|_| {
            let bytes = (items.len() as f64 + more as f64) * size_of::<T>() as f64;
            Place::file(self.file).too_large(format!(
                "the system refused {} of memory; use fewer rows or columns",
                OverBudget::size(bytes)
            ))
        })
    }
}
