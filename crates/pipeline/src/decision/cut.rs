//! The cut of two classes: the model's own, by a formula, or from out-of-fold scores.

use std::ops::Range;

use steelyard_metrics::{OperatingCurve, Undefined, WeightedConfusion, best_cut};
use steelyard_model::parts::Decision;

use super::{OutOfFold, Trained};
use crate::aim::CutRule;
use crate::{Aim, Cut, Error, Notice, Settings};

/// A precision that rests on fewer caught positives than this is luck, and does not count.
pub const FEWEST_CAUGHT: usize = 5;
/// A cut reaches a precision if it does so by this many standard errors. Of all the cuts, the lowest
/// that seems to reach it would be a lucky one.
const PRECISION_MARGIN: f64 = 0.8;
/// Scores are coarse if a tie beside the cut holds this share of the rows, and this many.
const COARSE_TIE: f64 = 0.01;
const FEWEST_TIED: usize = 5;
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
    let pooled = tuned_on(settings, out_of_fold, 0..out_of_fold.scores.len())?;
    if !has_tie_beside(&out_of_fold.scores, pooled.0) {
        return Ok(pooled);
    }
    // Each fit scores a tie a little differently, so a pooled cut may fall within one. A fold's own
    // cut lies between two of its ties, and so between the same two of the final fit.
    let of_fold = |rows: &Range<usize>| tuned_on(settings, out_of_fold, rows.clone()).ok();
    let mut cuts: Vec<(f64, Option<Notice>)> =
        out_of_fold.folds.iter().filter_map(of_fold).collect();
    cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
    if cuts.is_empty() {
        return Ok(pooled);
    }
    let (cut, notice) = cuts.swap_remove((cuts.len() - 1) / 2);
    let at = curve_of(settings, out_of_fold, 0..out_of_fold.scores.len())?.at_cut(cut);
    Ok((cut, notice.map(|_| out_of_reach(settings.aim, at))))
}

fn has_tie_beside(scores: &[f64], cut: f64) -> bool {
    let above = scores.iter().copied().filter(|&score| score >= cut).fold(f64::INFINITY, f64::min);
    let below =
        scores.iter().copied().filter(|&score| score < cut).fold(f64::NEG_INFINITY, f64::max);
    let tied = |value: f64| scores.iter().filter(|&&score| score == value).count();
    let largest = tied(above).max(tied(below));
    largest >= FEWEST_TIED && largest as f64 >= COARSE_TIE * scores.len() as f64
}

pub(super) fn tuned_on(
    settings: &Settings,
    out_of_fold: &OutOfFold,
    rows: Range<usize>,
) -> Result<(f64, Option<Notice>), Error> {
    let scores = &out_of_fold.scores[rows.clone()];
    let is_positive = &out_of_fold.is_positive()[rows.clone()];
    match (settings.aim.cut_rule(), &out_of_fold.weights, settings.prevalence) {
        (CutRule::Balanced, None, _) => Ok((best_cut(scores, is_positive, None)?, None)),
        (CutRule::LeastCost(cost), None, None) => {
            Ok((best_cut(scores, is_positive, Some(cost))?, None))
        }
        _ => {
            let curve = curve_of(settings, out_of_fold, rows)?;
            let positives = is_positive.iter().filter(|&&is| is).count();
            Ok(cut_for_aim(settings.aim, &curve, positives))
        }
    }
}

/// The decisions at every cut on some of the rows, in the population.
fn curve_of(
    settings: &Settings,
    out_of_fold: &OutOfFold,
    rows: Range<usize>,
) -> Result<OperatingCurve, Error> {
    let weights = out_of_fold.weights.as_ref().map(|all| &all[rows.clone()]);
    let curve = OperatingCurve::new(
        &out_of_fold.scores[rows.clone()],
        &out_of_fold.is_positive()[rows],
        weights,
    )?;
    Ok(match settings.prevalence {
        Some(prevalence) => curve.at_prevalence(prevalence)?,
        None => curve,
    })
}

fn out_of_reach(aim: Aim, at: WeightedConfusion) -> Notice {
    let reached = if let Aim::Flag(_) = aim { at.flagged() } else { at.precision() };
    Notice::AimOutOfReach { aim, reached: reached.unwrap_or(0.0), recall: at.tpr().unwrap_or(0.0) }
}

/// The cut that meets an aim best on `curve`, which has `positives` positive rows, and a notice if
/// none meets it.
pub fn cut_for_aim(aim: Aim, curve: &OperatingCurve, positives: usize) -> (f64, Option<Notice>) {
    match (aim, aim.cut_rule()) {
        (Aim::Recall(recall), _) => {
            // The k-th highest of P positives is passed by k/(P + 1) of new ones, on average.
            let wanted = (recall * (positives + 1) as f64 / positives as f64).min(1.0);
            // The nearest cut may fall short by less than one positive, but not by a whole tie.
            let least = wanted - 0.5 / positives as f64;
            let reaching =
                curve.cuts().find(|(_, at)| at.tpr().is_ok_and(|tpr| tpr > 0.0 && tpr >= least));
            (reaching.map_or(f64::MIN, |(cut, _)| cut), None)
        }
        (Aim::Flag(share), _) => {
            let (cut, at) = best_of(curve, |at| match at.flagged()? {
                0.0 => Ok(f64::MIN),
                flagged => Ok(-(flagged - share).abs()),
            });
            let gap = (at.flagged().unwrap_or(0.0) - share).abs();
            (cut, (gap > FLAG_TOLERANCE * share).then(|| out_of_reach(aim, at)))
        }
        (Aim::Precision(precision), _) => {
            let least_recall = FEWEST_CAUGHT.min(positives) as f64 / positives as f64 - 1e-9;
            let counted = |at: &WeightedConfusion| match at.tpr()? >= least_recall {
                true => {
                    Ok(cautious_precision(at.precision()?, at.tpr()? * positives as f64, precision))
                }
                false => Ok(0.0),
            };
            let (most_precise, at) = best_of(curve, counted);
            if counted(&at).unwrap_or(0.0) < precision {
                return (most_precise, Some(out_of_reach(aim, at)));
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

/// A `precision` that rests on so many `caught` positives, less its margin of error at `target`.
fn cautious_precision(precision: f64, caught: f64, target: f64) -> f64 {
    precision - PRECISION_MARGIN * (target * (1.0 - target) * precision / caught).sqrt()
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
