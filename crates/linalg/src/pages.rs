//! Large buffers. Touching fresh memory 4 KiB at a time can cost more than the arithmetic on it.

/// `count` zeros, on huge pages where the system gives them on request.
pub(crate) fn zeros(count: usize) -> Vec<f64> {
    #[allow(unused_mut, reason = "only Linux takes advice")]
    let mut values = vec![0.0; count];
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&mut values);
    values
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "advice on a mapping has no safe binding")]
fn ask_for_huge_pages(values: &mut [f64]) {
    use rustix::mm::{Advice, madvise};

    const HUGE: usize = (2 << 20) / size_of::<f64>();
    let start = values.as_ptr().align_offset(HUGE * size_of::<f64>());
    let (pages, _) = values.get_mut(start..).unwrap_or_default().as_chunks_mut::<HUGE>();
    if !pages.is_empty() {
        // SAFETY: the range is borrowed from `values`, and this advice never changes contents.
        // A refusal only leaves the pages small.
        _ = unsafe {
            madvise(pages.as_mut_ptr().cast(), size_of_val(pages), Advice::LinuxHugepage)
        };
    }
}
