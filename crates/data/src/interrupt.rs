use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;

thread_local! {
    static WATCHED: OnceCell<Interrupt> = const { OnceCell::new() };
}

/// What unwinds from a checkpoint to [`Interrupt::run`].
struct Stop;

/// A way to stop long work from another thread, as on Ctrl-C in a host program.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Runs `work` on a pool of its own, with `threads` threads or, for 0, one for each core.
    ///
    /// # Errors
    /// [`Error::Interrupted`] if [`raise`](Self::raise) stopped it; or if no thread could start.
    pub fn run<T: Send>(
        &self,
        threads: usize,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, Error> {
        let pool = self.pool(threads)?;
        match catch_unwind(AssertUnwindSafe(|| pool.install(work))) {
            Ok(value) => Ok(value),
            Err(payload) if payload.is::<Stop>() => Err(Error::Interrupted),
            Err(payload) => resume_unwind(payload),
        }
    }

    /// A pool to keep for many pieces of work. Once this is raised, they unwind at a checkpoint.
    ///
    /// # Errors
    /// If no thread could start.
    pub fn pool(&self, threads: usize) -> Result<rayon::ThreadPool, Error> {
        let watched = self.clone();
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| WATCHED.with(|cell| _ = cell.set(watched.clone())))
            .build()
            .map_err(|error| Error::Threads(error.to_string()))
    }

    /// Asks the work to stop at its next checkpoint.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Marks a place where work may stop. Outside an interrupt's pool it does nothing.
    pub fn checkpoint() {
        if WATCHED.with(|cell| cell.get().is_some_and(|watched| watched.0.load(Ordering::Relaxed)))
        {
            // Unwinding spares every kernel an error path; unlike a panic it prints nothing.
            resume_unwind(Box::new(Stop));
        }
    }
}
