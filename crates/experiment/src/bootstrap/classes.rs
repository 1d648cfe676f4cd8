//! The draws of many classes. A rare class has few rows in one split, so the splits are pooled.

use rayon::prelude::*;
use steelyard_linalg::vectorised;
use steelyard_metrics::ClassConfusion;

use super::curves::add_multiple;
use super::draws::{DRAWS, PerDraw, Side};
use super::{Bootstrap, DrawnMetrics, IsWanted};
use crate::classes::{class_loss, of_confusion, scores_for};
use crate::metric::Basis;
use crate::test_rows::TestRows;
use crate::{ClassPredictions, Metric};

const ZEROS: PerDraw = [0.0; DRAWS];

/// One arm's predictions on each split.
type Splits<'b> = [(&'b TestRows, &'b ClassPredictions)];

/// One class against the rest, in every draw, summed over the splits.
struct RankingSums {
    /// The pairs of one of its rows and one of another class, and those that are rightly ordered.
    pairs: PerDraw,
    ordered_pairs: PerDraw,
    /// Its rows, and the sum of the precisions at them.
    rows: PerDraw,
    precisions: PerDraw,
}

impl Bootstrap {
    /// By class code, the weight of the test rows.
    pub(crate) fn class_weights(&self) -> Vec<f64> {
        let mut weights = vec![0.0; self.class_count];
        for test in self.splits.iter().map(|split| &split.test) {
            test.codes
                .iter()
                .enumerate()
                .for_each(|(place, &class)| weights[class] += test.weight(place));
        }
        weights
    }

    pub(super) fn metrics_of_classes(
        &self,
        side: Side,
        metrics: &[Metric],
        is_wanted: IsWanted<'_>,
    ) -> DrawnMetrics {
        let of_arm = |place: usize| {
            let splits = self.predictions_of(place);
            if splits.is_empty() || !(0..DRAWS).any(|draw| is_wanted(place, draw)) {
                return vec![[f64::NAN; DRAWS]; metrics.len()];
            }
            let has = |basis: Basis| metrics.iter().any(|metric| metric.basis() == basis);
            let confusions =
                if has(Basis::Decisions) { self.confusions(&splits, side) } else { Vec::new() };
            let classes = (0..self.class_count).filter(|_| has(Basis::Ranking));
            let rankings: Vec<RankingSums> =
                classes.map(|class| self.ranking(&splits, class, side)).collect();
            let of_metric = |&metric: &Metric| match metric {
                Metric::Auc => {
                    mean_ratio(rankings.iter().map(|sums| (&sums.ordered_pairs, &sums.pairs, 1.0)))
                }
                Metric::AveragePrecision => {
                    mean_ratio(rankings.iter().map(|sums| (&sums.precisions, &sums.rows, 1.0)))
                }
                Metric::Brier | Metric::LogLoss => self.mean_loss(&splits, metric, side),
                _ => std::array::from_fn(|draw| {
                    of_confusion(metric, &confusions[draw], self.costs.as_ref()).unwrap_or(f64::NAN)
                }),
            };
            metrics.iter().map(of_metric).collect()
        };
        DrawnMetrics {
            metrics: metrics.to_vec(),
            values: (0..self.arms).into_par_iter().flat_map_iter(of_arm).collect(),
        }
    }

    fn predictions_of(&self, place: usize) -> Vec<(&TestRows, &ClassPredictions)> {
        let found = self.splits.iter().flat_map(|split| {
            let arm = split.fits.iter().flat_map(|fit| &fit.arms).find(|arm| arm.place == place)?;
            Some((&split.test, arm.classes.as_ref()?))
        });
        found.collect()
    }

