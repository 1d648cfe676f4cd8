//! The share of a fit or a study that is done, and the time that is left.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use indicatif::{HumanDuration, ProgressBar};

use crate::terminal::{notify, progress, styled};

/// A wait of this many seconds is announced where there is no bar.
const LONG_WAIT: f64 = 90.0;
/// The estimate of the work counts for as much as this many seconds of measured speed.
const TRUST_IN_ESTIMATE: f64 = 3.0;
/// The seconds between two announcements, at least.
const QUIET_SPELL: f64 = 15.0;
/// A wait is announced again if the end has moved by this factor.
const SURPRISE: f64 = 1.5;
/// The steps of the bar.
const STEPS: u64 = 1000;

static SHOWN: Mutex<Option<Shown>> = Mutex::new(None);

struct Shown {
    bar: ProgressBar,
    start: Instant,
    /// What would be quicker.
    advice: &'static str,
    /// The work that earlier tasks had done, once that is known.
    earlier: Option<f64>,
    announcer: Announcer,
}

fn shown() -> MutexGuard<'static, Option<Shown>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` with a bar on a terminal, and elsewhere with a note if it will take minutes.
pub(crate) fn while_showing<T>(
    doing: &'static str,
    advice: &'static str,
    work: impl FnOnce() -> T,
) -> T {
    let (bar, announcer) = (progress(doing), Announcer::default());
    *shown() = Some(Shown { bar, start: Instant::now(), advice, earlier: None, announcer });
    let result = work();
    *shown() = None;
    result
}

/// Takes the work that is done and the work that is expected, in rough seconds on one core.
pub(crate) fn show(done: f64, expected: f64) {
    let mut shown = shown();
    let Some(Shown { bar, start, advice, earlier, announcer }) = &mut *shown else { return };
    let earlier = *earlier.get_or_insert(done);
    let elapsed = start.elapsed().as_secs_f64();
    let left = seconds_left(elapsed, done - earlier, expected - done, rayon::current_num_threads());
    if bar.is_hidden() {
        let note = |minutes: f64| format!("about {minutes:.0} minutes are left; {advice}");
        return notify(announcer.minutes(elapsed, left).map(note).as_slice());
    }
    if bar.length().is_none() {
        styled(bar.clone(), "{msg} {wide_bar} {percent}%, about {prefix} left").set_length(STEPS);
    }
    let step = (STEPS as f64 * (done - earlier) / (expected - earlier)) as u64;
    if step != bar.position() || step == 0 {
        bar.set_prefix(HumanDuration(std::time::Duration::from_secs(left as u64 + 1)).to_string());
        bar.set_position(step);
    }
}

/// At first the work is taken to be as estimated, on all threads; soon the measured speed prevails.
fn seconds_left(elapsed: f64, done: f64, to_do: f64, threads: usize) -> f64 {
    let assumed_work = TRUST_IN_ESTIMATE * threads as f64;
    to_do.max(0.0) * (elapsed + TRUST_IN_ESTIMATE) / (done + assumed_work)
}

/// Decides when a long wait is worth a line.
#[derive(Default)]
struct Announcer {
    /// When the last line was written, and the whole time that it foretold.
    last: Option<(f64, f64)>,
}

impl Announcer {
    fn minutes(&mut self, elapsed: f64, left: f64) -> Option<f64> {
        let whole = elapsed + left;
        let is_news = self.last.is_none_or(|(when, foretold)| {
            elapsed >= when + QUIET_SPELL && (whole / foretold).max(foretold / whole) >= SURPRISE
        });
        (left >= LONG_WAIT && is_news).then(|| {
            self.last = Some((elapsed, whole));
            left / 60.0
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_gives_way_to_the_measured_speed() {
        assert_eq!(seconds_left(0.0, 0.0, 600.0, 2), 300.0);
        // After 297 s, a tenth of the assumed speed shows.
        assert_eq!(seconds_left(297.0, 54.0, 600.0, 2), 3000.0);
    }

    #[test]
    fn a_wait_of_minutes_is_announced_at_once_and_again_only_if_it_changes() {
        let mut announcer = Announcer::default();
        assert_eq!(announcer.minutes(0.0, 60.0), None);
        assert_eq!(announcer.minutes(1.0, 600.0), Some(10.0));
        assert_eq!(announcer.minutes(5.0, 1800.0), None);
        assert_eq!(announcer.minutes(60.0, 600.0), None);
        assert_eq!(announcer.minutes(60.0, 1800.0), Some(30.0));
    }
}
