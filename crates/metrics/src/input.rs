//! The checks that every metric shares.

use crate::Undefined;

/// The sizes of the two classes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Classes {
    pub(crate) positives: usize,
    pub(crate) negatives: usize,
}

impl Classes {
    /// Counts the classes, having checked that every label has a score that is a number.
    pub(crate) fn checked(scores: &[f64], positive: &[bool]) -> Result<Self, Undefined> {
        if scores.len() != positive.len() {
            return Err(Undefined::Length { scores: scores.len(), labels: positive.len() });
        }
        if scores.is_empty() {
            return Err(Undefined::NoRows);
        }
        // Neither loop leaves early, so both vectorise.
        let (any_nan, positives) = crate::vectorised(
            #[inline(always)]
            || {
                let any_nan = scores.iter().fold(false, |any, score| any | score.is_nan());
                (any_nan, positive.iter().map(|&label| usize::from(label)).sum())
            },
        );
        if any_nan && let Some(row) = scores.iter().position(|score| score.is_nan()) {
            return Err(Undefined::NotANumber { row });
        }
        Ok(Self { positives, negatives: scores.len() - positives })
    }

    pub(crate) fn with_positives(self) -> Result<Self, Undefined> {
        if self.positives == 0 { Err(Undefined::NoPositives) } else { Ok(self) }
    }

    pub(crate) fn with_both(self) -> Result<Self, Undefined> {
        if self.negatives == 0 { Err(Undefined::NoNegatives) } else { self.with_positives() }
    }
}

pub(crate) fn check_miss_cost(value: f64) -> Result<(), Undefined> {
    if value > 0.0 && value.is_finite() {
        return Ok(());
    }
    Err(Undefined::OutOfRange { what: "the cost of a miss", allowed: "finite and above 0", value })
}

pub(crate) fn check_weights(weights: Option<&[f64]>, rows: usize) -> Result<(), Undefined> {
    let Some(weights) = weights else { return Ok(()) };
    if weights.len() != rows {
        let (what, allowed) = ("the number of weights", "that of the scores");
        return Err(Undefined::OutOfRange { what, allowed, value: weights.len() as f64 });
    }
    if let Some(&value) = weights.iter().find(|weight| !(0.0..f64::INFINITY).contains(*weight)) {
        return Err(Undefined::OutOfRange {
            what: "a weight",
            allowed: "finite, 0 or more",
            value,
        });
    }
    if weights.iter().any(|&weight| weight > 0.0) { Ok(()) } else { Err(Undefined::NoRows) }
}
