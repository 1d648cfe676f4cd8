//! What is left for work under a limit on address space (`ulimit -v`). Such a limit also counts
//! what threads reserve and hardly touch.

use std::io::IsTerminal;

use steelyard::formats::{address_space_limit, parse_size};

/// The program, its libraries and its first thread.
const PROGRAM: u64 = 48 << 20;
/// A further thread's stack, and the arena that glibc's allocator reserves for it.
const THREAD: u64 = 68 << 20;
/// The least buffer that faer reserves on each thread that multiplies matrices.
const LEAST_PRODUCT_BUFFER: u64 = 16 << 20;

/// That buffer is twice a core's share of the largest cache.
fn product_buffer() -> u64 {
    let about_cache = |fact: &str| {
        std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/{fact}")).ok()
    };
    let sharing = |level: &str| {
        let mask = about_cache(&format!("{level}/shared_cpu_map"))?;
        Some(mask.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum::<u32>())
    };
    let share = || {
        let size = parse_size(&about_cache("index3/size")?).ok()?;
        (size * u64::from(sharing("index0")?)).checked_div(sharing("index3")?.into())
    };
    (2 * share().unwrap_or(0)).max(LEAST_PRODUCT_BUFFER)
}

/// All the cores, unless what so many threads reserve would take over a third of the limit.
pub(crate) fn default_threads() -> usize {
    let Some(limit) = address_space_limit() else { return 0 };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ((limit / 3 / (THREAD + product_buffer())) as usize).clamp(1, cores)
}

fn room_beside(mapped: u64, per_thread: impl Fn() -> u64) -> u64 {
    let Some(limit) = address_space_limit() else { return u64::MAX };
    let threads = rayon::current_num_threads() as u64;
    // The first thread is one of the pool. On a terminal, another one draws the progress.
    let further = threads - 1 + u64::from(std::io::stderr().is_terminal());
    let reserved = PROGRAM + mapped + further * THREAD + threads * per_thread();
    // Vectors that grow reserve more than they fill.
    limit.saturating_sub(reserved) / 5 * 4
}

/// The bytes that work may take, beside a `mapped` file.
pub(crate) fn room(mapped: u64) -> u64 {
    room_beside(mapped, || 0)
}

/// The same, for work that multiplies matrices.
pub(crate) fn room_beside_products(mapped: u64) -> u64 {
    room_beside(mapped, product_buffer)
}
