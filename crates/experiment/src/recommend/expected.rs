//! What the chosen arm can be expected to do on new rows.
//!
//! Its own figures are too good, since it was chosen for them. As Tsamardinos, Greasidou and
//! Borboudakis (2018) propose, each draw chooses again on the rows that it takes, and its choice is
//! judged on the rows that it leaves.

use std::collections::BTreeMap;

use serde::Serialize;
use steelyard_pipeline::Cut;
use steelyard_stats::{CorrectedT, quantile};

use super::Recommender;
use crate::Metric;
use crate::bootstrap::{Bootstrap, DRAWS, DrawnMetrics};
use crate::numbers::NORMAL_MARGIN;

/// The share of draws beyond each end of an interval.
const TAIL: f64 = 0.025;
/// Two arms cut alike if neither flags more than this many times the other's share.
const LIKE_CUTS: f64 = 1.25;

/// A figure for new rows, corrected for the choice, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Expected {
    /// The figure.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// A metric's corrected value, and its value in each draw; NaN where it has none.
struct Corrected {
    estimate: f64,
    by_draw: Vec<f64>,
}

impl Recommender<'_> {
    pub(super) fn expected(
        &self,
        winner: usize,
        bootstrap: &Bootstrap,
        in_bag: &DrawnMetrics,
    ) -> BTreeMap<Metric, Expected> {
        let choose = |draw: usize| {
            self.choose(&|place, metric| *in_bag.of(place, metric).get(draw).unwrap_or(&f64::NAN))
        };
        let choices: Vec<usize> = (0..DRAWS).map(|draw| choose(draw).unwrap_or(winner)).collect();
        use Metric::{Auc, AveragePrecision, BalancedAccuracy, Flagged, Tnr, Tpr};
        let mut metrics = vec![Auc, AveragePrecision, BalancedAccuracy, Tpr, Tnr, Flagged];
        metrics.retain(|metric| self.arms[winner].metrics.contains_key(metric));
        if !metrics.contains(&self.candidates.aim) {
            metrics.push(self.candidates.aim);
        }
        let out_of_bag = bootstrap
            .out_of_bag(&metrics, &|place, draw| place == winner || place == choices[draw]);

        let cuts_like_winner = |place: usize| {
            let [ours, theirs] = [winner, place].map(|place| self.mean(place, Flagged));
            ours.max(theirs) <= LIKE_CUTS * ours.min(theirs)
        };
        let correct = |metric: Metric| {
            // The counts describe the winner's cut, so an arm that cuts elsewhere cannot stand in.
            let describes_cut = metric.depends_on_cut() && metric != self.candidates.aim;
            let of_choice = choices.iter().enumerate().map(|(draw, &place)| {
                let stands_in = !describes_cut || cuts_like_winner(place);
                out_of_bag.of(if stands_in { place } else { winner }, metric)[draw]
            });
            // Some metrics drift on so few rows. The winner's own drift shows by how much.
            let drift = mean(out_of_bag.of(winner, metric))
                .map_or(0.0, |drawn| drawn - self.mean(winner, metric));
            let by_draw: Vec<f64> = of_choice.map(|value| value - drift).collect();
            let estimate = mean(&by_draw).unwrap_or(self.mean(winner, metric));
            (metric, Corrected { estimate, by_draw })
        };
        let mut corrected: BTreeMap<Metric, Corrected> =
            metrics.iter().copied().map(correct).collect();
        if let (Some(tpr), Some(flagged)) = (corrected.get(&Tpr), corrected.get(&Flagged)) {
            corrected
                .insert(Metric::Precision, precision(tpr, flagged, bootstrap.share_of_positives()));
        }
        corrected.retain(|_, figure| figure.estimate.is_finite());
        let with_interval = |(metric, figure): (Metric, Corrected)| {
            (metric, figure.with_interval(metric, bootstrap))
        };
        let mut expected = corrected.into_iter().map(with_interval).collect();
        if self.candidates.plans[winner].method.cut() == Cut::Tuned {
            self.allow_for_learned_cut(winner, bootstrap, &mut expected);
        }
        expected
    }

    /// The draws hold each split's cut fixed, but the final model learns one of its own. So the share
    /// flagged varies as it does from split to split, and as far as the false alarms at a recall may.
    fn allow_for_learned_cut(
        &self,
        winner: usize,
        bootstrap: &Bootstrap,
        expected: &mut BTreeMap<Metric, Expected>,
    ) {
        let share = bootstrap.share_of_positives();
        let (Some(&flagged), Some(&tpr)) =
            (expected.get(&Metric::Flagged), expected.get(&Metric::Tpr))
        else {
            return;
        };
        let of_splits = self.arms[winner].metrics.get(&Metric::Flagged);
        let of_test_rows = flagged.estimate * (1.0 - flagged.estimate) / bootstrap.rows_per_split();
        let variance =
            of_splits.and_then(|all| all.sd).map_or(0.0, |sd| (sd * sd - of_test_rows).max(0.0));
        let of_cut = NORMAL_MARGIN * variance.sqrt();
        let mut below = (flagged.estimate - flagged.low).hypot(of_cut);
        let mut above = (flagged.high - flagged.estimate).hypot(of_cut);
        if let Some(alarms) = expected.get(&Metric::FalseAlarmsAtRecall) {
            below = below.max((1.0 - share) * (alarms.estimate - alarms.low));
            above = above.max((1.0 - share) * (alarms.high - alarms.estimate));
        }
        let low = (flagged.estimate - below).max(share * tpr.low).min(flagged.low);
        let high = (flagged.estimate + above).min(1.0);
        expected.insert(Metric::Flagged, Expected { low, high, ..flagged });
        if let Some(tnr) = expected.get_mut(&Metric::Tnr) {
            tnr.low = tnr.low.min(tnr.estimate - above / (1.0 - share)).max(0.0);
            tnr.high = tnr.high.max(tnr.estimate + below / (1.0 - share)).min(1.0);
        }
        if let Some(precision) = expected.get_mut(&Metric::Precision) {
            precision.low = precision.low.min(share * tpr.high / high);
            precision.high = precision.high.max(share * tpr.low / low).min(1.0);
        }
    }
}

