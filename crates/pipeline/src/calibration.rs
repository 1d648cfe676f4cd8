//! Probabilities from the scores of rows that a model was not fitted on.

use std::ops::Range;

use steelyard_metrics::{LogisticLine, Softmax, log_softmax};
use steelyard_model::parts::Calibration;

use crate::priors::LogPrior;
use crate::problem::POSITIVE;
use crate::{Error, Problem};

/// Real training rows, each scored by a fit that was made without it.
#[derive(Debug, Clone, Default)]
pub(crate) struct OutOfFold {
    pub(crate) scores: Vec<f64>,
    /// Each row's true class.
    pub(crate) classes: Vec<usize>,
    /// The rows' own weights, if they have any.
    pub(crate) weights: Option<Vec<f64>>,
    /// The rows that each fit scored.
    pub(crate) folds: Vec<Range<usize>>,
}

impl OutOfFold {
    /// Adds some of the problem's rows, with their scores.
    pub(crate) fn extend(&mut self, problem: &Problem<'_>, rows: &[usize], scores: &[f64]) {
        self.folds.push(self.classes.len()..self.classes.len() + rows.len());
        self.scores.extend(scores);
        self.classes.extend(rows.iter().map(|&row| problem.class_of(row)));
        if let Some(weights) = problem.weights {
            self.weights.get_or_insert_default().extend(rows.iter().map(|&row| weights[row]));
        }
    }

    pub(crate) fn is_positive(&self) -> Vec<bool> {
        self.classes.iter().map(|&class| class == POSITIVE).collect()
    }

    /// The classes' shares among these rows.
    pub(crate) fn log_prior(&self, problem: &Problem<'_>) -> LogPrior {
        let mut totals = vec![0.0; problem.labels.class_count()];
        for (row, &class) in self.classes.iter().enumerate() {
            totals[class] += self.weights.as_ref().map_or(1.0, |weights| weights[row]);
        }
        LogPrior::of_weights(&totals, problem.labels.scores_per_row())
    }

    /// Platt's map from these scores to log-odds, which assumes these rows' shares.
    pub(crate) fn calibration(&self, problem: &Problem<'_>) -> Result<Calibration, Error> {
        let weights = self.weights.as_deref();
        Ok(match problem.labels.scores_per_row() {
            1 => {
                Calibration::Line(LogisticLine::platt(&self.scores, &self.is_positive(), weights)?)
            }
            count => {
                Calibration::Softmax(Softmax::platt(&self.scores, &self.classes, weights, count)?)
            }
        })
    }

    /// The same, for scores that are log-odds under the shares `assumed`. Of many classes, it only
    /// scales them and corrects the shares, unless free intercepts do better by Akaike's criterion.
    pub(crate) fn sparing_calibration(
        &self,
        problem: &Problem<'_>,
        assumed: &LogPrior,
    ) -> Result<Calibration, Error> {
        let calibration = self.calibration(problem)?;
        let Calibration::Softmax(free) = &calibration else { return Ok(calibration) };
        if free.intercepts.len() == 2 {
            return Ok(calibration);
        }
        let mut scaled = free.clone();
        let shares = self.log_prior(problem).0.into_iter().zip(&assumed.0);
        scaled.intercepts = shares.map(|(share, assumed)| share - free.slope * assumed).collect();
        let gain = self.log_loss(&scaled) - self.log_loss(free);
        Ok(if gain > (assumed.0.len() - 1) as f64 {
            calibration
        } else {
            Calibration::Softmax(scaled)
        })
    }

    fn log_loss(&self, map: &Softmax) -> f64 {
        let mut log_odds = self.scores.clone();
        map.apply(&mut log_odds);
        let of_row = |(row, scores): (usize, &mut [f64])| {
            log_softmax(scores);
            -scores[self.classes[row]] * self.weights.as_ref().map_or(1.0, |weights| weights[row])
        };
        log_odds.chunks_mut(map.intercepts.len()).enumerate().map(of_row).sum()
    }
}

/// The map that adds `shift` to scores that are log-odds.
pub(crate) fn shift_by(shift: LogPrior) -> Calibration {
    match shift.0[..] {
        [intercept] => Calibration::Line(LogisticLine { intercept, slope: 1.0 }),
        _ => Calibration::Softmax(Softmax::shift(shift.0)),
    }
}

/// A map whose log-odds are those of `calibration`, raised by `shift`.
pub(crate) fn shifted(mut calibration: Calibration, shift: LogPrior) -> Calibration {
    let intercepts = match &mut calibration {
        Calibration::Line(line) => std::slice::from_mut(&mut line.intercept),
        Calibration::Softmax(map) => &mut map.intercepts[..],
    };
    for (intercept, shift) in intercepts.iter_mut().zip(shift.0) {
        *intercept += shift;
    }
    calibration
}
