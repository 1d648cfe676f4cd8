//! Running decoders that panic on some kinds of damage, instead of returning an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// Whether this thread is inside [`contained`].
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// The result of `decode`, or `None` if it panicked. Such a panic prints nothing.
pub(super) fn contained<T>(decode: impl FnOnce() -> T) -> Option<T> {
    // Only the process-wide hook can keep a panic quiet. This one passes on all others.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |report| {
            if !IS_DECODING.get() {
                earlier(report);
            }
        }));
    });
    let was_decoding = IS_DECODING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    result.ok()
}
