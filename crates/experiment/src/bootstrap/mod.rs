//! The arms' metrics on test rows that are drawn again, with the fitted models held fixed.
//!
//! Each draw is judged at its split's own share of positives, so that a metric such as the cost
//! does not move with the number of positives that happened to be drawn.

mod classes;
mod curves;
mod draws;
mod kept;

use rayon::prelude::*;
use steelyard_data::Seed;
use steelyard_metrics::Costs;

use self::curves::{DrawnCurves, DrawnRow, NOTHING, add_multiple};
pub(crate) use self::draws::DRAWS;
use self::draws::{Draws, PerDraw, Side};
pub(crate) use self::kept::{KeptArm, KeptFit, KeptSplit};
use crate::classes::equivalent_positives;
use crate::measure::{ByClass, Measures, loss_of_row};
use crate::metric::Basis;
use crate::test_rows::TestRows;
use crate::{Metric, Problem};

pub(crate) struct Bootstrap {
    splits: Vec<KeptSplit>,
    draws: Draws,
    pub(crate) measures: Measures,
    arms: usize,
    class_count: usize,
    costs: Option<Costs>,
    /// How many distinct positives were tested, or what the rows of many classes are worth in them.
    pub(crate) positives: usize,
    /// And how many distinct rows.
    pub(crate) rows: usize,
}

/// Some metrics of every arm in every draw, as means over the splits.
pub(crate) struct DrawnMetrics {
    metrics: Vec<Metric>,
    /// By arm, then metric. NaN where a value is undefined or was not asked for.
    values: Vec<PerDraw>,
}

impl DrawnMetrics {
    /// One value for each draw; none if the metric was not asked for.
    pub(crate) fn of(&self, arm: usize, metric: Metric) -> &[f64] {
        let place = self.metrics.iter().position(|&known| known == metric);
        place.map_or(&[], |place| &self.values[arm * self.metrics.len() + place])
    }
}

/// One arm on one split.
struct DrawnArm {
    place: usize,
    /// By metric.
    values: Vec<PerDraw>,
    /// The share of the split's positives that each draw counts.
    weights: PerDraw,
}

/// Whether the metrics of an arm are wanted in a draw.
type IsWanted<'w> = &'w (dyn Fn(usize, usize) -> bool + Sync);

impl Bootstrap {
    pub(crate) fn new(
        problem: &Problem<'_>,
        splits: Vec<KeptSplit>,
        measures: Measures,
        arms: usize,
        seed: u64,
    ) -> Self {
        let mut is_tested = vec![false; problem.labels().rows()];
        splits.iter().flat_map(|split| &split.test.rows).for_each(|&row| is_tested[row] = true);
        let tested: Vec<usize> = (0..is_tested.len()).filter(|&row| is_tested[row]).collect();
        let draws = Draws::new(problem, &tested, Seed::new(seed).named("bootstrap"));
        let sizes: Vec<usize> = problem.rows_of_classes(&tested).iter().map(Vec::len).collect();
        let positives = match measures.scores_per_row {
            1 => sizes[0],
            _ => equivalent_positives(sizes.iter().map(|&size| size as f64)).ceil() as usize,
        };
        let (class_count, costs) = (sizes.len(), problem.costs().cloned());
        Self { splits, draws, measures, arms, class_count, costs, positives, rows: tested.len() }
    }

    pub(crate) fn rows_per_split(&self) -> f64 {
        self.splits.iter().map(|split| split.test.rows.len()).sum::<usize>() as f64
            / self.splits.len() as f64
    }

    /// The degrees of freedom of an interval.
    pub(crate) fn degrees(&self) -> usize {
        self.draws.degrees
    }

    /// In the population if its share was given, and otherwise in the test rows.
    pub(crate) fn share_of_positives(&self) -> f64 {
        let shares = self.splits.iter().map(|split| split.test.class_weights.share_of_positives());
        self.measures.prevalence.unwrap_or(shares.sum::<f64>() / self.splits.len() as f64)
    }

    /// On the rows that each draw takes.
    pub(crate) fn in_bag(&self, metrics: &[Metric]) -> DrawnMetrics {
        self.metrics(Side::InBag, metrics, &|_, _| true)
    }

    /// On the rows that each draw leaves, where `is_wanted(arm, draw)`.
    pub(crate) fn out_of_bag(&self, metrics: &[Metric], is_wanted: IsWanted<'_>) -> DrawnMetrics {
        self.metrics(Side::OutOfBag, metrics, is_wanted)
    }

