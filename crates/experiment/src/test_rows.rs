//! One arm's scores on one split, as metrics.

use steelyard_metrics::{
    Confusion, OperatingCurve, ProbabilityLoss, Ranking, Undefined, probability,
};
use steelyard_pipeline::Scored;

use crate::classes::Truth;
use crate::measure::{ByClass, Measures, Value, loss_of_row};
use crate::metric::Basis;
use crate::{HeldOut, Metric, Problem};

pub(crate) type Values = Vec<(Metric, Value)>;

/// The test part of a split.
#[derive(Debug, Clone)]
pub(crate) struct TestRows {
    pub(crate) rows: Vec<usize>,
    pub(crate) is_positive: Vec<bool>,
    /// Each row's class, if there are many; otherwise empty.
    pub(crate) codes: Vec<usize>,
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) class_weights: ByClass<f64>,
}

impl TestRows {
    pub(crate) fn new(problem: &Problem<'_>, rows: Vec<usize>) -> Self {
        let labels = problem.labels().is_positive();
        let is_positive: Vec<bool> = rows.iter().map(|&row| labels[row]).collect();
        let weights = problem.weights().map(|all| Vec::from_iter(rows.iter().map(|&row| all[row])));
        let of_class = |class: bool| match &weights {
            None => is_positive.iter().filter(|&&is| is == class).count() as f64,
            Some(weights) => weights
                .iter()
                .zip(&is_positive)
                .filter(|row| *row.1 == class)
                .map(|row| row.0)
                .sum(),
        };
        let class_weights = ByClass { positives: of_class(true), negatives: of_class(false) };
        let codes = problem
            .labels()
            .codes()
            .into_iter()
            .flat_map(|all| rows.iter().map(|&row| all[row]))
            .collect();
        Self { rows, is_positive, codes, weights, class_weights }
    }

    pub(crate) fn truth(&self) -> Truth<'_> {
        Truth { classes: &self.codes, weights: self.weights.as_deref() }
    }

    /// The weight of the row at this place among the test rows.
    pub(crate) fn weight(&self, place: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[place])
    }

    /// The metrics of the ranking and of the decisions.
    pub(crate) fn judge_scores(
        &self,
        scored: &Scored,
        measures: Measures,
    ) -> Result<Values, Undefined> {
        let (scores, weights) = (&scored.scores[..], self.weights.as_deref());
        let curve = || OperatingCurve::new(scores, &self.is_positive, weights);
        let own_decisions = scored
            .is_flagged
            .as_ref()
            .map(|all| Vec::from_iter(all.iter().map(|&is| f64::from(is))));
        let (deciding, cut) =
            own_decisions.as_deref().map_or((scores, scored.cut), |decisions| (decisions, 0.5));
        // Without weights, the usual metrics need no sort of the common class.
        let (ranking, counts) = match weights {
            None => (
                Some(Ranking::new(scores, &self.is_positive)?),
                Confusion::at_cut(deciding, &self.is_positive, cut)?.weighted(),
            ),
            Some(_) => {
                (None, OperatingCurve::new(deciding, &self.is_positive, weights)?.at_cut(cut))
            }
        };
        let value = |metric: Metric| match (metric, ranking, measures.prevalence_for(metric)) {
            (Metric::Auc, Some(ranking), _) => ranking.auc(),
            (Metric::AveragePrecision, Some(ranking), None) => ranking.average_precision(),
            (_, _, None) if metric.basis() == Basis::Decisions => {
                measures.of_decisions(metric, &counts)
            }
            (_, _, Some(share)) if metric.basis() == Basis::Decisions => {
                measures.of_decisions(metric, &counts.at_prevalence(share)?)
            }
            (_, _, None) => measures.of_curve(metric, &curve()?),
            (_, _, Some(share)) => measures.of_curve(metric, &curve()?.at_prevalence(share)?),
        };
        Ok(measures.of_scores().into_iter().map(|metric| (metric, value(metric))).collect())
    }

    /// The Brier score and the log loss.
    pub(crate) fn judge_probabilities(
        &self,
        log_odds: &[f64],
        measures: Measures,
    ) -> Result<Values, Undefined> {
        let Some(weights) = &self.weights else {
            let (loss, share) =
                (ProbabilityLoss::from_log_odds(log_odds, &self.is_positive)?, measures.prevalence);
            return Ok(vec![
                (Metric::Brier, loss.brier(share)),
                (Metric::LogLoss, loss.log_loss(share)),
            ]);
        };
        let share = measures.prevalence.unwrap_or(self.class_weights.share_of_positives());
        let weighted = |metric: Metric| {
            let mut sums = ByClass::<f64>::default();
            for ((&odds, &is_positive), weight) in
                log_odds.iter().zip(&self.is_positive).zip(weights)
            {
                *sums.of_mut(is_positive) += weight * loss_of_row(metric, odds, is_positive);
            }
            (metric, sums.mean_loss(self.class_weights, share))
        };
        Ok(vec![weighted(Metric::Brier), weighted(Metric::LogLoss)])
    }

    pub(crate) fn held_out(&self, scored: &Scored) -> HeldOut {
        let chances = |shift: f64| {
            scored.log_odds.iter().flatten().map(|odds| probability(odds + shift)).collect()
        };
        HeldOut {
            is_positive: self.is_positive.clone(),
            scores: scored.scores.to_vec(),
            probabilities: chances(scored.odds_shift),
            uncorrected: if scored.odds_shift == 0.0 { Vec::new() } else { chances(0.0) },
            rows: self.rows.clone(),
            is_flagged: scored.scores.iter().map(|&score| score >= scored.cut).collect(),
            weights: self.weights.clone().unwrap_or_default(),
        }
    }
}
