//! What a study found of one model with one method.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{ClassFigures, Fitted, Metric, Rebalancing};

/// Whether an arm has results.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It ran on every split.
    Ok,
    /// The model, method and input do not go together.
    Skipped,
    /// It could not be run on some split.
    Failed,
    /// It is a default whose model was plainly behind after the first splits.
    Stopped,
}

/// One model with one method.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Arm {
    /// The model, as it was typed.
    pub model: String,
    /// The method, as it was typed.
    pub method: String,
    /// What evens out its classes.
    pub rebalancing: Rebalancing,
    /// Whether it has results.
    pub status: Status,
    /// Why it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The mean number of training rows that it kept, without copies and synthetic ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<f64>,
    /// The mean number of training objects to which a new one's dissimilarity is needed, if it
    /// reads any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prototypes: Option<f64>,
    /// Each metric over the splits.
    pub metrics: BTreeMap<Metric, Estimate>,
    /// Each metric less that of `none`; empty if `none` was not run.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub versus_none: BTreeMap<Metric, Contrast>,
    /// Each metric less that of merely moving the cut; empty for `none`, for that baseline
    /// itself, and if it was not run.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub versus_cut: BTreeMap<Metric, Contrast>,
    /// The Brier score and log loss before the probabilities were corrected, if they were.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub uncorrected: BTreeMap<Metric, Estimate>,
    /// Whether the method's effect on probabilities is undone exactly; `None` if there are none.
    /// No correction is exact for a model whose probabilities need not match observed shares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_correction: Option<bool>,
    /// Test rows and their scores, if the study kept them.
    #[serde(skip)]
    pub held_out: Option<HeldOut>,
    /// The median of the cuts that the splits learned, if there are two classes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<LearnedCut>,
    /// Of many classes, each one's figures, in the order of [`Shape::classes`]. AUC and average
    /// precision are means over the splits, and the rest follow from `confusion`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<ClassFigures>,
    /// Of many classes, a row for each true one: the weight of the test rows of all splits that was
    /// predicted as each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confusion: Vec<Vec<f64>>,
}

/// From where a row is called positive.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LearnedCut {
    /// As a score. `f64::MAX` means never, and `f64::MIN` always.
    pub score: f64,
    /// As a probability, if the model has any.
    pub probability: Option<f64>,
}

impl LearnedCut {
    /// That of a fitted model.
    pub fn of(fitted: &Fitted) -> Self {
        Self { score: fitted.cut(), probability: fitted.probability_at_cut() }
    }
}

impl Arm {
    /// A metric's mean over the splits where it is defined.
    pub fn mean(&self, metric: Metric) -> Option<f64> {
        self.metrics.get(&metric)?.mean
    }
}

/// One metric over the splits.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: Option<f64>,
    /// The median.
    pub median: Option<f64>,
    /// The standard deviation from split to split.
    pub sd: Option<f64>,
    /// The number of splits where it is defined.
    pub splits: usize,
    /// Why it is undefined on the other splits, or has no standard deviation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Its value on each split.
    #[serde(skip)]
    pub values: Vec<Option<f64>>,
}

/// A mean difference between two arms. Over random splits it is tested by Nadeau and Bengio's
/// corrected t-test, and otherwise by a paired bootstrap of the test rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The mean over the splits where both are defined.
    pub difference: Option<f64>,
    /// The lower end of the unadjusted 95% interval.
    pub low: Option<f64>,
    /// Its upper end.
    pub high: Option<f64>,
    /// The unadjusted two-sided p-value.
    pub p: Option<f64>,
    /// After Holm's correction over the model's methods; for `weight`, the planned comparison, `p`.
    pub p_holm: Option<f64>,
    /// Why there is no interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Contrast {
    /// Whether it shows, at 0.05 after correction, that the arm is better on `metric`.
    pub fn shows_gain(&self, metric: Metric) -> bool {
        self.is_clear() && (self.difference > Some(0.0)) == metric.higher_is_better()
    }

    /// Whether it shows, at 0.05 after correction, that the arm is worse on `metric`.
    pub fn shows_harm(&self, metric: Metric) -> bool {
        self.is_clear() && !self.shows_gain(metric)
    }

    /// Whether the difference, either way, is more than noise: `p_holm` is below 0.05.
    pub fn is_clear(&self) -> bool {
        self.p_holm.is_some_and(|p| p < 0.05)
    }
}

/// The test rows of the first splits, which together cover about every row once.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct HeldOut {
    /// Each row's true class.
    pub is_positive: Vec<bool>,
    /// Its score.
    pub scores: Vec<f64>,
    /// Its probability; empty if the model has none.
    pub probabilities: Vec<f64>,
    /// Its probability before correction; empty if there was none.
    pub uncorrected: Vec<f64>,
    /// Its number in the problem.
    pub rows: Vec<usize>,
    /// Whether its score reached the cut that its split learned.
    pub is_flagged: Vec<bool>,
    /// Its own weight; empty if the rows have none.
    pub weights: Vec<f64>,
}
