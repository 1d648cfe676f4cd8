//! How scores become classes and probabilities.

use serde::{Deserialize, Serialize};
use steelyard_data::Matrix;
use steelyard_metrics::{Costs, class_of_scores, log_softmax, probability};

use super::Rule;
use crate::{ClassPredictions, Predictions};

/// How scores become classes and probabilities.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// The score from which a row is called positive.
    pub cut: f64,
    /// What is added to the model's log-odds before they are reported.
    pub odds_shift: f64,
    /// With many classes, it takes the place of both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub classes: Option<ClassDecision>,
}

impl Decision {
    /// The classes and probabilities of objects that have these `scores` by `rule`.
    pub fn predict<I>(&self, rule: &Rule<I>, scores: Vec<f64>) -> Predictions {
        if let Some(classes) = &self.classes {
            return Predictions::of_classes(classes.predict(rule, &scores));
        }
        let shifted = |all: Vec<f64>| all.into_iter().map(|odds| odds + self.odds_shift).collect();
        let log_odds = rule.log_odds(&scores).map(shifted);
        Predictions::at_cut(scores, log_odds, self.cut)
    }

    /// The probability that goes with the cut, if there are both.
    pub fn probability_at_cut<I>(&self, rule: &Rule<I>) -> Option<f64> {
        if self.classes.is_some() {
            return None;
        }
        let at_cut = probability(rule.log_odds(&[self.cut])?.first()? + self.odds_shift);
        (!at_cut.is_nan()).then_some(at_cut)
    }
}

/// Each list has an entry for each class, and is added to the log-odds or, without any, the scores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassDecision {
    /// What is added before the highest is taken.
    pub offsets: Vec<f64>,
    /// What is added before probabilities are reported.
    pub shifts: Vec<f64>,
    /// If given, the class is that of least expected cost under the probabilities after `offsets`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub costs: Option<Costs>,
}

impl ClassDecision {
    /// Whether each of its lists is for this many classes.
    pub(crate) fn is_for(&self, count: usize) -> bool {
        let of_costs = self.costs.as_ref().map_or(count, Costs::class_count);
        count >= 2 && [self.offsets.len(), self.shifts.len(), of_costs] == [count; 3]
    }

    /// The same without the correction of the probabilities; `None` if there is none.
    pub fn uncorrected(&self) -> Option<Self> {
        let is_corrected = self.shifts.iter().any(|&shift| shift != 0.0);
        is_corrected.then(|| Self { shifts: vec![0.0; self.shifts.len()], ..self.clone() })
    }

    /// The classes and probabilities of objects that have these `scores` by `rule`.
    pub fn predict<I>(&self, rule: &Rule<I>, scores: &[f64]) -> ClassPredictions {
        let count = self.offsets.len();
        let rows = scores.len() / count;
        let log_odds = rule.log_odds(scores);
        let terms = log_odds.as_deref().unwrap_or(scores);
        let added = |to_each: &[f64]| {
            Matrix::from_fn(rows, count, |row, class| terms[row * count + class] + to_each[class])
        };
        let mut merits = added(&self.offsets);
        let mut reported = added(&self.shifts);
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