/// The precision that goes with the expected counts. A mean over splits would not.
fn precision(tpr: &Corrected, flagged: &Corrected, share: f64) -> Corrected {
    let ratio =
        |tpr: f64, flagged: f64| if flagged > 0.0 { share * tpr / flagged } else { f64::NAN };
    let by_draw =
        tpr.by_draw.iter().zip(&flagged.by_draw).map(|(&tpr, &flagged)| ratio(tpr, flagged));
    Corrected { estimate: ratio(tpr.estimate, flagged.estimate), by_draw: by_draw.collect() }
}

impl Corrected {
    fn with_interval(mut self, metric: Metric, bootstrap: &Bootstrap) -> Expected {
        self.by_draw.retain(|value| value.is_finite());
        // Percentiles are too narrow where the units are few, by as much as Student's t is wider.
        let degrees = bootstrap.degrees();
        let widening = CorrectedT::of_estimate(0.0, 1.0, degrees).high / NORMAL_MARGIN
            * (1.0 + 1.0 / degrees as f64).sqrt();
        let (least, most) = range(metric, bootstrap.measures.scores_per_row);
        let end = |share: f64| {
            Some(self.estimate + widening * (quantile(&self.by_draw, share)? - self.estimate))
        };
        let (low, high) = (end(TAIL).unwrap_or(least), end(1.0 - TAIL).unwrap_or(most));

        // A few groups can agree by chance, but the rows in them are no surer than any others.
        let margin = NORMAL_MARGIN * error_of_independent_rows(metric, self.estimate, bootstrap);
        let (low, high) = (low.min(self.estimate - margin), high.max(self.estimate + margin));

        // No draw has a kind of positive that the rows lack, and yet it may be this common.
        let unseen = 1.0 - TAIL.powf(1.0 / bootstrap.positives as f64);
        let low = match metric {
            Metric::Tpr
            | Metric::AveragePrecision
            | Metric::RecallAtFlagged
            | Metric::RecallAtPrecision => low.min(1.0 - unseen),
            Metric::Auc | Metric::BalancedAccuracy | Metric::F1 | Metric::Mcc => {
                low.min(1.0 - unseen / 2.0)
            }
            _ => low,
        };
        let estimate = self.estimate.clamp(least, most);
        Expected { estimate, low: low.clamp(least, estimate), high: high.clamp(estimate, most) }
    }
}

/// The least standard error of a figure that is `value`; 0 where no formula is used.
fn error_of_independent_rows(metric: Metric, value: f64, bootstrap: &Bootstrap) -> f64 {
    let (value, positives) = (value.clamp(0.0, 1.0), bootstrap.positives as f64);
    let of_share = |rows: f64| (value * (1.0 - value) / rows).sqrt();
    match metric {
        Metric::Tpr => of_share(positives),
        Metric::Flagged => of_share(bootstrap.rows as f64),
        // The positives' part alone: exactly so for the first, and roughly for the second.
        Metric::BalancedAccuracy | Metric::Auc => of_share(positives) / 2.0,
        _ => 0.0,
    }
}

/// The least and the greatest value that a metric can have.
fn range(metric: Metric, scores_per_row: usize) -> (f64, f64) {
    match metric {
        Metric::Mcc => (-1.0, 1.0),
        Metric::NetBenefit => (f64::MIN, 1.0),
        Metric::Cost | Metric::LogLoss => (0.0, f64::MAX),
        Metric::Brier if scores_per_row > 2 => (0.0, 2.0),
        _ => (0.0, 1.0),
    }
}

/// Of the values that are not NaN.
fn mean(values: &[f64]) -> Option<f64> {
    let defined = || values.iter().filter(|value| !value.is_nan());
    let count = defined().count();
    (count > 0).then(|| defined().sum::<f64>() / count as f64)
}
