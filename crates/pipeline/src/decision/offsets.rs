//! The decision among many classes, where an offset for each takes the place of the cut.

use steelyard_metrics::{Costs, Merit, Softmax, best_offsets};
use steelyard_model::parts::{ClassDecision, Decision, Rule};

use crate::aim::CutRule;
use crate::calibration::OutOfFold;
use crate::models::Trained;
use crate::priors::LogPrior;
use crate::settings::Context;
use crate::{Aim, Cut, Error};

/// Sets the offsets. `population` has the classes' shares where the model will be applied.
pub(super) fn choose(
    context: &Context<'_>,
    how: Cut,
    population: LogPrior,
    trained: &Trained<'_>,
    out_of_fold: &OutOfFold,
) -> Result<Decision, Error> {
    let aim = context.settings.aim;
    let rule = &trained.scorer.rule;
    let has_probabilities = rule.has_probabilities();
    let no_offsets = LogPrior::even(population.0.len());
    let by_formula = match aim.cut_rule() {
        CutRule::Balanced => -trained.assumed.clone(),
        CutRule::LeastCost(_) | CutRule::Empirical => population - trained.assumed.clone(),
    };
    let costs = context.problem.costs.filter(|_| has_probabilities && how != Cut::Tuned).cloned();
    let offsets = match how {
        Cut::Natural if costs.is_some() => trained.correction.0.clone(),
        Cut::Natural => trained.own_offsets.0.clone(),
        Cut::Threshold => by_formula.0,
        Cut::Tuned => {
            let OutOfFold { scores, classes, weights, .. } = out_of_fold;
            let start = if has_probabilities { &by_formula } else { &no_offsets };
            let terms = rule.log_odds(scores).unwrap_or_else(|| scores.clone());
            let merit = merit(aim, context.problem.costs);
            best_offsets(&terms, classes, weights.as_deref(), &start.0, merit)?
        }
    };
    let shifts = if has_probabilities { trained.correction.0.clone() } else { no_offsets.0 };
    Ok(Decision {
        cut: 0.0,
        odds_shift: 0.0,
        classes: Some(ClassDecision { offsets, shifts, costs }),
    })
}

/// The offsets under which a model's log-odds after `map` give the classes that it gives now.
pub(super) fn unchanged_by(map: &Softmax, trained: &Trained<'_>) -> LogPrior {
    let mut of_scores = trained.own_offsets.clone();
    // The new map replaces any old one.
    if let Rule::Softmax { map: old, .. } = &trained.scorer.rule {
        for (offset, intercept) in of_scores.0.iter_mut().zip(&old.intercepts) {
            *offset = (*offset + intercept) / old.slope;
        }
    }
    let classes = of_scores.0.iter().zip(&map.intercepts);
    LogPrior(classes.map(|(offset, intercept)| map.slope * offset - intercept).collect())
}

fn merit(aim: Aim, costs: Option<&Costs>) -> Merit<'_> {
    match (aim, costs) {
        (_, Some(costs)) => Merit::Cost(costs),
        (Aim::Error, _) => Merit::Error,
        (Aim::F1, _) => Merit::F1,
        (Aim::Mcc, _) => Merit::Mcc,
        _ => Merit::BalancedAccuracy,
    }
}
