//! How far a difference between two arms can be trusted.

use std::collections::BTreeMap;

use steelyard_stats::{CorrectedT, Summary};

use crate::bootstrap::DrawnMetrics;
use crate::group_sizes::GroupSizes;
use crate::{Arm, Contrast, Metric};

/// Differences this small, beside the largest, are rounding.
const ROUNDING: f64 = 1e-12;

/// Where standard errors come from.
pub(crate) enum Uncertainty<'d> {
    /// The spread between random splits, widened for their overlap as Nadeau and Bengio do.
    BetweenSplits {
        test_over_train: f64,
        /// For each distinct test set, the splits that test it.
        distinct: Vec<Vec<usize>>,
        groups: Option<GroupSizes>,
    },
    /// The spread between paired draws of the test rows, with the fitted models held fixed.
    BetweenDraws { drawn: &'d DrawnMetrics, degrees: usize },
}

/// What tells how much one split's evidence overlaps with the others'.
#[derive(Clone, Copy)]
pub(crate) struct SplitFacts {
    pub(crate) test_over_train: f64,
    /// Equal for splits that test the same rows. Only groups make that likely.
    pub(crate) test_hash: Option<u64>,
}

/// A mean difference, and its standard error with the degrees of freedom.
struct Difference {
    mean: Option<f64>,
    spread: Option<(f64, usize)>,
}

impl Uncertainty<'_> {
    pub(crate) fn between_splits(splits: &[SplitFacts], groups: Option<GroupSizes>) -> Self {
        let ratios = splits.iter().map(|split| split.test_over_train);
        let mut distinct: Vec<Vec<usize>> = Vec::new();
        let mut places: BTreeMap<u64, usize> = BTreeMap::new();
        for (number, split) in splits.iter().enumerate() {
            let place =
                *places.entry(split.test_hash.unwrap_or(number as u64)).or_insert(distinct.len());
            distinct.resize(distinct.len().max(place + 1), Vec::new());
            distinct[place].push(number);
        }
        Self::BetweenSplits {
            test_over_train: ratios.sum::<f64>() / splits.len() as f64,
            distinct,
            groups,
        }
    }

    /// Whether any difference can have an interval.
    pub(crate) fn gives_intervals(&self) -> bool {
        match self {
            Self::BetweenSplits { distinct, .. } => distinct.len() > 1,
            Self::BetweenDraws { .. } => true,
        }
    }

    /// The arm at `ours` less the one at `theirs`, before any correction for many comparisons.
    pub(crate) fn contrast(
        &self,
        arms: &[Arm],
        [ours, theirs]: [usize; 2],
        metric: Metric,
    ) -> Contrast {
        match self.difference(arms, ours, Some(theirs), metric) {
            Difference { mean: Some(mean), spread: Some((standard_error, degrees)) } => {
                let CorrectedT { low, high, p, .. } =
                    CorrectedT::of_estimate(mean, standard_error, degrees);
                let [difference, low, high, p] = [mean, low, high, p].map(Some);
                Contrast { difference, low, high, p, ..Contrast::default() }
            }
            Difference { mean, .. } => Contrast {
                difference: mean,
                reason: Some(
                    "an interval needs two splits on which both values are defined".into(),
                ),
                ..Contrast::default()
            },
        }
    }

    /// The standard error of that contrast or, without `theirs`, of the arm's own mean; 0 if there
    /// is none.
    pub(crate) fn standard_error(
        &self,
        arms: &[Arm],
        ours: usize,
        theirs: Option<usize>,
        metric: Metric,
    ) -> f64 {
        self.difference(arms, ours, theirs, metric)
            .spread
            .map_or(0.0, |(standard_error, _)| standard_error)
    }

    /// Without `theirs`, the difference is from 0.
    fn difference(
        &self,
        arms: &[Arm],
        ours: usize,
        theirs: Option<usize>,
        metric: Metric,
    ) -> Difference {
        let values =
            |place: usize| arms[place].metrics.get(&metric).map_or(&[][..], |of| &of.values);
        let on_split = |split: usize| {
            gap(
                values(ours)[split]?,
                theirs.map_or(Some(0.0), |theirs| *values(theirs).get(split)?)?,
            )
        };
        let by_split: Vec<Option<f64>> = (0..values(ours).len()).map(on_split).collect();
        let mean = mean_of(by_split.iter().flatten().copied());
        let spread = match self {
            Self::BetweenSplits { test_over_train, distinct, groups } => {
                // A test set that comes up again is the same evidence, and counts once.
                let of_set = |splits: &Vec<usize>| {
                    mean_of(splits.iter().flat_map(|&split| *by_split.get(split)?))
                };
                let by_set: Vec<f64> = distinct.iter().flat_map(of_set).collect();
                let independent =
                    groups.map_or(by_set.len(), |groups| groups.count.min(by_set.len()));
                let widening = (1.0 / independent as f64 + test_over_train).sqrt();
                let most_degrees = groups.map_or(usize::MAX, GroupSizes::degrees);
                standard_deviation(&by_set)
                    .map(|sd| (sd * widening, most_degrees.min(by_set.len() - 1)))
            }
            Self::BetweenDraws { drawn, degrees } => {
                let in_draw = |(draw, &value): (usize, &f64)| {
                    gap(value, theirs.map_or(0.0, |theirs| drawn.of(theirs, metric)[draw]))
                };
                let by_draw: Vec<f64> =
                    drawn.of(ours, metric).iter().enumerate().flat_map(in_draw).collect();
                // A bootstrap of few units gives their variance with n, and not n − 1, below.
                let widening = (1.0 + 1.0 / *degrees as f64).sqrt();
                standard_deviation(&by_draw).map(|sd| (sd * widening, *degrees))
            }
        };
        Difference { mean, spread }
    }
}

/// `None` if either value is NaN.
fn gap(ours: f64, theirs: f64) -> Option<f64> {
    let gap = ours - theirs;
    let is_rounding = gap.abs() <= ROUNDING * ours.abs().max(theirs.abs());
    (!gap.is_nan()).then_some(if is_rounding { 0.0 } else { gap })
}

fn mean_of(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then_some(sum / count)
}

fn standard_deviation(values: &[f64]) -> Option<f64> {
    Summary::of(values)?.sd
}
