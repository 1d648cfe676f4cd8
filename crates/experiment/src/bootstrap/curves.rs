//! One fit's operating curve under every draw at once.

use steelyard_linalg::vectorised;
use steelyard_metrics::{OperatingCurve, WeightedConfusion};

use super::draws::{DRAWS, PerDraw};
use crate::measure::ByClass;

pub(super) const NOTHING: ByClass<PerDraw> =
    ByClass { positives: [0.0; DRAWS], negatives: [0.0; DRAWS] };

/// A test row, with how often each draw counts it.
pub(super) struct DrawnRow<'d> {
    pub(super) score: f64,
    pub(super) is_positive: bool,
    pub(super) weight: f64,
    pub(super) counts: &'d PerDraw,
}

/// Each step has a score, and the weight of each class that reaches it in each draw.
///
/// A run of negatives is one step unless a cut divides it. That changes no metric, and leaves a
/// curve about twice as long as the positives are many.
pub(super) struct DrawnCurves {
    steps: Vec<(f64, ByClass<PerDraw>)>,
}

pub(super) fn add_multiple(sums: &mut PerDraw, factor: f64, counts: &PerDraw) {
    vectorised(
        #[inline(always)]
        || sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += factor * count),
    );
}

impl DrawnCurves {
    pub(super) fn new(mut rows: Vec<DrawnRow<'_>>, cuts: &[f64]) -> Self {
        rows.sort_by(|a, b| b.score.total_cmp(&a.score));
        let has_positive = |tied: &[DrawnRow<'_>]| tied.iter().any(|row| row.is_positive);
        let (mut steps, mut reached) = (Vec::new(), NOTHING);
        let mut runs = rows.chunk_by(|a, b| a.score == b.score).peekable();
        while let Some(tied) = runs.next() {
            for row in tied {
                add_multiple(reached.of_mut(row.is_positive), row.weight, row.counts);
            }
            let score = tied[0].score;
            let joins_the_next = runs.peek().is_some_and(|next| {
                let is_cut_between = cuts.iter().any(|&cut| next[0].score < cut && cut <= score);
                !has_positive(tied) && !has_positive(next) && !is_cut_between
            });
            if !joins_the_next {
                steps.push((score, reached));
            }
        }
        Self { steps }
    }

    fn reached_by(&self, steps: usize, draw: usize) -> ByClass<f64> {
        let Some((_, reached)) = steps.checked_sub(1).map(|last| &self.steps[last]) else {
            return ByClass::default();
        };
        ByClass { positives: reached.positives[draw], negatives: reached.negatives[draw] }
    }

    pub(super) fn class_weights(&self, draw: usize) -> ByClass<f64> {
        self.reached_by(self.steps.len(), draw)
    }

    /// `cut` must be one of those that it was made with.
    pub(super) fn at_cut(&self, cut: f64, draw: usize) -> WeightedConfusion {
        let flagged = self.reached_by(self.steps.partition_point(|(score, _)| *score >= cut), draw);
        let all = self.class_weights(draw);
        WeightedConfusion {
            true_positives: flagged.positives,
            false_positives: flagged.negatives,
            true_negatives: all.negatives - flagged.negatives,
            false_negatives: all.positives - flagged.positives,
        }
    }

    /// One draw's curve, in a population with this share of positives.
    pub(super) fn curve(&self, draw: usize, share: f64) -> OperatingCurve {
        let all = self.class_weights(draw);
        let (per_positive, per_negative) = (share / all.positives, (1.0 - share) / all.negatives);
        OperatingCurve::from_steps(self.steps.iter().enumerate().map(|(place, (score, _))| {
            let (before, after) = (self.reached_by(place, draw), self.reached_by(place + 1, draw));
            let positives = per_positive * (after.positives - before.positives);
            (*score, positives, per_negative * (after.negatives - before.negatives))
        }))
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

        #[test]
        fn joined_steps_give_the_metrics_of_the_plain_curve(
            rows in prop::collection::vec((0..15u8, prop::bool::weighted(0.25), 1..4u8, 0..3u8), 2..40),
            cut in 0..30u8,
        ) {
            let cut = f64::from(cut) / 2.0;
            let scores: Vec<f64> = rows.iter().map(|row| f64::from(row.0)).collect();
            let is_positive: Vec<bool> = rows.iter().map(|row| row.1).collect();
            let weights: Vec<f64> = rows.iter().map(|row| f64::from(row.2 * row.3)).collect();
            let plain = OperatingCurve::new(&scores, &is_positive, Some(&weights)).unwrap();
            prop_assume!(plain.auc().is_ok());

            let counts: Vec<PerDraw> = rows.iter().map(|row| [f64::from(row.3); DRAWS]).collect();
            let drawn = rows.iter().zip(&counts).map(|(row, counts)| {
                DrawnRow { score: f64::from(row.0), is_positive: row.1, weight: f64::from(row.2), counts }
            });
            let curves = DrawnCurves::new(drawn.collect(), &[cut]);
            assert_eq!(curves.at_cut(cut, 7), plain.at_cut(cut));
            let figures = |curve: &OperatingCurve| {
                [
                    curve.auc(),
                    curve.average_precision(),
                    curve.at_recall(0.7).unwrap().tnr(),
                    curve.at_share_flagged(0.33).unwrap().tpr(),
                    curve.recall_at_precision(0.41),
                ]
                .map(Result::unwrap)
            };
            let expected = figures(&plain.at_prevalence(0.1).unwrap());
            assert_abs_diff_eq!(&figures(&curves.curve(7, 0.1))[..], &expected[..], epsilon = 1e-12);
        }
    }
}
