//! Runs a job on other threads, while R's own watches for Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use steelyard::data::Interrupt;

/// How long an interrupt may wait to be seen.
const POLL: Duration = Duration::from_millis(50);

/// Runs `work` on `threads` threads or, for 0, on one for each core.
///
/// The threads end with the call, so a process that R forks afterwards misses none.
pub(crate) fn run<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> savvy::Result<T> {
    // savvy's hook prints through R, which only R's own thread may call.
    std::panic::set_hook(Box::new(|_| {}));
    let interrupt = &Interrupt::default();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let (is_running, has_ended) = channel::<()>();
        let worker = scope.spawn(move || {
            let _until_it_ends = is_running;
            interrupt.run(threads.min(cores), work)
        });
        let mut watched = Ok(());
        while watched.is_ok() && has_ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            // R acts on a pending interrupt here. savvy holds its jump back until we return.
            watched = savvy::eval_parse_text("base::Sys.sleep(0)").map(drop);
        }
        interrupt.raise();
        let outcome = worker.join();
        watched?;
        match outcome {
            Ok(result) => result.map_err(|cause| savvy::Error::new(cause.to_string())),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                Err(savvy::Error::new(format!("a fault in Steelyard; please report it: {cause}")))
            }
        }
    })
}