    fn metrics(&self, side: Side, metrics: &[Metric], is_wanted: IsWanted<'_>) -> DrawnMetrics {
        if self.measures.scores_per_row > 1 {
            return self.metrics_of_classes(side, metrics, is_wanted);
        }
        let is_needed = |fit: &KeptFit| {
            !metrics.is_empty()
                && fit.arms.iter().any(|arm| (0..DRAWS).any(|draw| is_wanted(arm.place, draw)))
        };
        let fits =
            self.splits.iter().flat_map(|split| split.fits.iter().map(|fit| (&split.test, fit)));
        let fits: Vec<_> = fits.filter(|(_, fit)| is_needed(fit)).collect();
        let drawn: Vec<Vec<DrawnArm>> = fits
            .par_iter()
            .map(|(test, fit)| self.of_fit(test, fit, side, metrics, is_wanted))
            .collect();

        let mut sums = vec![[0.0; DRAWS]; self.arms * metrics.len()];
        let mut weights = sums.clone();
        for arm in drawn.iter().flatten() {
            for (slot, values) in (arm.place * metrics.len()..).zip(&arm.values) {
                for draw in (0..DRAWS).filter(|&draw| !values[draw].is_nan()) {
                    sums[slot][draw] += arm.weights[draw] * values[draw];
                    weights[slot][draw] += arm.weights[draw];
                }
            }
        }
        let means = sums
            .iter()
            .zip(&weights)
            .map(|(sums, weights)| std::array::from_fn(|draw| sums[draw] / weights[draw]));
        DrawnMetrics { metrics: metrics.to_vec(), values: means.collect() }
    }

    fn of_fit(
        &self,
        test: &TestRows,
        fit: &KeptFit,
        side: Side,
        metrics: &[Metric],
        is_wanted: IsWanted<'_>,
    ) -> Vec<DrawnArm> {
        let row = |place: usize| DrawnRow {
            score: fit.scores[place],
            is_positive: test.is_positive[place],
            weight: test.weight(place),
            counts: self.draws.counts(test.rows[place], side),
        };
        let cuts: Vec<f64> = fit.arms.iter().map(|arm| arm.cut).collect();
        let curves = DrawnCurves::new((0..test.rows.len()).map(row).collect(), &cuts);
        let weights: PerDraw = std::array::from_fn(|draw| {
            curves.class_weights(draw).positives / test.class_weights.positives
        });
        let has_both_classes =
            |draw: usize| weights[draw] > 0.0 && curves.class_weights(draw).negatives > 0.0;

        let mut drawn: Vec<DrawnArm> = fit
            .arms
            .iter()
            .map(|arm| DrawnArm { place: arm.place, values: Vec::new(), weights })
            .collect();
        for &metric in metrics {
            let share = self
                .measures
                .prevalence_for(metric)
                .unwrap_or(test.class_weights.share_of_positives());
            // The arms of a fit share its curve.
            let mut of_curve = [None; DRAWS];
            for (arm, drawn) in fit.arms.iter().zip(&mut drawn) {
                let losses = self.losses(test, arm, side, metric);
                let mut value = |draw: usize| match metric.basis() {
                    _ if !has_both_classes(draw) || !is_wanted(arm.place, draw) => None,
                    Basis::Decisions => {
                        let counts = curves.at_cut(arm.cut, draw).at_prevalence(share).ok()?;
                        self.measures.of_decisions(metric, &counts).ok()
                    }
                    Basis::Ranking | Basis::MatchedPoint => {
                        *of_curve[draw].get_or_insert_with(|| {
                            self.measures.of_curve(metric, &curves.curve(draw, share)).ok()
                        })
                    }
                    Basis::Probabilities => {
                        let losses = losses.as_ref()?;
                        let losses = ByClass {
                            positives: losses.positives[draw],
                            negatives: losses.negatives[draw],
                        };
                        losses.mean_loss(curves.class_weights(draw), share).ok()
                    }
                };
                drawn.values.push(std::array::from_fn(|draw| value(draw).unwrap_or(f64::NAN)));
            }
        }
        drawn
    }

    /// Each class's summed loss, if the metric is one of probabilities and the arm has them.
    fn losses(
        &self,
        test: &TestRows,
        arm: &KeptArm,
        side: Side,
        metric: Metric,
    ) -> Option<ByClass<PerDraw>> {
        let log_odds = arm.log_odds.as_ref().filter(|_| metric.basis() == Basis::Probabilities)?;
        let mut sums = NOTHING;
        for (place, (&odds, &is_positive)) in log_odds.iter().zip(&test.is_positive).enumerate() {
            let loss = test.weight(place) * loss_of_row(metric, odds, is_positive);
            add_multiple(sums.of_mut(is_positive), loss, self.draws.counts(test.rows[place], side));
        }
        Some(sums)
    }
}
