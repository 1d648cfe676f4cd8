use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Cut, Method};
use crate::models::{Balance, Capabilities, Estimator, MODELS, OutsideModel, Probabilities};
use crate::resampler::Effect;
use crate::syntax::{Options, parse};
use crate::{Aim, Conflict, Error, Learner, Prune, SpecHelp};

/// A classifier and its options, such as `lda:shrink=auto`. It displays as it was typed.
#[derive(Clone)]
pub struct Model {
    text: String,
    pub(crate) estimator: Arc<dyn Estimator>,
    pub(crate) fitter: Fitter,
}

/// Who makes a model's fits.
#[derive(Clone)]
pub(crate) enum Fitter {
    Steelyard,
    /// The caller makes them all beforehand, and hands in their [`Answers`](crate::Answers).
    Caller,
    /// A learner gives each answer when it is needed.
    Learner(Arc<dyn Learner>),
}

impl Model {
    /// Reads a list such as `lda,knn:k=3`.
    ///
    /// # Errors
    /// If it is empty, or a name or an option is unknown or out of range.
    pub fn list(text: &str) -> Result<Vec<Self>, Error> {
        super::list(text)
    }

    /// Every model that can be named.
    pub fn catalogue() -> impl Iterator<Item = SpecHelp> {
        MODELS.iter().map(|entry| entry.help)
    }

    /// A classifier from outside Steelyard. It can be compared and evaluated, but not saved.
    pub fn custom(name: impl Into<String>, learner: Arc<dyn Learner>) -> Self {
        let estimator = Arc::new(OutsideModel {
            has_probabilities: learner.has_probabilities(),
            takes_weights: learner.takes_weights(),
            takes_many_classes: false,
        });
        Self { text: name.into(), estimator, fitter: Fitter::Learner(learner) }
    }

    /// A classifier whose fits the caller makes itself, in any order and anywhere.
    pub fn outside(name: String, has_probabilities: bool, takes_weights: bool) -> Self {
        let estimator =
            Arc::new(OutsideModel { has_probabilities, takes_weights, takes_many_classes: true });
        Self { text: name, estimator, fitter: Fitter::Caller }
    }

    /// Whether it gives probabilities as well as scores.
    pub fn has_probabilities(&self) -> bool {
        self.capabilities().probabilities != Probabilities::Absent
    }

    /// Whether it gives probabilities after a method, which may calibrate it.
    pub fn has_probabilities_with(&self, method: &Method) -> bool {
        self.has_probabilities() || method.calibrate
    }

    /// The method that only moves this model's cut to where `aim` wants it: `threshold` if its
    /// probabilities and a formula allow, and otherwise `tuned`.
    pub fn cut_for(&self, aim: Aim) -> Method {
        let is_calibrated = matches!(
            self.capabilities().probabilities,
            Probabilities::Calibrated | Probabilities::CalibratedUnweighted
        );
        Method::only(if is_calibrated && aim.has_formula() { Cut::Threshold } else { Cut::Tuned })
    }

    /// Whether a formula makes its probabilities true to the observed shares after `method`.
    pub fn is_corrected_exactly(&self, method: &Method, prune: Prune) -> bool {
        method.is_correctable(prune)
            && match self.capabilities().probabilities {
                Probabilities::Calibrated => true,
                Probabilities::CalibratedUnweighted => {
                    !method.recipe.weight && method.recipe.effects().all(Effect::selects)
                }
                Probabilities::Uncalibrated | Probabilities::Absent => false,
            }
    }

    /// Whether it makes sense with a method, which can be told before any data is read.
    ///
    /// # Errors
    /// If it does not; the message says what to use instead.
    pub fn check(&self, method: &Method) -> Result<(), Error> {
        Ok(self.conflict_with(method)?)
    }

    /// Whether it is a clone of `other`, so that one fit serves both.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.estimator, &other.estimator)
    }

    pub(crate) fn conflict_with(&self, method: &Method) -> Result<(), Conflict> {
        let capabilities = self.capabilities();
        let name = self.to_string();
        if method.cut == Cut::Threshold && !self.has_probabilities_with(method) {
            Err(Conflict::NoProbabilities(name))
        } else if method.recipe.weight && !capabilities.takes_weights {
            Err(Conflict::NoWeights(name))
        } else if method.recipe.weight && capabilities.balance == Balance::BuiltIn {
            Err(Conflict::AlreadyBalanced(name))
        } else {
            Ok(())
        }
    }

    /// What it can do.
    pub fn capabilities(&self) -> Capabilities {
        self.estimator.capabilities()
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self, Error> {
        let build = |index: usize, options: &mut Options<'_>| (MODELS[index].build)(options);
        let estimator = parse("model", spec, Self::catalogue(), build)?;
        Ok(Self { text: spec.trim().to_owned(), estimator, fitter: Fitter::Steelyard })
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Model({})", self.text)
    }
}
