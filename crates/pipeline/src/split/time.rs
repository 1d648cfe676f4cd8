//! Splits that train on the past and test on what follows.

use super::Splitting;
use super::groups::without_shared_groups;
use super::scarce::second_largest;
use crate::{Error, Problem, Split};

/// The fewest rows of each class that are trained on. One alone has no spread.
const FEWEST_TRAINED_ON: usize = 2;

/// Consecutive spans of time, each tested after training on all before it. A span that cannot be
/// used, for want of a class on either side, is joined to the next or left out.
pub(super) fn splits(
    splitting: Splitting,
    problem: &Problem<'_>,
    times: &[f64],
    rows: &[usize],
) -> Vec<Split> {
    let mut splits: Vec<Split> = Vec::new();
    let starts = starts(splitting, problem, times, rows);
    let mut start = None;
    for (place, &next_start) in starts.iter().enumerate() {
        let from = *start.get_or_insert(next_start);
        let until = starts.get(place + 1).copied().unwrap_or(f64::INFINITY);
        let within = |span: std::ops::Range<f64>| {
            rows.iter().copied().filter(|&row| span.contains(&times[row])).collect()
        };
        let split =
            Split { training: within(f64::MIN..from - problem.gap), test: within(from..until) };
        let split = without_shared_groups(problem, split);
        // Of many classes, two must have enough to train on; any may come later, or have ceased.
        let fewest = |rows: &[usize]| {
            second_largest(problem.rows_of_classes(rows).iter().map(Vec::len).collect())
        };
        let classes_to_test = if problem.labels.class_count() > 2 { 1 } else { 2 };
        let tested = problem.rows_of_classes(&split.test);
        if fewest(&split.training) < FEWEST_TRAINED_ON {
            start = None;
        } else if tested.iter().filter(|rows| !rows.is_empty()).count() >= classes_to_test {
            splits.push(split);
            start = None;
        }
    }
    splits
}

/// The times at which the tested spans start, in ascending order.
fn starts(splitting: Splitting, problem: &Problem<'_>, times: &[f64], rows: &[usize]) -> Vec<f64> {
    let sorted_times = |rows: &[usize]| {
        let mut sorted: Vec<f64> = rows.iter().map(|&row| times[row]).collect();
        sorted.sort_by(f64::total_cmp);
        sorted
    };
    let (sorted, shares) = match splitting {
        // Spans with equally many rows outside the largest class give equally steady figures.
        Splitting::Folds { folds, .. } => {
            let mut classes = problem.rows_of_classes(rows);
            classes.sort_by_key(Vec::len);
            let rarer = &classes[..classes.len() - 1].concat();
            let folds = folds.min(rarer.len());
            let shares = (1..=folds).map(|span| span as f64 / (folds + 1) as f64);
            (sorted_times(rarer), shares.collect())
        }
        Splitting::Holdout { holdout, .. } => (sorted_times(rows), vec![1.0 - holdout]),
    };
    let mut starts: Vec<f64> =
        shares.iter().flat_map(|&share| nearest_change(&sorted, share)).collect();
    starts.dedup();
    starts
}

/// The time, after the first, before which a share of `sorted` lies that is nearest to `share`.
fn nearest_change(sorted: &[f64], share: f64) -> Option<f64> {
    let wanted = share * sorted.len() as f64;
    let changes = (1..sorted.len()).filter(|&place| sorted[place] > sorted[place - 1]);
    let gap = |place: &usize| (*place as f64 - wanted).abs();
    changes.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|place| sorted[place])
}

/// The rows that have the latest time.
pub(super) fn latest(times: &[f64], rows: &[usize]) -> Vec<usize> {
    let last = rows.iter().map(|&row| times[row]).fold(f64::MIN, f64::max);
    rows.iter().copied().filter(|&row| times[row] == last).collect()
}

/// Those of the `training` rows that come at least the gap before every `test` row.
pub(super) fn before_gap(
    problem: &Problem<'_>,
    mut training: Vec<usize>,
    test: &[usize],
) -> Result<Vec<usize>, Error> {
    let Some(times) = problem.times.filter(|_| problem.gap > 0.0) else { return Ok(training) };
    let first = test.iter().map(|&row| times[row]).fold(f64::MAX, f64::min);
    training.retain(|&row| times[row] < first - problem.gap);
    if second_largest(problem.rows_of_classes(&training).iter().map(Vec::len).collect())
        < FEWEST_TRAINED_ON
    {
        return Err(Error::Unsuited(
            "the gap before the test rows leaves too few rows to train on; give a shorter one"
                .into(),
        ));
    }
    Ok(training)
}
