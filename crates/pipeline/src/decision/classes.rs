//! The last stage for many classes, where an offset for each class takes the place of the cut.

use serde::{Deserialize, Serialize};
use steelyard_data::Matrix;
use steelyard_metrics::{Costs, Merit, Softmax, best_offsets, class_of_scores, log_softmax};

use super::{Decision, OutOfFold};
use crate::aim::CutRule;
use crate::fold::{Fold, Trained};
use crate::priors::LogPrior;
use crate::scorer::Rule;
use crate::spec::Cut;
use crate::{Aim, Method, Refusal};

/// Each list has an entry for each class, and is added to the log-odds or, without any, the scores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClassDecision {
    /// What is added before the highest is taken.
    offsets: Vec<f64>,
    /// What is added before probabilities are reported.
    shifts: Vec<f64>,
    /// If given, the class is that of least expected cost under the probabilities after `offsets`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    costs: Option<Costs>,
}

/// What a model of many classes says of some objects. Each matrix has a row for each object, and a
/// column for each class by code.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ClassPredictions {
    /// The code of each object's class.
    pub predicted: Vec<usize>,
    /// What ranks the objects for a class: the logarithm of its probability or, without any, its
    /// lead over the best other class.
    pub scores: Matrix,
    /// Whether the scores are logarithms of probabilities, corrected for random resampling and weights.
    pub has_probabilities: bool,
    /// What decides: an object's class is the first with the highest merit.
    pub merits: Matrix,
}

impl ClassPredictions {
    /// Each object's probability of each class, if the model gives any.
    pub fn probabilities(&self) -> Option<Matrix> {
        let probability = |row: usize, class: usize| self.scores.row(row)[class].exp();
        self.has_probabilities
            .then(|| Matrix::from_fn(self.scores.rows(), self.scores.columns(), probability))
    }
}

impl ClassDecision {
    /// Whether each of its lists is for this many classes.
    pub(crate) fn is_for(&self, count: usize) -> bool {
        let of_costs = self.costs.as_ref().map_or(count, Costs::class_count);
        count >= 2 && [self.offsets.len(), self.shifts.len(), of_costs] == [count; 3]
    }

    pub(crate) fn costs(&self) -> Option<&Costs> {
        self.costs.as_ref()
    }

    pub(crate) fn shifts(&self) -> &[f64] {
        &self.shifts
    }

    /// Gives its offsets, and no longer corrects the probabilities.
    pub(crate) fn take_offsets(&mut self) -> Vec<f64> {
        self.shifts.fill(0.0);
        self.offsets.clone()
    }

    /// The same without the correction of the probabilities; `None` if there is none.
    pub(crate) fn uncorrected(&self) -> Option<Self> {
        let is_corrected = self.shifts.iter().any(|&shift| shift != 0.0);
        is_corrected.then(|| Self { shifts: vec![0.0; self.shifts.len()], ..self.clone() })
    }

    pub(crate) fn predict<I>(&self, rule: &Rule<I>, scores: &[f64]) -> ClassPredictions {
        let (log_odds, count) = (rule.log_odds(scores), self.offsets.len());
        let (terms, rows) = (log_odds.as_deref().unwrap_or(scores), scores.len() / count);
        let added = |to_each: &[f64]| {
            Matrix::from_fn(rows, count, |row, class| terms[row * count + class] + to_each[class])
        };
        let (mut merits, mut reported) = (added(&self.offsets), added(&self.shifts));
        if let Some(costs) = &self.costs {
            merits.values_mut().chunks_mut(count).for_each(|row| to_expected_gains(row, costs));
        }
        let report = if log_odds.is_some() { log_softmax } else { to_leads };
        reported.values_mut().chunks_mut(count).for_each(report);
        let no_offsets = vec![0.0; count];
        let predicted =
            (0..rows).map(|row| class_of_scores(merits.row(row), &no_offsets)).collect();
        ClassPredictions {
            predicted,
            scores: reported,
            has_probabilities: log_odds.is_some(),
            merits,
        }
    }
}

/// Turns one row's log-odds into minus the expected cost of predicting each class.
fn to_expected_gains(log_odds: &mut [f64], costs: &Costs) {
    log_softmax(log_odds);
    let probabilities: Vec<f64> = log_odds.iter().map(|log| log.exp()).collect();
    for (class, gain) in log_odds.iter_mut().enumerate() {
        *gain = -costs.expected(&probabilities, class);
    }
}

/// Turns one row's scores into each class's lead over the best of the others.
fn to_leads(scores: &mut [f64]) {
    let first = class_of_scores(scores, &vec![0.0; scores.len()]);
    let others = scores.iter().enumerate().filter(|&(class, _)| class != first);
    let (best, second) = (scores[first], others.map(|(_, &score)| score).fold(f64::MIN, f64::max));
    scores.iter_mut().for_each(|score| *score -= best);
    scores[first] = best - second;
}

impl<'a> Fold<'a> {
    pub(super) fn decide_classes(
        &self,
        method: &Method,
        mut trained: Trained<'a>,
        out_of_fold: &OutOfFold,
    ) -> Result<(Trained<'a>, Decision), Refusal> {
        let (problem, aim) = (&self.context.problem, self.context.settings.aim_in_force());
        let (truth, weights, count) =
            (&out_of_fold.classes, out_of_fold.weights.as_deref(), problem.scores_per_row());
        if method.calibrate {
            let map = Softmax::platt(&out_of_fold.scores, truth, weights, count)?;
            trained = Trained {
                own_offsets: offsets_after(&map, &trained),
                scorer: trained.scorer.with_softmax(map),
                assumed: out_of_fold.log_prior(problem),
                correction: LogPrior::even(count),
                ..trained
            };
        }
        let (rule, assumed) = (&trained.scorer.rule, trained.assumed.clone());
        let has_probabilities = rule.log_odds(&[]).is_some();
        let by_formula = match aim.cut_rule() {
            CutRule::Balanced => -assumed,
            _ => self.original.log_prior() - assumed,
        };
        let costs =
            problem.costs.filter(|_| has_probabilities && method.cut != Cut::Tuned).cloned();
        let offsets = match method.cut {
            Cut::Natural if costs.is_some() => trained.correction.0.clone(),
            Cut::Natural => trained.own_offsets.0.clone(),
            Cut::Threshold => by_formula.0,
            Cut::Tuned => {
                let start = if has_probabilities { by_formula } else { LogPrior::even(count) };
                let terms = rule
                    .log_odds(&out_of_fold.scores)
                    .unwrap_or_else(|| out_of_fold.scores.clone());
                best_offsets(&terms, truth, weights, &start.0, merit(aim, problem.costs))?
            }
        };
        let shifts =
            if has_probabilities { trained.correction.0.clone() } else { vec![0.0; count] };
        let classes = Some(ClassDecision { offsets, shifts, costs });
        Ok((trained, Decision { cut: 0.0, odds_shift: 0.0, classes }))
    }
}

/// The offsets under which a model's log-odds after `map` give the classes that it gives now.
fn offsets_after(map: &Softmax, trained: &Trained<'_>) -> LogPrior {
    let of_scores = match &trained.scorer.rule {
        // The new map replaces this one.
        Rule::Softmax { map: old, .. } => {
            let shifted = trained.own_offsets.clone() + LogPrior(old.intercepts.clone());
            LogPrior(shifted.0.iter().map(|offset| offset / old.slope).collect())
        }
        _ => trained.own_offsets.clone(),
    };
    LogPrior(
        of_scores
            .0
            .iter()
            .zip(&map.intercepts)
            .map(|(offset, intercept)| map.slope * offset - intercept)
            .collect(),
    )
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
