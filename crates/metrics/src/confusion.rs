use serde::Serialize;

use crate::input::Classes;
use crate::{Undefined, WeightedConfusion};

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
        self.weighted().error()
    }

    /// (TPR + TNR)/2.
    ///
    /// # Errors
    /// If a class is empty.
    pub fn balanced_accuracy(&self) -> Result<f64, Undefined> {
        self.weighted().balanced_accuracy()
    }

    /// The true positive rate (recall, sensitivity), TP/(TP + FN).
    ///
    /// # Errors
    /// If there are no positives.
    pub fn tpr(&self) -> Result<f64, Undefined> {
        self.weighted().tpr()
    }

    /// The true negative rate (specificity), TN/(TN + FP).
    ///
    /// # Errors
    /// If there are no negatives.
    pub fn tnr(&self) -> Result<f64, Undefined> {
        self.weighted().tnr()
    }

    /// TP/(TP + FP).
    ///
    /// # Errors
    /// If no row is predicted positive.
    pub fn precision(&self) -> Result<f64, Undefined> {
        self.weighted().precision()
    }

    /// 2TP/(2TP + FP + FN), which is 0 when every positive is missed.
    ///
    /// # Errors
    /// If no row is either positive or predicted positive.
    pub fn f1(&self) -> Result<f64, Undefined> {
        self.weighted().f1()
    }

    /// √(TPR · TNR).
    ///
    /// # Errors
    /// If a class is empty.
    pub fn gmean(&self) -> Result<f64, Undefined> {
        self.weighted().gmean()
    }

    /// Matthews' correlation, (TP·TN − FP·FN)/√((TP + FN)(TN + FP)(TP + FP)(TN + FN)).
    ///
    /// # Errors
    /// If the labels, or the predictions, are all the same.
    pub fn mcc(&self) -> Result<f64, Undefined> {
        self.weighted().mcc()
    }

    /// The cost per row, (R·FN + FP)/n, when a missed positive costs R false alarms.
    ///
    /// # Errors
    /// If there are no rows, or R is not finite and above 0.
    pub fn cost(&self, miss_cost: f64) -> Result<f64, Undefined> {
        self.weighted().cost(miss_cost)
    }

    /// The same counts as weights.
    pub fn weighted(&self) -> WeightedConfusion {
        WeightedConfusion {
            true_positives: self.true_positives as f64,
            false_positives: self.false_positives as f64,
            true_negatives: self.true_negatives as f64,
            false_negatives: self.false_negatives as f64,
        }
    }
}
