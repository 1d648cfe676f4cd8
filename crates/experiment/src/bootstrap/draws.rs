//! How often each draw takes each row.

use std::collections::BTreeMap;

use rand_distr::{Distribution, Poisson};
use steelyard_data::Seed;

use crate::Problem;
use crate::group_sizes::GroupSizes;

/// The number of draws.
pub(crate) const DRAWS: usize = 200;
/// Rows, or groups, are dealt into at most this many units for each class. More would cost time
/// and would hardly change an interval.
const MOST_UNITS: usize = 250;
/// Neighbouring times are joined into at most this many periods, as they tend to be alike.
const MOST_PERIODS: usize = 40;
/// With fewer distinct times than this among the test rows, rows are drawn and not periods.
const FEWEST_PERIODS: usize = 5;

/// One number for each draw.
pub(crate) type PerDraw = [f64; DRAWS];

/// The rows that a draw takes, as often as it takes them, or those that it leaves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    InBag,
    OutOfBag,
}

/// Rows are drawn in units: a row, a group or a period, with all its repeats together. Each draw
/// takes each unit a Poisson number of times, with a mean of 1.
pub(super) struct Draws {
    /// For each row of the problem.
    unit_of: Vec<usize>,
    in_bag: Vec<PerDraw>,
    out_of_bag: Vec<PerDraw>,
    /// Of an interval that rests on these units.
    pub(super) degrees: usize,
}

impl Draws {
    /// `tested` are the distinct rows that any split tests.
    pub(super) fn new(problem: &Problem<'_>, tested: &[usize], seed: Seed) -> Self {
        let mut unit_of = vec![0; problem.labels().rows()];
        let periods = problem.times().and_then(|times| periods(times, tested));
        // One group alone would be the same in every draw.
        let has_several =
            |groups: &&[usize]| tested.iter().any(|&row| groups[row] != groups[tested[0]]);
        let units = match (problem.groups().filter(has_several), periods) {
            (None, Some(periods)) => periods,
            (groups, _) => dealt(problem, groups, tested),
        };
        tested.iter().zip(&units).for_each(|(&row, &unit)| unit_of[row] = unit);

        let (mut random, poisson) = (seed.stream(), Poisson::new(1.0));
        let mut count = || poisson.as_ref().map_or(1.0, |poisson| poisson.sample(&mut random));
        let last_unit = units.into_iter().max().unwrap_or(0);
        let in_bag: Vec<PerDraw> =
            (0..=last_unit).map(|_| std::array::from_fn(|_| count())).collect();
        let out_of_bag =
            in_bag.iter().map(|counts| counts.map(|count| f64::from(count == 0.0))).collect();
        let degrees = GroupSizes::of(problem, tested, |row| unit_of[row]).degrees();
        Self { unit_of, in_bag, out_of_bag, degrees }
    }

    pub(super) fn counts(&self, row: usize, side: Side) -> &PerDraw {
        match side {
            Side::InBag => &self.in_bag[self.unit_of[row]],
            Side::OutOfBag => &self.out_of_bag[self.unit_of[row]],
        }
    }
}

/// Each tested row's unit. Each class is dealt apart, and a group with the first that it has.
fn dealt(problem: &Problem<'_>, groups: Option<&[usize]>, tested: &[usize]) -> Vec<usize> {
    let (mut units, mut of_group) = (vec![0; problem.labels().rows()], BTreeMap::new());
    let mut first_free = 0;
    for class in problem.rows_of_classes(tested) {
        let mut dealt = 0;
        let mut next = || {
            dealt += 1;
            first_free + (dealt - 1) % MOST_UNITS
        };
        for row in class {
            units[row] = match groups {
                Some(groups) => *of_group.entry(groups[row]).or_insert_with(&mut next),
                None => next(),
            };
        }
        first_free += dealt.min(MOST_UNITS);
    }
    tested.iter().map(|&row| units[row]).collect()
}

/// Each tested row's period; `None` if there would be too few.
fn periods(times: &[f64], tested: &[usize]) -> Option<Vec<usize>> {
    let mut distinct: Vec<f64> = tested.iter().map(|&row| times[row]).collect();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    let count = distinct.len().min(MOST_PERIODS);
    let period =
        |&row: &usize| distinct.partition_point(|&time| time < times[row]) * count / distinct.len();
    (count >= FEWEST_PERIODS).then(|| tested.iter().map(period).collect())
}
