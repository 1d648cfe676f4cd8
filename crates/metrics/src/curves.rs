use serde::Serialize;

use crate::Undefined;
use crate::input::Classes;
use crate::tally::sorted_class;

/// A point of the ROC curve.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RocPoint {
    /// Rows that score at least this are predicted positive.
    pub threshold: f64,
    /// The share of negatives predicted positive.
    pub fpr: f64,
    /// The share of positives predicted positive.
    pub tpr: f64,
}

/// A point of the precision–recall curve.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PrecisionRecallPoint {
    /// Rows that score at least this are predicted positive.
    pub threshold: f64,
    /// The share of positives predicted positive.
    pub recall: f64,
    /// The share of predicted positives that are positive.
    pub precision: f64,
}

/// The ROC curve: (0, 0), whose threshold is infinity, then a point for each distinct score from
/// the highest down, ending at (1, 1).
///
/// # Errors
/// If a class is empty, a score is NaN, or the lengths differ.
pub fn roc_curve(scores: &[f64], positive: &[bool]) -> Result<Vec<RocPoint>, Undefined> {
    let classes = Classes::checked(scores, positive)?.with_both()?;
    let origin = RocPoint { threshold: f64::INFINITY, fpr: 0.0, tpr: 0.0 };
    let points = steps(scores, positive).map(|step| RocPoint {
        threshold: step.score,
        fpr: step.false_alarms as f64 / classes.negatives as f64,
        tpr: step.hits as f64 / classes.positives as f64,
    });
    Ok(std::iter::once(origin).chain(points).collect())
}

/// The precision–recall curve: a point for each distinct score from the highest down. There is
/// none for predicting no positives, where precision is undefined.
///
/// # Errors
/// If there are no positives, a score is NaN, or the lengths differ.
pub fn precision_recall_curve(
    scores: &[f64],
    positive: &[bool],
) -> Result<Vec<PrecisionRecallPoint>, Undefined> {
    let classes = Classes::checked(scores, positive)?.with_positives()?;
    let points = steps(scores, positive).map(|step| PrecisionRecallPoint {
        threshold: step.score,
        recall: step.hits as f64 / classes.positives as f64,
        precision: step.hits as f64 / (step.hits + step.false_alarms) as f64,
    });
    Ok(points.collect())
}

/// The positives and negatives that score at least `score`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Step {
    pub(crate) score: f64,
    pub(crate) hits: usize,
    pub(crate) false_alarms: usize,
}

/// A step for each distinct score, highest first. Scores must not be NaN.
pub(crate) fn steps(scores: &[f64], positive: &[bool]) -> impl Iterator<Item = Step> {
    let mut left = [true, false].map(|class| sorted_class(scores, positive, class));
    let mut passed = [0, 0];
    std::iter::from_fn(move || {
        let score = left.iter().filter_map(|class| class.last().copied()).reduce(f64::max)?;
        for (class, passed) in left.iter_mut().zip(&mut passed) {
            while class.pop_if(|highest| *highest == score).is_some() {
                *passed += 1;
            }
        }
        Some(Step { score, hits: passed[0], false_alarms: passed[1] })
    })
}
