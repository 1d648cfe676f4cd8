//! Runs work on a pool, while the calling thread waits without the GIL and watches for Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::ThreadPool;
use steelyard_data::Interrupt;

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

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The thread that called from Python, as the pool's threads see it. It is sent errands, and
/// then `None` when the work is over.
#[derive(Clone)]
pub(crate) struct Caller(Sender<Option<Errand>>);

impl Caller {
    /// Has that thread run `errand`. An error ends all the work, and the answer is then `None`.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = channel();
        let errand: Errand = Box::new(move |py| errand(py).map(|value| _ = reply.send(value)));
        self.0.send(Some(errand)).ok()?;
        answer.recv().ok()
    }
}

/// Runs `work` on `threads` threads or, for 0, on one for each core.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&Caller) -> Result<T, BadInput> + Send,
) -> PyResult<T> {
    let pool = Pool::take(py, threads)?;
    let mut outcome = None;
    py.detach(|| {
        let (sender, errands) = channel();
        pool.threads.in_place_scope(|scope| {
            scope.spawn(|_| {
                let caller = Caller(sender);
                outcome = Some(catch_unwind(AssertUnwindSafe(|| work(&caller))));
                _ = caller.0.send(None);
            });
            serve(errands).inspect_err(|_| pool.interrupt.raise())
        })
    })?;
    pool.keep(py);
    match outcome.expect("a scope waits for its work") {
        Ok(result) => Ok(result?),
        Err(panic) => resume_unwind(panic),
    }
}

/// Returning drops the errands that are still queued, which frees the threads that wait on them.
fn serve(errands: Receiver<Option<Errand>>) -> PyResult<()> {
    loop {
        match errands.recv_timeout(POLL) {
            Ok(None) => return Ok(()),
            Ok(Some(errand)) => Python::attach(errand)?,
            // Python cannot be entered while it shuts down, as it may under a daemon thread.
            Err(_) => Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))?,
        }
    }
}
