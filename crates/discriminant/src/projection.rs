use serde::{Deserialize, Serialize};
use statrs::function::erf::erfc;

/// Two normal classes on a line, with the positives' mean at `gap`/2 and the negatives' at −`gap`/2.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Projection {
    pub(crate) gap: f64,
    pub(crate) positive_variance: f64,
    pub(crate) negative_variance: f64,
}

/// A cut on the line, and the error rate of calling everything from there up positive.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cut {
    pub(crate) score: f64,
    pub(crate) error: f64,
}

impl Projection {
    /// The log of the ratio of the two densities, as the coefficients of 1, s and s².
    pub(crate) fn coefficients(&self) -> [f64; 3] {
        let (positive, negative) = (1.0 / self.positive_variance, 1.0 / self.negative_variance);
        let (half, square) = (0.5 * self.gap, 0.5 * (negative - positive));
        [
            0.5 * (positive / negative).ln() + square * half * half,
            half * (positive + negative),
            square,
        ]
    }

    pub(crate) fn log_ratio(&self, score: f64) -> f64 {
        let [constant, linear, square] = self.coefficients();
        constant + score * (linear + square * score)
    }

    /// The cut of least error when the prior log-odds are `odds`.
    pub(crate) fn best_cut(&self, odds: f64) -> Cut {
        let (positive, negative) = (1.0 / (1.0 + (-odds).exp()), 1.0 / (1.0 + odds.exp()));
        let trivial = if odds <= 0.0 {
            Cut { score: f64::MAX, error: positive }
        } else {
            Cut { score: f64::MIN, error: negative }
        };
        // The root at which the log-odds rise through zero, in the form that does not cancel.
        let [constant, linear, square] = self.coefficients();
        let constant = constant + odds;
        let score = -2.0 * constant / (linear + (linear * linear - 4.0 * square * constant).sqrt());
        if !score.is_finite() {
            return trivial;
        }
        let beyond = |distance: f64, variance: f64| 0.5 * erfc(distance / (2.0 * variance).sqrt());
        let error = positive * beyond(0.5 * self.gap - score, self.positive_variance)
            + negative * beyond(0.5 * self.gap + score, self.negative_variance);
        if error < trivial.error { Cut { score, error } } else { trivial }
    }
}
