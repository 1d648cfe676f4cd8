//! One model and method out of all the arms. A verdict is a test; this is a decision.

mod expected;
mod guess;
mod rule;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::expected::Expected;
pub use self::guess::Guess;
pub(crate) use self::rule::{Candidates, Recommender};
use crate::bootstrap::{Bootstrap, DrawnMetrics};
use crate::classes::hardly_caught;
use crate::{Metric, Rebalancing};

/// The arm that is expected to do best, and how well.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Recommendation {
    /// The model, as it was typed.
    pub model: String,
    /// The method, as it was typed.
    pub method: String,
    /// What the arms were judged on.
    pub aim: Metric,
    /// Whether it rebalances, and is shown to beat its model with a moved cut.
    pub rebalance: bool,
    /// The largest gain on `aim` from rebalancing its model that the 95% intervals leave open; `None`
    /// if that was not tested.
    pub gain_left_open: Option<f64>,
    /// Whether its model or its method does more than cut or calibrate.
    pub rebalancing: Rebalancing,
    /// Whether the whole interval of the aim's metric beats `guess`, and that of AUC one half.
    pub beats_guessing: bool,
    /// The best that can be done without a model.
    pub guess: Guess,
    /// Whether its cut is set for the aim. It is not, if no method that was run sets one.
    pub cut_follows_aim: bool,
    /// Whether a cut that meets the aim's target was found on most splits.
    pub reaches_aim: bool,
    /// Its figures on new rows, corrected for its having been chosen as the best.
    pub expected: BTreeMap<Metric, Expected>,
    /// Of many classes, those of which it catches less than a quarter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hardly_caught: Vec<String>,
}

impl Recommender<'_> {
    /// `missed_aim` tells, for each arm, whether most splits found no cut for the aim.
    pub(crate) fn recommend(
        &self,
        bootstrap: &Bootstrap,
        in_bag: &DrawnMetrics,
        missed_aim: &[bool],
    ) -> Option<Recommendation> {
        let winner = self.choose(&|place, metric| self.mean(place, metric))?;
        let (plan, aim, guess) = (&self.candidates.plans[winner], self.candidates.aim, self.guess);
        let rebalancing = plan.rebalancing;
        let expected = self.expected(winner, bootstrap, in_bag);
        let worst_case =
            |figure: &Expected| if aim.higher_is_better() { figure.low } else { figure.high };
        let wins_on_aim =
            expected.get(&aim).is_some_and(|figure| guess.is_beaten_by(worst_case(figure), aim));
        let ranks = expected.get(&Metric::Auc).is_some_and(|auc| auc.low > 0.5);
        let plans = self.candidates.plans;
        let is_rebalanced = |&place: &usize| {
            let other = &plans[place];
            other.model_number == plan.model_number
                && other.rebalancing == Rebalancing::ByMethod
                && other.follows_aim
        };
        let tested = (0..plans.len())
            .filter(is_rebalanced)
            .filter_map(|place| self.candidates.versus_cut(place, self.arms));
        let best_ends = tested.filter_map(|contrast| {
            Some((aim.sign() * contrast.low?).max(aim.sign() * contrast.high?))
        });
        let is_shown = self
            .candidates
            .versus_cut(winner, self.arms)
            .is_some_and(|contrast| contrast.shows_gain(aim));
        Some(Recommendation {
            model: plan.model.to_string(),
            method: plan.method.to_string(),
            aim,
            rebalance: rebalancing == Rebalancing::ByMethod && is_shown,
            gain_left_open: best_ends.reduce(f64::max).map(|gain| gain.max(0.0)),
            rebalancing,
            beats_guessing: wins_on_aim && ranks,
            guess,
            cut_follows_aim: plan.follows_aim,
            reaches_aim: !missed_aim[winner],
            expected,
            hardly_caught: hardly_caught(&self.arms[winner].classes),
        })
    }
}
