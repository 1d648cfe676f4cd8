//! Every metric's definition, for the test rows as they are and for the bootstrap's draws alike.

use steelyard_data::Labels;
use steelyard_metrics::{OperatingCurve, Undefined, WeightedConfusion, probability};

use crate::{Aim, Metric, Settings};

pub(crate) type Value = Result<f64, Undefined>;

/// The aim and the population for which metrics are computed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Measures {
    pub(crate) aim: Aim,
    pub(crate) prevalence: Option<f64>,
    /// One for two classes, and else one for each class.
    pub(crate) scores_per_row: usize,
}

impl Measures {
    pub(crate) fn new(settings: &Settings, labels: &Labels) -> Self {
        let scores_per_row = labels.scores_per_row();
        Self { aim: settings.aim, prevalence: settings.prevalence, scores_per_row }
    }

    /// What arms are judged on.
    pub(crate) fn judged_on(self) -> Metric {
        Metric::for_aim(self.aim)
    }

    /// The metrics that are reported, but for those of probabilities.
    pub(crate) fn of_scores(self) -> Vec<Metric> {
        use Metric::*;
        let mut metrics = vec![Auc, AveragePrecision, Error, BalancedAccuracy, Tpr, Tnr];
        metrics.extend([Precision, F1, Gmean, Mcc, Flagged]);
        if self.scores_per_row > 1 {
            metrics.retain(|metric| !metric.needs_positives());
        }
        if !metrics.contains(&self.judged_on()) && self.judged_on() != Brier {
            metrics.push(self.judged_on());
        }
        metrics
    }

    /// The share of positives at which a metric is taken, unless it is that of the test rows.
    pub(crate) fn prevalence_for(self, metric: Metric) -> Option<f64> {
        let always = [Metric::Precision, Metric::Flagged, Metric::Brier, Metric::LogLoss];
        self.prevalence.filter(|_| metric == self.judged_on() || always.contains(&metric))
    }

    /// A metric of the four counts, which are taken as they are.
    pub(crate) fn of_decisions(self, metric: Metric, counts: &WeightedConfusion) -> Value {
        match (metric, self.aim) {
            (Metric::Cost, Aim::Cost(cost)) => counts.cost(cost),
            (Metric::NetBenefit, Aim::Probability(risk)) => counts.net_benefit(risk),
            // An arm that flags nothing must not be spared the splits on which it does so.
            (Metric::Mcc, _) => counts.balanced_accuracy().map(|_| counts.mcc().unwrap_or(0.0)),
            (Metric::Error, _) => counts.error(),
            (Metric::Tpr, _) => counts.tpr(),
            (Metric::Tnr, _) => counts.tnr(),
            (Metric::Precision, _) => counts.flagged().map(|_| counts.precision().unwrap_or(0.0)),
            (Metric::F1, _) => counts.f1(),
            (Metric::Gmean, _) => counts.gmean(),
            (Metric::Flagged, _) => counts.flagged(),
            _ => counts.balanced_accuracy(),
        }
    }

    /// A metric of the curve, which is taken as it is.
    pub(crate) fn of_curve(self, metric: Metric, curve: &OperatingCurve) -> Value {
        match (metric, self.aim) {
            (Metric::FalseAlarmsAtRecall, Aim::Recall(recall)) => {
                Ok(1.0 - curve.at_recall(recall)?.tnr()?)
            }
            (Metric::RecallAtPrecision, Aim::Precision(least)) => curve.recall_at_precision(least),
            (Metric::RecallAtFlagged, Aim::Flag(share)) => curve.at_share_flagged(share)?.tpr(),
            (Metric::AveragePrecision, _) => curve.average_precision(),
            _ => curve.auc(),
        }
    }
}

/// One row's term of the Brier score or of the log loss.
pub(crate) fn loss_of_row(metric: Metric, log_odds: f64, is_positive: bool) -> f64 {
    let against_truth = if is_positive { -log_odds } else { log_odds };
    match metric {
        Metric::Brier => probability(against_truth).powi(2),
        _ => against_truth.max(0.0) + (-against_truth.abs()).exp().ln_1p(),
    }
}

/// A sum over the positives and one over the negatives.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ByClass<T> {
    pub(crate) positives: T,
    pub(crate) negatives: T,
}

impl<T> ByClass<T> {
    pub(crate) fn of_mut(&mut self, is_positive: bool) -> &mut T {
        if is_positive { &mut self.positives } else { &mut self.negatives }
    }
}

impl ByClass<f64> {
    pub(crate) fn share_of_positives(self) -> f64 {
        self.positives / (self.positives + self.negatives)
    }

    /// The mean of these summed losses, in a population with this `share` of positives.
    pub(crate) fn mean_loss(self, weights: Self, share: f64) -> Value {
        let part = |share: f64, loss: f64, weight: f64| {
            if share > 0.0 { share * loss / weight } else { 0.0 }
        };
        let mean = part(share, self.positives, weights.positives)
            + part(1.0 - share, self.negatives, weights.negatives);
        if mean.is_finite() { Ok(mean) } else { Err(Undefined::InfiniteLoss) }
    }
}
