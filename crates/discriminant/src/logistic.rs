use steelyard_linalg::{Affine, Variances};

use crate::classifier::{Odds, Rule};
use crate::newton::minimise;
use crate::training::logit;
use crate::{Classifier, Error, Training};

/// Logistic regression by Newton's method.
///
/// It minimises the weighted negative log-likelihood plus ½ ridge Σ (sⱼ wⱼ)², where sⱼ is column
/// j's standard deviation, so the fit does not depend on units and separable classes converge.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Logistic {
    /// The penalty on the standardised slopes; 0.0001 by default.
    pub ridge: f64,
}

impl Default for Logistic {
    fn default() -> Self {
        Self { ridge: 1e-4 }
    }
}

impl Logistic {
    /// Fits the model.
    ///
    /// # Errors
    /// If the ridge is not above zero, or a value is not finite.
    pub fn fit(&self, training: &Training<'_>) -> Result<Classifier, Error> {
        Error::require(self.ridge > 0.0 && self.ridge.is_finite(), "ridge", self.ridge, "above 0")?;
        let joined = training.joined();
        let Variances { weight, mean, scatter, .. } = Variances::of(joined.rows()?);
        if scatter.iter().any(|value| !value.is_finite()) {
            return Err(steelyard_linalg::Error::NotFinite.into());
        }
        let penalties: Vec<f64> =
            scatter.iter().map(|&s| if s > 0.0 { self.ridge * s / weight } else { 1.0 }).collect();
        let prior = training.prior();
        let start = Affine { slopes: vec![0.0; mean.len()], centre: mean, intercept: logit(prior) };
        let rule = Rule::Linear(minimise(start, &joined, &penalties)?);
        Ok(Classifier { rule, odds: Odds::Score { prior }, notes: Vec::new() })
    }
}
