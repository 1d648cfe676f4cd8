//! Runs work on a pool, while the calling thread waits without the GIL and watches for Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::ThreadPool;
use steelyard::data::Interrupt;

use crate::error::BadInput;

/// How long a signal may wait to be seen.
const POLL: Duration = Duration::from_millis(50);
/// The most pools that are kept for later calls.
const MOST_IDLE: usize = 4;

/// Each call has a pool to itself, so that interrupting one leaves the others alone. This is
/// locked only under the GIL, and so never at the moment of a `fork`.
static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

struct Pool {
    threads: ThreadPool,
    interrupt: Interrupt,
    /// The number of threads asked for; 0 is one for each core.
    size: usize,
    process: u32,
}

impl Pool {
    fn take(_: Python<'_>, size: usize) -> Result<Self, BadInput> {
        let process = std::process::id();
        if let Ok(mut idle) = IDLE.try_lock() {
            // A forked child inherits pools without their threads. Dropping one could deadlock.
            idle.extract_if(.., |pool| pool.process != process).for_each(std::mem::forget);
            if let Some(place) = idle.iter().rposition(|pool| pool.size == size) {
                return Ok(idle.remove(place));
            }
        }
        let interrupt = Interrupt::default();
        Ok(Self { threads: interrupt.pool(size)?, interrupt, size, process })
    }

    fn keep(self, _: Python<'_>) {
        if let Ok(mut idle) = IDLE.try_lock() {
            idle.push(self);
            if idle.len() > MOST_IDLE {
                idle.remove(0);
            }
        }
    }
}

/// Runs `work` on `threads` threads or, for 0, on one for each core.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce() -> Result<T, BadInput> + Send,
) -> PyResult<T> {
    let pool = Pool::take(py, threads)?;
    let outcome = py.detach(|| {
        let (sender, receiver) = channel();
        pool.threads.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
            wait_for(&receiver).inspect_err(|_| pool.interrupt.raise())
        })
    })?;
    pool.keep(py);
    Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic))?)
}

fn wait_for<T>(outcome: &Receiver<T>) -> PyResult<T> {
    loop {
        match outcome.recv_timeout(POLL) {
            Ok(outcome) => return Ok(outcome),
            // Python cannot be entered while it shuts down, as it may under a daemon thread.
            Err(_) => Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))?,
        }
    }
}
