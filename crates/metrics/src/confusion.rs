use serde::Serialize;

use crate::Undefined;
use crate::input::{Classes, check_miss_cost};

/// The four counts of right and wrong decisions, and the rates made from them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub struct Confusion {
    /// TP: positives predicted positive.
    pub true_positives: usize,
    /// FP: negatives predicted positive.
    pub false_positives: usize,
    /// TN: negatives predicted negative.
    pub true_negatives: usize,
    /// FN: positives predicted negative.
    pub false_negatives: usize,
}

impl Confusion {
    /// Counts the decisions of predicting positive when `score >= cut`.
    ///
    /// # Errors
    /// If there are no rows, the cut or a score is NaN, or the lengths differ.
    pub fn at_cut(scores: &[f64], positive: &[bool], cut: f64) -> Result<Self, Undefined> {
        let classes = Classes::checked(scores, positive)?;
        if cut.is_nan() {
            return Err(Undefined::OutOfRange { what: "the cut", allowed: "a number", value: cut });
        }
        let (predicted, hits) = crate::vectorised(
            #[inline(always)]
            || {
                let (mut predicted, mut hits) = (0, 0);
                for (&score, &label) in scores.iter().zip(positive) {
                    predicted += usize::from(score >= cut);
                    hits += usize::from((score >= cut) & label);
                }
                (predicted, hits)
            },
        );
        Ok(Self {
            true_positives: hits,
            false_positives: predicted - hits,
            true_negatives: classes.negatives - (predicted - hits),
            false_negatives: classes.positives - hits,
        })
    }

    /// The error rate, (FN + FP)/n.
    ///
    /// # Errors
    /// If there are no rows.
    pub fn error(&self) -> Result<f64, Undefined> {
        self.cost(1.0)
    }

    /// (TPR + TNR)/2.
    ///
    /// # Errors
    /// If a class is empty.
    pub fn balanced_accuracy(&self) -> Result<f64, Undefined> {
        Ok((self.tpr()? + self.tnr()?) / 2.0)
    }

    /// The true positive rate (recall, sensitivity), TP/(TP + FN).
    ///
    /// # Errors
    /// If there are no positives.
    pub fn tpr(&self) -> Result<f64, Undefined> {
        let [tp, _, _, fn_] = self.counts();
        Ok(tp / nonzero(tp + fn_, Undefined::NoPositives)?)
    }

    /// The true negative rate (specificity), TN/(TN + FP).
    ///
    /// # Errors
    /// If there are no negatives.
    pub fn tnr(&self) -> Result<f64, Undefined> {
        let [_, fp, tn, _] = self.counts();
        Ok(tn / nonzero(tn + fp, Undefined::NoNegatives)?)
    }

    /// TP/(TP + FP).
    ///
    /// # Errors
    /// If no row is predicted positive.
    pub fn precision(&self) -> Result<f64, Undefined> {
        let [tp, fp, _, _] = self.counts();
        Ok(tp / nonzero(tp + fp, Undefined::NoPredictedPositives)?)
    }

    /// 2TP/(2TP + FP + FN), which is 0 when every positive is missed.
    ///
    /// # Errors
    /// If no row is either positive or predicted positive.
    pub fn f1(&self) -> Result<f64, Undefined> {
        let [tp, fp, _, fn_] = self.counts();
        Ok(2.0 * tp / nonzero(2.0 * tp + fp + fn_, Undefined::NoPositives)?)
    }

    /// √(TPR · TNR).
    ///
    /// # Errors
    /// If a class is empty.
    pub fn gmean(&self) -> Result<f64, Undefined> {
        Ok((self.tpr()? * self.tnr()?).sqrt())
    }

    /// Matthews' correlation, (TP·TN − FP·FN)/√((TP + FN)(TN + FP)(TP + FP)(TN + FN)).
    ///
    /// # Errors
    /// If the labels, or the predictions, are all the same.
    pub fn mcc(&self) -> Result<f64, Undefined> {
        let [tp, fp, tn, fn_] = self.counts();
        let actual =
            nonzero(tp + fn_, Undefined::NoPositives)? * nonzero(tn + fp, Undefined::NoNegatives)?;
        let predicted = nonzero(tp + fp, Undefined::NoPredictedPositives)?
            * nonzero(tn + fn_, Undefined::NoPredictedNegatives)?;
        Ok((tp * tn - fp * fn_) / (actual * predicted).sqrt())
    }

    /// The cost per row, (R·FN + FP)/n, when a missed positive costs R false alarms.
    ///
    /// # Errors
    /// If there are no rows, or R is not finite and above 0.
    pub fn cost(&self, miss_cost: f64) -> Result<f64, Undefined> {
        check_miss_cost(miss_cost)?;
        let [tp, fp, tn, fn_] = self.counts();
        let cost = (miss_cost * fn_ + fp) / nonzero(tp + fp + tn + fn_, Undefined::NoRows)?;
        if cost.is_finite() {
            return Ok(cost);
        }
        let (what, allowed) = ("the cost of a miss", "small enough to add up");
        Err(Undefined::OutOfRange { what, allowed, value: miss_cost })
    }

    fn counts(&self) -> [f64; 4] {
        [self.true_positives, self.false_positives, self.true_negatives, self.false_negatives]
            .map(|count| count as f64)
    }
}

fn nonzero(count: f64, otherwise: Undefined) -> Result<f64, Undefined> {
    if count > 0.0 { Ok(count) } else { Err(otherwise) }
}
