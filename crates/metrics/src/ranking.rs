use crate::Undefined;
use crate::input::Classes;
use crate::tally::{Level, tally};

/// The area under the ROC curve: the share of positive–negative pairs in which the positive
/// scores higher, a tie counting half.
///
/// Only the smaller class is sorted, and the pairs are counted exactly.
///
/// # Errors
/// If a class is empty, a score is NaN, or the lengths differ.
pub fn auc(scores: &[f64], positive: &[bool]) -> Result<f64, Undefined> {
    let classes = Classes::checked(scores, positive)?.with_both()?;
    let sorted = classes.positives <= classes.negatives;
    Ok(auc_from(&tally(scores, positive, sorted), sorted, classes))
}

/// Σ (Rᵢ − Rᵢ₋₁) Pᵢ over the distinct scores from the highest down, where Rᵢ and Pᵢ are the recall
/// and precision of cutting at score i. Nothing is interpolated.
///
/// # Errors
/// If there are no positives, a score is NaN, or the lengths differ.
pub fn average_precision(scores: &[f64], positive: &[bool]) -> Result<f64, Undefined> {
    Ranking::new(scores, positive)?.average_precision()
}

/// [`auc`] and [`average_precision`] from one pass, which sorts only the positives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ranking {
    auc: Result<f64, Undefined>,
    average_precision: Result<f64, Undefined>,
}

impl Ranking {
    /// Ranks the rows by score.
    ///
    /// # Errors
    /// If there are no rows, a score is NaN, or the lengths differ.
    pub fn new(scores: &[f64], positive: &[bool]) -> Result<Self, Undefined> {
        let classes = Classes::checked(scores, positive)?;
        let levels = tally(scores, positive, true);
        Ok(Self {
            auc: classes.with_both().map(|classes| auc_from(&levels, true, classes)),
            average_precision: classes.with_positives().map(|_| average_precision_from(&levels)),
        })
    }

    /// The same as [`auc`].
    ///
    /// # Errors
    /// If a class is empty.
    pub fn auc(&self) -> Result<f64, Undefined> {
        self.auc
    }

    /// The same as [`average_precision`].
    ///
    /// # Errors
    /// If there are no positives.
    pub fn average_precision(&self) -> Result<f64, Undefined> {
        self.average_precision
    }
}

/// `levels` are those of the class `sorted`.
pub(crate) fn auc_from(levels: &[Level], sorted: bool, classes: Classes) -> f64 {
    // Pairs are counted twice over, so that a tie's half is a whole number.
    let (mut others_above, mut lost) = (0, 0u128);
    for level in levels {
        others_above += level.just_above;
        lost += level.own as u128 * (2 * others_above + level.tied) as u128;
        others_above += level.tied;
    }
    let pairs = 2 * classes.positives as u128 * classes.negatives as u128;
    let rightly_ordered = if sorted { pairs - lost } else { lost };
    rightly_ordered as f64 / pairs as f64
}

fn average_precision_from(positive_levels: &[Level]) -> f64 {
    let (mut hits, mut false_alarms, mut sum) = (0, 0, 0.0);
    for level in positive_levels {
        hits += level.own;
        false_alarms += level.just_above + level.tied;
        sum += level.own as f64 * (hits as f64 / (hits + false_alarms) as f64);
    }
    sum / hits as f64
}