    /// Each draw's confusion, in which every class that was drawn has the weight of its test rows.
    fn confusions(&self, splits: &Splits<'_>, side: Side) -> Vec<ClassConfusion> {
        let (count, weights) = (self.class_count, self.class_weights());
        let mut cells = vec![vec![ZEROS; count]; count];
        for (test, predictions) in splits {
            for (place, (&truth, &predicted)) in
                test.codes.iter().zip(&predictions.predicted).enumerate()
            {
                add_multiple(
                    &mut cells[truth][predicted],
                    test.weight(place),
                    self.draws.counts(test.rows[place], side),
                );
            }
        }
        let of_draw = |draw: usize| {
            let mut confusion = ClassConfusion::empty(count);
            for (truth, cells) in cells.iter().enumerate() {
                let drawn: f64 = cells.iter().map(|cell| cell[draw]).sum();
                for (predicted, cell) in cells.iter().enumerate().filter(|_| drawn > 0.0) {
                    confusion.add(truth, predicted, weights[truth] * cell[draw] / drawn);
                }
            }
            confusion
        };
        (0..DRAWS).map(of_draw).collect()
    }

    fn mean_loss(&self, splits: &Splits<'_>, metric: Metric, side: Side) -> PerDraw {
        let (mut losses, mut drawn) =
            (vec![ZEROS; self.class_count], vec![ZEROS; self.class_count]);
        for (test, predictions) in
            splits.iter().filter(|(_, predictions)| predictions.has_probabilities)
        {
            for (place, &truth) in test.codes.iter().enumerate() {
                let (weight, counts) =
                    (test.weight(place), self.draws.counts(test.rows[place], side));
                add_multiple(
                    &mut losses[truth],
                    weight * class_loss(metric, predictions.scores.row(place), truth),
                    counts,
                );
                add_multiple(&mut drawn[truth], weight, counts);
            }
        }
        let classes = losses.iter().zip(&drawn).zip(self.class_weights());
        mean_ratio(classes.map(|((losses, drawn), weight)| (losses, drawn, weight)))
    }

    fn ranking(&self, splits: &Splits<'_>, class: usize, side: Side) -> RankingSums {
        let mut sums =
            RankingSums { pairs: ZEROS, ordered_pairs: ZEROS, rows: ZEROS, precisions: ZEROS };
        for (test, predictions) in splits.iter().filter(|(test, _)| test.codes.contains(&class)) {
            let scores = scores_for(&predictions.scores, class);
            let mut order: Vec<usize> = (0..scores.len()).collect();
            order.sort_unstable_by(|&a, &b| scores[b].total_cmp(&scores[a]).then(a.cmp(&b)));
            // The rows of the class, and of the others, that reach the score so far.
            let (mut own, mut others, mut misordered) = (ZEROS, ZEROS, ZEROS);
            for tied in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
                let before =
                    tied.iter().any(|&place| test.codes[place] == class).then_some((own, others));
                for &place in tied {
                    let reached = if test.codes[place] == class { &mut own } else { &mut others };
                    add_multiple(
                        reached,
                        test.weight(place),
                        self.draws.counts(test.rows[place], side),
                    );
                }
                let Some((own_before, others_before)) = &before else { continue };
                vectorised(
                    #[inline(always)]
                    || {
                        for draw in 0..DRAWS {
                            let new = own[draw] - own_before[draw];
                            // A tie counts half.
                            misordered[draw] += new * 0.5 * (others[draw] + others_before[draw]);
                            sums.precisions[draw] +=
                                new * own[draw] / (own[draw] + others[draw]).max(f64::MIN_POSITIVE);
                        }
                    },
                );
            }
            for draw in 0..DRAWS {
                sums.pairs[draw] += own[draw] * others[draw];
                sums.ordered_pairs[draw] += own[draw] * others[draw] - misordered[draw];
                sums.rows[draw] += own[draw];
            }
        }
        sums
    }
}

/// In each draw, the weighted mean of the ratios whose denominator is above zero.
fn mean_ratio<'r>(ratios: impl Iterator<Item = (&'r PerDraw, &'r PerDraw, f64)>) -> PerDraw {
    let (mut sums, mut weights) = (ZEROS, ZEROS);
    for (above, below, weight) in ratios {
        for draw in (0..DRAWS).filter(|&draw| below[draw] > 0.0) {
            sums[draw] += weight * above[draw] / below[draw];
            weights[draw] += weight;
        }
    }
    std::array::from_fn(|draw| sums[draw] / weights[draw])
}
