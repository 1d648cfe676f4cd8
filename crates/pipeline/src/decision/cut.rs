//! The cut of two classes: the model's own, by a formula, or from out-of-fold scores.

use steelyard_metrics::{OperatingCurve, Undefined, WeightedConfusion, best_cut};
use steelyard_model::parts::Decision;

use super::{OutOfFold, Trained};
use crate::aim::CutRule;
use crate::{Aim, Cut, Error, Notice, Settings};

/// A precision that rests on fewer caught positives than this is luck, and does not count.
pub const FEWEST_CAUGHT: usize = 5;
/// A share flagged that is off by more than this part of the share asked for gets a notice.
const FLAG_TOLERANCE: f64 = 0.25;

/// Sets the cut. `population` is the log-odds of the positive class where the model will be applied.
pub(super) fn choose(
    settings: &Settings,
    how: Cut,
    population: f64,
    trained: &mut Trained<'_>,
    out_of_fold: &OutOfFold,
) -> Result<Decision, Error> {
    let rule = &trained.scorer.rule;
    let assumed = trained.assumed.log_odds();
    let cut = match (how, settings.aim.cut_rule()) {
        (Cut::Natural, _) => rule.own_cut(),
        (Cut::Threshold, CutRule::LeastCost(cost)) => {
            rule.cut_with_odds_raised_by(population - assumed + cost.ln())
        }
        (Cut::Threshold, _) => rule.cut_with_odds_raised_by(-assumed),
        (Cut::Tuned, _) => {
            let (cut, notice) = tuned(settings, out_of_fold)?;
            trained.notices.extend(notice);
            cut
        }
    };
    let odds_shift = match settings.prevalence {
        Some(_) => population - assumed,
        None => trained.correction.log_odds(),
    };
    Ok(Decision { cut, odds_shift, classes: None })
}

fn tuned(settings: &Settings, out_of_fold: &OutOfFold) -> Result<(f64, Option<Notice>), Error> {
    let scores = &out_of_fold.scores;
    let is_positive = &out_of_fold.is_positive();
    match (settings.aim.cut_rule(), &out_of_fold.weights, settings.prevalence) {
        (CutRule::Balanced, None, _) => Ok((best_cut(scores, is_positive, None)?, None)),
        (CutRule::LeastCost(cost), None, None) => {
            Ok((best_cut(scores, is_positive, Some(cost))?, None))
        }
        (_, weights, prevalence) => {
            let mut curve = OperatingCurve::new(scores, is_positive, weights.as_deref())?;
            if let Some(prevalence) = prevalence {
                curve = curve.at_prevalence(prevalence)?;
            }
            let positives = is_positive.iter().filter(|&&is| is).count();
            Ok(cut_for_aim(settings.aim, &curve, positives))
        }
    }
}

/// The cut that meets an aim best on `curve`, which has `positives` positive rows, and a notice if
/// none meets it.
pub fn cut_for_aim(aim: Aim, curve: &OperatingCurve, positives: usize) -> (f64, Option<Notice>) {
    let out_of_reach = |reached: Result<f64, Undefined>, at: WeightedConfusion| {
        let (reached, recall) = (reached.unwrap_or(0.0), at.tpr().unwrap_or(0.0));
        Notice::AimOutOfReach { aim, reached, recall }
    };
    match (aim, aim.cut_rule()) {
        (Aim::Recall(recall), _) => {
            // The k-th highest of P positives is passed by k/(P + 1) of new ones, on average.
            let wanted = (recall * (positives + 1) as f64 / positives as f64).min(1.0);
            let missed_by = |at: &WeightedConfusion| Ok((at.tpr()? - wanted).abs());
            let (_, nearest) = best_of(curve, |at| missed_by(at).map(|gap| -gap));
            let reaching = curve.cuts().find(|(_, at)| at.true_positives >= nearest.true_positives);
            (reaching.map_or(f64::MIN, |(cut, _)| cut), None)
        }
        (Aim::Flag(share), _) => {
            let (cut, at) = best_of(curve, |at| Ok(-(at.flagged()? - share).abs()));
            let gap = (at.flagged().unwrap_or(0.0) - share).abs();
            (cut, (gap > FLAG_TOLERANCE * share).then(|| out_of_reach(at.flagged(), at)))
        }
        (Aim::Precision(precision), _) => {
            let least_recall = FEWEST_CAUGHT.min(positives) as f64 / positives as f64 - 1e-9;
            let counted = |at: &WeightedConfusion| match at.tpr()? >= least_recall {
                true => at.precision(),
                false => Ok(0.0),
            };
            let (most_precise, at) = best_of(curve, counted);
            if counted(&at).unwrap_or(0.0) < precision {
                return (most_precise, Some(out_of_reach(at.precision(), at)));
            }
            let recall_if_precise = |at: &WeightedConfusion| match counted(at)? >= precision {
                true => at.tpr(),
                false => Ok(0.0),
            };
            (best_of(curve, recall_if_precise).0, None)
        }
        (Aim::F1, _) => (best_of(curve, WeightedConfusion::f1).0, None),
        (Aim::Mcc, _) => (best_of(curve, WeightedConfusion::mcc).0, None),
        (_, CutRule::LeastCost(cost)) => (best_of(curve, |at| Ok(-at.cost(cost)?)).0, None),
        _ => (best_of(curve, WeightedConfusion::balanced_accuracy).0, None),
    }
}

/// The cut of greatest `merit`, with its decisions. Among equally good cuts it is the middle one.
fn best_of(
    curve: &OperatingCurve,
    merit: impl Fn(&WeightedConfusion) -> Result<f64, Undefined>,
) -> (f64, WeightedConfusion) {
    let merit = |at: &WeightedConfusion| merit(at).unwrap_or(f64::MIN);
    let most = curve.cuts().map(|(_, at)| merit(&at)).fold(f64::MIN, f64::max);
    let is_best = |at: &WeightedConfusion| most - merit(at) <= 4.0 * f64::EPSILON * most.abs();
    let best: Vec<_> = curve.cuts().filter(|(_, at)| is_best(at)).collect();
    best[(best.len() - 1) / 2]
}
