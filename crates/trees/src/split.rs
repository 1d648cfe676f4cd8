//! Splitting: a node's histogram in, its best split out.
//!
//! Rows with the total gradient G and hessian H have the merit G² / (H + l2), and a split's gain is
//! its children's merit less their parent's. With 0 or 1 as the gradient, 1 as the hessian and no
//! l2, that is the fall in Gini impurity, so forests use it too.

use std::ops::Range;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::bins::{Code, Column, GAP};
use crate::sums::{Sums, Units};
use crate::tree::Side;

/// What a split must satisfy, and which splits are tried.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules {
    /// The fewest rows in a leaf.
    pub(crate) least_rows: usize,
    /// The penalty on the squares of the leaves' values.
    pub(crate) l2: f64,
    /// The most thresholds tried in a numeric column: evenly spaced, from a random start.
    pub(crate) thresholds: usize,
    /// The fewest rows that a level needs in a node; with fewer it goes where gaps go.
    pub(crate) least_level_rows: usize,
    /// Added to a level's hessian when levels are ordered, so that rare ones are not extreme.
    pub(crate) level_smoothing: f64,
    /// The most levels that one split sends left.
    pub(crate) most_levels: usize,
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

/// Finds splits, and owns the buffers for doing so.
pub(crate) struct Splitter {
    pub(crate) rules: Rules,
    pub(crate) units: Units,
    /// The bins that the categorical splits of the current tree send left.
    pub(crate) listed: Vec<Code>,
    /// The levels of the current column, each after its sort key.
    order: Vec<(f64, Code)>,
}

impl Splitter {
    pub(crate) fn new(rules: Rules, units: Units) -> Self {
        Self { rules, units, listed: Vec::new(), order: Vec::new() }
    }

    /// Replaces `best` if `column` has a split that gains more. `bins` sum to `total`.
    ///
    /// Returns whether the node's rows differ in this column.
    pub(crate) fn improve(
        &mut self,
        best: &mut Option<Split>,
        (column, kind): (usize, &Column),
        bins: &[Sums],
        total: Sums,
        random: &mut Xoshiro256PlusPlus,
    ) -> bool {
        let parent = self.merit(total);
        // A gain within rounding error of zero is none.
        let to_beat = parent + best.as_ref().map_or(parent * 1e-12, |split| split.gain);
        let first = bins.iter().position(|bin| !bin.is_empty());
        if first.is_none_or(|first| bins[first] == total) {
            return false;
        }
        let found = match kind {
            Column::Numeric(_) => self.numeric(bins, total, to_beat, random),
            Column::Categorical(_) => self.categorical(bins, total, to_beat),
        };
        if let Some((merit, left, test)) = found {
            *best = Some(Split { column, test, gain: merit - parent, left });
        }
        true
    }

    fn merit(&self, sums: Sums) -> f64 {
        self.units.gradient(sums).powi(2) / (self.units.hessian(sums) + self.rules.l2)
    }

    /// The merit of two children, or 0 if one is too small.
    fn merit_of_children(&self, left: Sums, total: Sums) -> f64 {
        let right = total - left;
        let smaller = self.units.rows(left).min(self.units.rows(right));
        if smaller < self.rules.least_rows { 0.0 } else { self.merit(left) + self.merit(right) }
    }

    fn numeric(
        &self,
        bins: &[Sums],
        total: Sums,
        mut to_beat: f64,
        random: &mut Xoshiro256PlusPlus,
    ) -> Option<(f64, Sums, Test)> {
        let in_gaps = bins[usize::from(GAP)];
        let lowest = 1 + bins[1..].iter().position(|bin| !bin.is_empty())?;
        let highest = bins.iter().rposition(|bin| !bin.is_empty())?;
        let stride = (highest - lowest).div_ceil(self.rules.thresholds).max(1);
        let mut last =
            lowest + if stride > 1 { random.random_range(0..stride as u32) as usize } else { 0 };

        let mut best = None;
        let mut consider = |left: Sums, last: usize, gaps: Side| {
            let merit = self.merit_of_children(left, total);
            if merit > to_beat {
                (to_beat, best) = (merit, Some((left, last, gaps)));
            }
        };
        let (mut below, mut next) = (Sums::default(), lowest);
        while last < highest {
            below = bins[next..=last].iter().fold(below, |sum, &bin| sum + bin);
            consider(below, last, Side::Right);
            if !in_gaps.is_empty() {
                consider(below + in_gaps, last, Side::Left);
            }
            (next, last) = (last + 1, last + stride);
        }
        if !in_gaps.is_empty() {
            consider(total - in_gaps, bins.len() - 1, Side::Right);
        }

        let (left, mut last, mut gaps) = best?;
        if stride == 1 {
            // Thresholds among empty bins split these rows alike; the middle one is the safest.
            last += bins[last + 1..].iter().take_while(|bin| bin.is_empty()).count() / 2;
        }
        if in_gaps.is_empty() && self.units.rows(left) > self.units.rows(total - left) {
            // No row here has a gap, so later gaps follow the majority.
            gaps = Side::Left;
        }
        Some((to_beat, left, Test::UpTo { last: last as Code, gaps }))
    }

    /// Orders the levels by their mean gradient, and tries sending either end of the order left.
    fn categorical(
        &mut self,
        bins: &[Sums],
        total: Sums,
        mut to_beat: f64,
    ) -> Option<(f64, Sums, Test)> {
        let (rules, units) = (self.rules, self.units);
        let node_mean = units.gradient(total) / units.hessian(total);
        self.order.clear();
        for (code, &bin) in bins.iter().enumerate().skip(1) {
            if units.rows(bin) >= rules.least_level_rows {
                let excess = units.gradient(bin) - node_mean * units.hessian(bin);
                let key = excess / (units.hessian(bin) + rules.level_smoothing);
                self.order.push((key, code as Code));
            }
        }
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        let levels = self.order.len();
        let mut best = None;
        let (mut lowest, mut highest) = (Sums::default(), Sums::default());
        for count in 1..=levels.min(rules.most_levels) {
            lowest += bins[usize::from(self.order[count - 1].1)];
            highest += bins[usize::from(self.order[levels - count].1)];
            for (left, places) in [(lowest, 0..count), (highest, levels - count..levels)] {
                let merit = self.merit_of_children(left, total);
                if merit > to_beat {
                    (to_beat, best) = (merit, Some((left, places)));
                }
            }
        }

        let (left, places) = best?;
        let start = self.listed.len();
        self.listed.extend(self.order[places].iter().map(|&(_, code)| code));
        self.listed[start..].sort_unstable();
        Some((to_beat, left, Test::Among(start..self.listed.len())))
    }
}
