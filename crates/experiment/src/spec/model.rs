use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use steelyard_discriminant::{BestLinear, DiagonalLda, Fisher, Lda, Logistic, Qda, Shrink};

use super::options::{Build, Options, auto_or, number, parse};
use super::{Cut, Method};
use crate::{Error, Learner};

/// A classifier and its options, such as `lda:shrink=auto`. It displays as it was typed.
#[derive(Clone)]
pub struct Model {
    text: String,
    pub(crate) kind: Kind,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Lda(Lda),
    DiagonalLda(DiagonalLda),
    Qda(Qda),
    BestLinear(BestLinear),
    Fisher(Fisher),
    Knn(usize),
    Logistic(Logistic),
    Custom(Arc<dyn Learner>),
}

const MODELS: [(&str, Build<Kind>); 7] = [
    ("lda", |options| {
        let mut model = Lda::default();
        model.prior = prior(options)?;
        let share = auto_or(|share| (0.0..=1.0).contains(&share));
        let shrink = options.value("shrink", "auto or a number from 0 to 1", share)?;
        model.shrink = shrink.map(|share| share.map_or(Shrink::Auto, Shrink::By));
        Ok(Kind::Lda(model))
    }),
    ("diagonal-lda", |options| {
        let mut model = DiagonalLda::default();
        model.prior = prior(options)?;
        Ok(Kind::DiagonalLda(model))
    }),
    ("qda", |options| {
        let mut model = Qda::default();
        model.prior = prior(options)?;
        let ridge = options.value("ridge", "0 or more", number(|ridge| ridge >= 0.0))?;
        model.ridge = ridge.unwrap_or(model.ridge);
        Ok(Kind::Qda(model))
    }),
    ("best-linear", |options| {
        let mut model = BestLinear::default();
        model.prior = prior(options)?;
        Ok(Kind::BestLinear(model))
    }),
    ("fisher", |options| {
        let mut model = Fisher::default();
        let ridge = options.value("ridge", "auto, or 0 or more", auto_or(|ridge| ridge >= 0.0))?;
        model.ridge = ridge.unwrap_or(model.ridge);
        Ok(Kind::Fisher(model))
    }),
    ("knn", |options| match options.count("k", 1)? {
        k if k % 2 == 1 => Ok(Kind::Knn(k)),
        _ => Err(options.error("k must be odd, so that no vote is tied")),
    }),
    ("logistic", |options| {
        let mut model = Logistic::default();
        let ridge = options.value("ridge", "above 0", number(|ridge| ridge > 0.0))?;
        model.ridge = ridge.unwrap_or(model.ridge);
        Ok(Kind::Logistic(model))
    }),
];

fn prior(options: &mut Options<'_>) -> Result<Option<f64>, Error> {
    options.value("prior", "between 0 and 1", number(|prior| prior > 0.0 && prior < 1.0))
}

impl Model {
    /// Reads a list such as `lda,knn:k=3`.
    ///
    /// # Errors
    /// If it is empty, or a name or an option is unknown or out of range.
    pub fn list(text: &str) -> Result<Vec<Self>, Error> {
        super::list(text)
    }

    /// A classifier from outside Steelyard. It can be compared and evaluated, but not saved.
    pub fn custom(name: impl Into<String>, learner: Arc<dyn Learner>) -> Self {
        Self { text: name.into(), kind: Kind::Custom(learner) }
    }

    /// Whether it gives probabilities as well as scores.
    pub fn has_probabilities(&self) -> bool {
        match &self.kind {
            Kind::Fisher(_) | Kind::Knn(_) => false,
            Kind::Custom(learner) => learner.has_probabilities(),
            _ => true,
        }
    }

    /// Whether it makes sense with a method, which can be told before any data is read.
    ///
    /// # Errors
    /// If it does not; the message says what to use instead.
    pub fn check(&self, method: &Method) -> Result<(), Error> {
        let refusal = if method.cut == Cut::Threshold && !self.has_probabilities() {
            format!("threshold needs probabilities, which {self} does not have; use tuned")
        } else if method.weight && !self.takes_weights() {
            format!("{self} cannot use weights; use tuned or under")
        } else {
            return Ok(());
        };
        Err(Error::Unsuited(refusal))
    }

    fn takes_weights(&self) -> bool {
        match &self.kind {
            Kind::Knn(_) => false,
            Kind::Custom(learner) => learner.takes_weights(),
            _ => true,
        }
    }

    /// Whether its scores are the same under any scaling, which can then be skipped.
    pub(crate) fn is_scale_free(&self) -> bool {
        !matches!(self.kind, Kind::Fisher(_) | Kind::Knn(_) | Kind::Custom(_))
    }

    pub(crate) fn uses_moments(&self) -> bool {
        matches!(self.kind, Kind::Lda(_) | Kind::Qda(_) | Kind::BestLinear(_))
    }

    /// Whether its prior is given, so that resampling does not move it.
    pub(crate) fn has_own_prior(&self) -> bool {
        match &self.kind {
            Kind::Lda(Lda { prior, .. })
            | Kind::DiagonalLda(DiagonalLda { prior, .. })
            | Kind::Qda(Qda { prior, .. })
            | Kind::BestLinear(BestLinear { prior, .. }) => prior.is_some(),
            _ => false,
        }
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self, Error> {
        Ok(Self { text: spec.trim().to_owned(), kind: parse("model", spec, &MODELS)? })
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
