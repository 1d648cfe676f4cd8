//! Stopping the default models that are plainly behind after the first splits.

use super::outcome::SplitOutcome;
use crate::Metric;
use crate::plan::ArmPlan;

/// The splits that every model runs on.
pub(super) const FIRST_SPLITS: usize = 2;
/// No model stops for a smaller lag in AUC than this.
const LEAST_LAG: f64 = 0.01;

/// For each arm, why it stops, if it does. `rare_rows` is the number of a split's test rows that are of the
/// rarest class.
///
/// A model stops if one other is ahead of it on every split: on the `aim` and on average precision, and
/// on AUC by about twice the standard error of a single AUC.
pub(super) fn reasons(
    plans: &[ArmPlan],
    splits: &[SplitOutcome],
    aim: Metric,
    rare_rows: f64,
) -> Vec<Option<String>> {
    let best = |model: usize, split: &SplitOutcome, metric: Metric| {
        let arms = plans.iter().zip(&split.arms).filter(|(plan, _)| plan.model_number == model);
        let values = arms.filter_map(|(_, outcome)| outcome.as_ref()?.as_ref().ok()?.value(metric));
        values.map(|value| metric.sign() * value).fold(f64::NAN, f64::max)
    };
    let mean_auc = |model: usize| {
        splits.iter().map(|split| best(model, split, Metric::Auc)).sum::<f64>()
            / splits.len() as f64
    };
    let is_behind = |model: usize, rival: usize| {
        let margin = (mean_auc(model) * (1.0 - mean_auc(model)) / rare_rows).sqrt().max(LEAST_LAG);
        let lag = |split: &SplitOutcome, metric: Metric| {
            best(rival, split, metric) - best(model, split, metric)
        };
        splits.iter().all(|split| {
            lag(split, Metric::Auc) > margin
                && lag(split, Metric::AveragePrecision) > 0.0
                && lag(split, aim) > 0.0
        })
    };
    let reason = |plan: &ArmPlan| {
        let ahead = plans.iter().filter(|rival| is_behind(plan.model_number, rival.model_number));
        let rival =
            ahead.max_by(|a, b| mean_auc(a.model_number).total_cmp(&mean_auc(b.model_number)))?;
        Some(format!(
            "it was plainly behind after {} splits, with an AUC of {:.3} against {:.3} for {}",
            splits.len(),
            mean_auc(plan.model_number),
            mean_auc(rival.model_number),
            rival.model
        ))
    };
    plans.iter().map(reason).collect()
}
