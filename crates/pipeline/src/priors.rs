//! The classes' shares, in the form in which they are added to scores.

use std::ops::{Add, Neg, Sub};

use steelyard_metrics::log_odds;

/// For two classes, the log-odds of the positive one. For many, the logarithm of each share.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LogPrior(pub(crate) Vec<f64>);

impl LogPrior {
    /// One that adds nothing.
    pub(crate) fn even(scores_per_row: usize) -> Self {
        Self(vec![0.0; scores_per_row])
    }

    pub(crate) fn of_positives(share: f64) -> Self {
        Self(vec![log_odds(share)])
    }

    /// From each class's weight. A class without any gets the mean of the others.
    pub(crate) fn of_weights(weights: &[f64], scores_per_row: usize) -> Self {
        if scores_per_row == 1 {
            return Self(vec![(weights[0] / weights[1]).ln()]);
        }
        let total: f64 = weights.iter().sum();
        let logs =
            || weights.iter().filter(|&&weight| weight > 0.0).map(|weight| (weight / total).ln());
        let mean = logs().sum::<f64>() / logs().count() as f64;
        Self(
            weights
                .iter()
                .map(|&weight| if weight > 0.0 { (weight / total).ln() } else { mean })
                .collect(),
        )
    }

    /// Of at least one.
    pub(crate) fn mean(all: &[&Self]) -> Self {
        let mean =
            |place: usize| all.iter().map(|one| one.0[place]).sum::<f64>() / all.len() as f64;
        Self((0..all[0].0.len()).map(mean).collect())
    }

    /// Of two classes.
    pub(crate) fn log_odds(&self) -> f64 {
        self.0[0]
    }
}

impl Add for LogPrior {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.iter().zip(other.0).map(|(ours, theirs)| ours + theirs).collect())
    }
}

impl Sub for LogPrior {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for LogPrior {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.into_iter().map(f64::neg).collect())
    }
}
