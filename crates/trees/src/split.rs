//! Splitting: a node's histogram in, its best split out.
//!
//! Rows with the total gradient G and hessian H have the merit G² / (H + l2), and a split's gain is
//! its children's merit less their parent's. With 0 or 1 as the gradient, 1 as the hessian and no
//! l2, that is the fall in Gini impurity, so forests use it too.

use std::ops::Range;

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::bins::{Code, Column, GAP};
use crate::sums::{Sums, Units};
use crate::tree::Side;

/// The most levels that one split sends left.
const MOST_LISTED: usize = 64;

/// What a split must satisfy, and which splits are tried.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules {
    /// The fewest rows in a leaf.
    pub(crate) least_rows: usize,
    /// The penalty on the squares of the leaves' values.
    pub(crate) l2: f64,
    /// The most thresholds tried in a numeric column: evenly spaced, from a random start.
    pub(crate) thresholds: usize,
    /// Each level that a split lists after its first must gain this times the logarithm of the
    /// number of levels. Otherwise a column of many levels would win by chance.
    pub(crate) level_cost: f64,
}

/// Which bins go left.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Test {
    /// The bins from 1 to `last`.
    UpTo { last: Code, gaps: Side },
    /// The bins at these places of [`Splitter::listed`]. Gaps go right.
    Among(Range<usize>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Split {
    pub(crate) column: usize,
    pub(crate) test: Test,
    pub(crate) gain: f64,
    /// The sums of the rows that go left.
    pub(crate) left: Sums,
}

/// The search for one node's split.
pub(crate) struct Search {
    total: Sums,
    parent_merit: f64,
    /// The merit that the next split must exceed.
    best_merit: f64,
    best: Option<Split>,
    /// Whether any row has a gap in the column of the best threshold.
    has_gaps: bool,
}

impl Search {
    fn keep(&mut self, merit: f64, column: usize, left: Sums, test: Test) {
        self.best_merit = merit;
        self.best = Some(Split { column, test, gain: merit - self.parent_merit, left });
    }
}

/// Finds splits, and owns the buffers for doing so.
pub(crate) struct Splitter {
    pub(crate) rules: Rules,
    pub(crate) units: Units,
    /// For the first columns, the sign that the right child's value less the left's must have, or 0.
    pub(crate) monotone: Vec<i8>,
    /// The bins that the categorical splits of the current tree send left.
    pub(crate) listed: Vec<Code>,
    /// The levels of the current column, each after its sort key.
    order: Vec<(f64, Code)>,
}

impl Splitter {
    pub(crate) fn new(rules: Rules, units: Units) -> Self {
        Self { rules, units, monotone: Vec::new(), listed: Vec::new(), order: Vec::new() }
    }

    /// Starts the search of a node whose rows sum to `total`.
    pub(crate) fn search(&self, total: Sums) -> Search {
        let parent_merit = self.merit(total);
        // A gain within rounding error of zero is none.
        Search {
            total,
            parent_merit,
            best_merit: parent_merit * (1.0 + 1e-12),
            best: None,
            has_gaps: false,
        }
    }

    /// Tries the splits of one column, given its `cumulative` histogram.
    ///
    /// Returns whether the node's rows differ in this column.
    pub(crate) fn try_column(
        &mut self,
        search: &mut Search,
        column: usize,
        kind: &Column,
        cumulative: &[Sums],
        random: &mut Xoshiro256PlusPlus,
    ) -> bool {
        match kind {
            Column::Numeric(_) => self.try_thresholds(search, column, cumulative, random),
            Column::Categorical(_) => self.try_levels(search, column, cumulative),
        }
    }

    /// Ends a search. If no row of the node has a gap, later gaps are sent with the majority.
    pub(crate) fn finish(&self, search: Search) -> Option<Split> {
        let mut split = search.best?;
        if let Test::UpTo { gaps, .. } = &mut split.test
            && !search.has_gaps
            && 2 * self.units.rows(split.left) > self.units.rows(search.total)
        {
            *gaps = Side::Left;
        }
        Some(split)
    }

    fn merit(&self, sums: Sums) -> f64 {
        self.units.gradient(sums).powi(2) / (self.units.hessian(sums) + self.rules.l2)
    }

    /// The merit of two children, or 0 if one is too small.
    fn merit_of_children(&self, left: Sums, total: Sums) -> f64 {
        let right = total - left;
        let smaller = self.units.rows(left).min(self.units.rows(right));
        let merit = self.merit(left) + self.merit(right);
        std::hint::select_unpredictable(smaller < self.rules.least_rows, 0.0, merit)
    }

    pub(crate) fn direction(&self, column: usize) -> f64 {
        self.monotone.get(column).copied().unwrap_or(0).into()
    }

    fn keeps_direction(&self, column: usize, left: Sums, total: Sums) -> bool {
        let step =
            |sums: Sums| -self.units.gradient(sums) / (self.units.hessian(sums) + self.rules.l2);
        self.monotone.is_empty()
            || self.direction(column) * (step(total - left) - step(left)) >= 0.0
    }

    fn try_thresholds(
        &self,
        search: &mut Search,
        column: usize,
        cumulative: &[Sums],
        random: &mut Xoshiro256PlusPlus,
    ) -> bool {
        let (total, in_gaps) = (search.total, cumulative[usize::from(GAP)]);
        if !in_gaps.is_less_than(total) {
            return false;
        }
        let lowest = cumulative.partition_point(|&sums| !in_gaps.is_less_than(sums));
        let highest = cumulative.partition_point(|sums| sums.is_less_than(total));

        let mut consider = |left: Sums, last: usize, gaps: Side| {
            let merit = self.merit_of_children(left, total);
            if merit > search.best_merit && self.keeps_direction(column, left, total) {
                search.keep(merit, column, left, Test::UpTo { last: last as Code, gaps });
                search.has_gaps = !in_gaps.is_empty();
            }
        };
        for last in spaced(lowest..highest, self.rules.thresholds, random) {
            consider(cumulative[last] - in_gaps, last, Side::Right);
            if !in_gaps.is_empty() {
                consider(cumulative[last], last, Side::Left);
            }
        }
        if !in_gaps.is_empty() {
            consider(total - in_gaps, cumulative.len() - 1, Side::Right);
        }
        lowest < highest || !in_gaps.is_empty()
    }

    /// Orders the levels by their mean gradient, and tries sending either end of the order left.
    fn try_levels(&mut self, search: &mut Search, column: usize, cumulative: &[Sums]) -> bool {
        let (rules, units, total) = (self.rules, self.units, search.total);
        let bin = |code: Code| cumulative[usize::from(code)] - cumulative[usize::from(code) - 1];
        let node_mean = units.gradient(total) / units.hessian(total);
        self.order.clear();
        for code in 1..cumulative.len() as Code {
            let level = bin(code);
            if units.rows(level) >= rules.least_rows && level.is_less_than(total) {
                let excess = units.gradient(level) - node_mean * units.hessian(level);
                self.order.push((excess / (units.hessian(level) + rules.l2), code));
            }
        }
        sort_ends(&mut self.order);

        let levels = self.order.len();
        let cost = rules.level_cost * (levels as f64).ln();
        let (mut best_merit, mut best) = (search.best_merit, None);
        let (mut lowest, mut highest) = (Sums::default(), Sums::default());
        for count in 1..=levels.min(MOST_LISTED) {
            lowest += bin(self.order[count - 1].1);
            highest += bin(self.order[levels - count].1);
            for (left, places) in [(lowest, 0..count), (highest, levels - count..levels)] {
                let merit = self.merit_of_children(left, total) - cost * (count - 1) as f64;
                if merit > best_merit {
                    (best_merit, best) = (merit, Some((left, places)));
                }
            }
        }
        if let Some((left, places)) = best {
            let start = self.listed.len();
            self.listed.extend(self.order[places].iter().map(|&(_, code)| code));
            self.listed[start..].sort_unstable();
            search.keep(best_merit, column, left, Test::Among(start..self.listed.len()));
        }
        levels > 0
    }
}

/// At most `count` evenly spaced numbers of `range`, from a random start. The range is below 2¹⁶.
fn spaced(
    range: Range<usize>,
    count: usize,
    random: &mut Xoshiro256PlusPlus,
) -> impl Iterator<Item = usize> {
    /// Positions are fixed-point numbers with this many bits of fraction.
    const FRACTION: u32 = 16;

    let count = count.min(range.len()) as u32;
    let step = ((range.len() as u32) << FRACTION) / count.max(1);
    let start = ((u64::from(random.next_u32()) * u64::from(step)) >> u32::BITS) as u32;
    (0..count).map(move |place| range.start + ((start + place * step) >> FRACTION) as usize)
}

/// Sorts at least the [`MOST_LISTED`] levels at each end.
fn sort_ends(order: &mut [(f64, Code)]) {
    let by_key = |a: &(f64, Code), b: &(f64, Code)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if order.len() <= 2 * MOST_LISTED + 1 {
        return order.sort_unstable_by(by_key);
    }
    let (lowest, _, rest) = order.select_nth_unstable_by(MOST_LISTED, by_key);
    let (_, _, highest) = rest.select_nth_unstable_by(rest.len() - MOST_LISTED - 1, by_key);
    lowest.sort_unstable_by(by_key);
    highest.sort_unstable_by(by_key);
}
