//! How far long work has come, for a host program to show.

use std::cell::{Cell, OnceCell};
use std::sync::{Arc, Mutex, PoisonError};

thread_local! {
    static WATCHER: OnceCell<Progress> = const { OnceCell::new() };
    /// What this thread's current task has not yet reported.
    static UNREPORTED: Cell<f64> = const { Cell::new(0.0) };
}

/// Adds up the work that is expected and done, on the threads that it watches.
///
/// Work is in rough seconds on one core. On other threads, reporting does nothing.
#[derive(Clone)]
pub struct Progress(Arc<Tally>);

struct Tally {
    /// The work done and the work expected.
    work: Mutex<(f64, f64)>,
    show: Box<dyn Fn(f64, f64) + Send + Sync>,
}

/// A part of a task, which any thread may report as done bit by bit.
pub struct ProgressShare {
    progress: Option<Progress>,
    work: f64,
}

impl Progress {
    /// Calls `show` with the work done and the work expected, whenever either grows.
    pub fn new(show: impl Fn(f64, f64) + Send + Sync + 'static) -> Self {
        Self(Arc::new(Tally { work: Mutex::default(), show: Box::new(show) }))
    }

    /// Counts what the calling thread reports from now on.
    pub fn watch_this_thread(&self) {
        WATCHER.with(|watcher| _ = watcher.set(self.clone()));
    }

    fn current() -> Option<Self> {
        WATCHER.with(|watcher| watcher.get().cloned())
    }

    fn add(&self, done: f64, expected: f64) {
        let mut work = self.0.work.lock().unwrap_or_else(PoisonError::into_inner);
        *work = (work.0 + done, work.1 + expected);
        (self.0.show)(work.0, work.1);
    }

    /// Announces work that [`task`](Self::task)s will do.
    pub fn expect(work: f64) {
        if let Some(progress) = Self::current() {
            progress.add(0.0, work);
        }
    }

    /// Runs a task that stands for so much of the announced `work`.
    pub fn task<T>(work: f64, run: impl FnOnce() -> T) -> T {
        let outer = UNREPORTED.replace(work);
        let result = run();
        Self::share(1.0).advance(1.0);
        UNREPORTED.set(outer);
        result
    }

    /// Runs a part of the current task that stands for so much `work`, or for all that is left.
    pub fn subtask<T>(work: f64, run: impl FnOnce() -> T) -> T {
        let work = work.min(UNREPORTED.get());
        UNREPORTED.set(UNREPORTED.get() - work);
        Self::task(work, run)
    }

    /// Runs a part that stands for this `share` of what is left of the current task.
    pub fn part<T>(share: f64, run: impl FnOnce() -> T) -> T {
        Self::subtask(share * UNREPORTED.get(), run)
    }

    /// Takes this `share` of what is left of the current task, to be reported by the caller.
    pub fn share(share: f64) -> ProgressShare {
        let work = share * UNREPORTED.get();
        UNREPORTED.set(UNREPORTED.get() - work);
        ProgressShare { progress: Self::current().filter(|_| work > 0.0), work }
    }
}

impl ProgressShare {
    /// Reports this `fraction` of it as done.
    pub fn advance(&self, fraction: f64) {
        if let Some(progress) = &self.progress {
            progress.add(fraction * self.work, 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_tasks_report_their_work_once() {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let shown = seen.clone();
        Progress::new(move |done, all| shown.lock().unwrap().push((done, all))).watch_this_thread();
        Progress::expect(10.0);
        Progress::task(10.0, || {
            Progress::subtask(4.0, || Progress::share(0.5).advance(1.0));
            Progress::part(0.5, || ());
        });
        let expected = [0.0, 2.0, 4.0, 7.0, 10.0].map(|done| (done, 10.0));
        assert_eq!(*seen.lock().unwrap(), expected);
    }
}
