use serde::Serialize;
use steelyard_metrics::Costs;

use crate::classes::brier_factor;
use crate::{Aim, Metric};

/// The best that can be done for an aim without looking at a row.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Guess {
    /// How it is done, such as "flagging every row".
    pub rule: &'static str,
    /// Its value on the metric that arms are judged on.
    pub value: f64,
    /// The share of positives that it assumes: the population's if given, else the test rows'. Of
    /// many classes, it is the first one's.
    pub share_of_positives: f64,
}

const ALL: &str = "flagging every row";
const NONE: &str = "flagging no row";
const AT_RANDOM: &str = "flagging at random";

impl Guess {
    pub(crate) fn best(aim: Aim, share: f64) -> Self {
        let sign = Metric::for_aim(aim).sign();
        let better_of =
            |none: f64, all: f64| if sign * all > sign * none { (ALL, all) } else { (NONE, none) };
        let (rule, value) = match aim {
            Aim::Error => better_of(share, 1.0 - share),
            Aim::Cost(cost) => better_of(cost * share, 1.0 - share),
            Aim::Probability(risk) => better_of(0.0, share - (1.0 - share) * risk / (1.0 - risk)),
            Aim::Precision(least) => better_of(0.0, f64::from(share >= least)),
            Aim::F1 => (ALL, 2.0 * share / (1.0 + share)),
            Aim::Mcc => (AT_RANDOM, 0.0),
            Aim::Recall(target) | Aim::Flag(target) => (AT_RANDOM, target),
            Aim::AveragePrecision => (AT_RANDOM, share),
            Aim::Brier => ("giving every row the same risk", share * (1.0 - share)),
            _ => (AT_RANDOM, 0.5),
        };
        Self { rule, value, share_of_positives: share }
    }

    /// For many classes with these weights, of which those without any do not count.
    pub(crate) fn of_classes(aim: Aim, weights: &[f64], costs: Option<&Costs>) -> Self {
        const ANY_CLASS: &str = "naming a class at random";
        let total: f64 = weights.iter().sum();
        let shares: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        let (rule, value) = match (aim, costs) {
            (_, Some(costs)) => (
                "always naming the cheapest class",
                costs.expected(&shares, costs.cheapest(&shares)),
            ),
            (Aim::Error, _) => (
                "always naming the commonest class",
                1.0 - shares.iter().copied().fold(0.0, f64::max),
            ),
            (Aim::Brier, _) => {
                let agreement: f64 = shares.iter().map(|share| share * share).sum();
                (
                    "giving every row the same probabilities",
                    brier_factor(shares.len()) * (1.0 - agreement),
                )
            }
            (Aim::Mcc, _) => (ANY_CLASS, 0.0),
            (Aim::Auc, _) => (ANY_CLASS, 0.5),
            _ => (ANY_CLASS, (shares.iter().filter(|&&share| share > 0.0).count() as f64).recip()),
        };
        Self { rule, value, share_of_positives: shares[0] }
    }

    /// Whether `value` is better than this guess's on `metric`.
    pub fn is_beaten_by(&self, value: f64, metric: Metric) -> bool {
        metric.sign() * value > metric.sign() * self.value
    }
}
