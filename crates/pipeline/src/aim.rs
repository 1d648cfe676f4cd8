//! What the user wants of a classifier.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use steelyard_data::choose;

use crate::{Error, Setting};

/// What the cut should achieve, and what arms are judged on. It reads and displays as `recall=0.9`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Aim {
    /// The greatest mean of the two classes' rates of right decisions.
    #[default]
    BalancedAccuracy,
    /// The fewest wrong decisions.
    Error,
    /// The greatest F1.
    F1,
    /// The greatest Matthews' correlation.
    Mcc,
    /// To catch this share of the positives, with the fewest false alarms.
    Recall(f64),
    /// To reach this precision, with the greatest recall.
    Precision(f64),
    /// To flag this share of the rows, with the greatest recall.
    Flag(f64),
    /// To act from this risk on, with the greatest net benefit.
    Probability(f64),
    /// The least cost, where a missed positive costs this many false alarms.
    Cost(f64),
    /// The greatest AUC. The cut is that of balanced accuracy.
    Auc,
    /// The greatest average precision. The cut is that of balanced accuracy.
    AveragePrecision,
    /// The least Brier score. The cut is that of balanced accuracy.
    Brier,
    /// The least cost under the problem's [costs](crate::Problem::with_costs) of many classes.
    Costs,
}

/// How an aim sets the cut.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum CutRule {
    /// As if the classes were equally likely.
    Balanced,
    /// At least cost, where a missed positive costs this many false alarms.
    LeastCost(f64),
    /// Only out-of-fold scores can tell.
    Empirical,
}

/// Makes an aim from its number, which most aims ignore.
type Constructor = fn(f64) -> Aim;

const NAMES: [(&str, Constructor); 12] = [
    ("balanced-accuracy", |_| Aim::BalancedAccuracy),
    ("error", |_| Aim::Error),
    ("f1", |_| Aim::F1),
    ("mcc", |_| Aim::Mcc),
    ("recall", Aim::Recall),
    ("precision", Aim::Precision),
    ("flag", Aim::Flag),
    ("probability", Aim::Probability),
    ("cost", Aim::Cost),
    ("auc", |_| Aim::Auc),
    ("average-precision", |_| Aim::AveragePrecision),
    ("brier", |_| Aim::Brier),
];

impl Aim {
    fn number(self) -> Option<f64> {
        match self {
            Self::Recall(number)
            | Self::Precision(number)
            | Self::Flag(number)
            | Self::Probability(number)
            | Self::Cost(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn check(self) -> Result<(), Error> {
        match self {
            Self::Cost(cost) => {
                let is_usable = cost > 0.0 && cost <= 1e12;
                Error::require(is_usable, Setting::Cost, cost, "above 0, up to 1e12")
            }
            Self::Recall(share) | Self::Precision(share) => {
                let allowed = "a share above 0, up to 1, such as 0.9";
                Error::require(share > 0.0 && share <= 1.0, Setting::Aim, share, allowed)
            }
            Self::Flag(share) | Self::Probability(share) => {
                let allowed = "a share between 0 and 1, such as 0.05";
                Error::require(share > 1e-12 && share < 1.0, Setting::Aim, share, allowed)
            }
            _ => Ok(()),
        }
    }

    /// Whether it speaks of positives, and so means nothing for many classes.
    pub(crate) fn needs_positives(self) -> bool {
        self.number().is_some()
    }

    /// Its name in a sentence, such as "a recall of 0.9".
    pub fn in_words(self) -> String {
        match self {
            Self::BalancedAccuracy => "balanced accuracy".into(),
            Self::Error => "the error rate".into(),
            Self::F1 => "F1".into(),
            Self::Mcc => "MCC".into(),
            Self::Recall(share) => format!("a recall of {share}"),
            Self::Precision(share) => format!("a precision of {share}"),
            Self::Flag(share) => format!("a flagged share of {share}"),
            Self::Probability(risk) => format!("acting from a risk of {risk}"),
            Self::Cost(_) | Self::Costs => "the cost".into(),
            Self::Auc => "AUC".into(),
            Self::AveragePrecision => "average precision".into(),
            Self::Brier => "the Brier score".into(),
        }
    }

    pub(crate) fn cut_rule(self) -> CutRule {
        match self {
            Self::BalancedAccuracy | Self::Auc | Self::AveragePrecision | Self::Brier => {
                CutRule::Balanced
            }
            Self::Error | Self::Costs => CutRule::LeastCost(1.0),
            Self::Cost(cost) => CutRule::LeastCost(cost),
            Self::Probability(risk) => CutRule::LeastCost((1.0 - risk) / risk),
            Self::F1 | Self::Mcc | Self::Recall(_) | Self::Precision(_) | Self::Flag(_) => {
                CutRule::Empirical
            }
        }
    }

    /// Whether its cut is that of equally likely classes, which rebalancing also gives.
    pub fn has_balanced_cut(self) -> bool {
        self.cut_rule() == CutRule::Balanced
    }

    /// Whether calibrated probabilities give its cut by a formula.
    pub fn has_formula(self) -> bool {
        self.cut_rule() != CutRule::Empirical
    }
}

impl FromStr for Aim {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |problem: String| Err(Error::Spec { spec: text.trim().into(), problem });
        let (name, number) =
            text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b.trim())));
        let name = name.trim().replace('_', "-");
        let make = choose("aim", &name, &NAMES)?;
        match (make(0.0).number().is_some(), number.map(str::parse)) {
            (false, None) => Ok(make(0.0)),
            (false, Some(_)) => refuse(format!("{name} takes no number")),
            (true, Some(Ok(number))) => Ok(make(number)),
            (true, _) => refuse(format!("{name} needs a number, as in {name}=0.5")),
        }
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = std::mem::discriminant(self);
        let entry = NAMES.iter().find(|(_, make)| std::mem::discriminant(&make(0.0)) == kind);
        formatter.write_str(entry.map_or("costs", |(name, _)| name))?;
        self.number().map_or(Ok(()), |number| write!(formatter, "={number}"))
    }
}

impl<'de> Deserialize<'de> for Aim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl Serialize for Aim {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
