//! A classifier from outside Steelyard.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use rand::RngExt;
use steelyard_data::{Matrix, MatrixView};

use super::training::WrittenOut;
use super::{Balance, Capabilities, Complexity, Estimator, Fit, Probabilities, Reads, Training};
use crate::encoder::{Encoding, Gaps};
use crate::memory::Held;
use crate::plan::Size;
use crate::scorer::{Rule, Scores, Unsaved};
use crate::work::of_solving;
use crate::{Error, Learner, Refusal, TrainingSet};

pub(crate) const ENCODING: Encoding = Encoding::Scaled(Gaps::Filled);

pub(crate) struct External(pub(crate) Arc<dyn Learner>);

/// A learner fits and scores in one call, so its training rows are kept until scores are asked for.
#[derive(Debug)]
pub(crate) struct ExternalFit {
    model: External,
    /// Rows of the matrix that is scored, with each copy written out.
    rows: Vec<usize>,
    is_positive: Vec<bool>,
    weights: Option<Vec<f64>>,
    seed: u32,
}

impl fmt::Debug for External {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "External({:p})", self.0)
    }
}

/// What is known of a classifier from outside, of two classes.
fn capabilities_outside(has_probabilities: bool, takes_weights: bool) -> Capabilities {
    Capabilities {
        probabilities: if has_probabilities {
            Probabilities::Uncalibrated
        } else {
            Probabilities::Absent
        },
        takes_weights,
        takes_many_classes: false,
        balance: Balance::None,
        prior: None,
        uses_moments: false,
        maximises_likelihood: false,
        complexity: Complexity::Nonlinear,
    }
}

/// A classifier whose fits the caller [makes itself](crate::outside).
#[derive(Debug)]
pub(crate) struct FittedOutside {
    pub(crate) has_probabilities: bool,
    pub(crate) takes_weights: bool,
}

impl Estimator for FittedOutside {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            takes_many_classes: true,
            ..capabilities_outside(self.has_probabilities, self.takes_weights)
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(ENCODING)
    }

    fn numbers_held(&self, _: Size) -> Held {
        Held::working(0.0)
    }

    fn seconds(&self, _: Size) -> f64 {
        0.0
    }

    fn fit<'a>(&self, _: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        Err(Error::Learner("its fits are made by the caller".into()).into())
    }
}

impl Estimator for External {
    fn capabilities(&self) -> Capabilities {
        capabilities_outside(self.0.has_probabilities(), self.0.takes_weights())
    }

    fn reads(&self) -> Reads {
        Reads::Columns(ENCODING)
    }

    fn numbers_held(&self, size: Size) -> Held {
        Held::working(2.0 * size.rows * size.columns)
    }

    fn seconds(&self, size: Size) -> f64 {
        // Nothing is known of it.
        10.0 * of_solving(size)
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        let WrittenOut { objects: rows, weights } = training.written_out(self.0.takes_weights());
        let is_positive =
            rows.iter().map(|&row| training.sample.objects().is_positive[row]).collect();
        let seed = training.seed.named("learner").stream().random();
        let fit = ExternalFit { model: Self(self.0.clone()), rows, is_positive, weights, seed };
        Ok(training.fitted(ENCODING, Rule::External(Unsaved(AssertUnwindSafe(Arc::new(fit))))))
    }
}

impl ExternalFit {
    pub(crate) fn has_probabilities(&self) -> bool {
        self.model.0.has_probabilities()
    }

    pub(crate) fn scores(&self, matrix: MatrixView<'_>, rows: &[usize]) -> Scores {
        let features: Matrix = matrix.select(&self.rows);
        let training = TrainingSet {
            features: features.view(),
            is_positive: &self.is_positive,
            weights: self.weights.as_deref(),
            seed: self.seed,
        };
        let scores = self.model.0.fit_and_score(training, matrix.select(rows).view());
        let scores = scores.map_err(Error::Learner)?;
        Error::check_length("scores", rows.len(), scores.len())?;
        Ok(scores)
    }
}
