use steelyard_linalg::Affine;

use crate::classifier::{Odds, Rule, rank_notes};
use crate::pooled::Pooled;
use crate::training::{difference, logit, midpoint};
use crate::{Classifier, Error, Shrink, Training};

/// Plug-in linear discriminant analysis.
///
/// The score is wᵀ(x − ½(μ₁ + μ₂)) + ln(p / (1 − p)), with w = S⁻¹(μ₁ − μ₂), S the covariance
/// pooled with divisor n − 2, and p the prior. It uses the directions in which the rows vary.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Lda {
    /// The share of positives to assume in the cut, in place of the training rows' share.
    pub prior: Option<f64>,
    /// Shrinkage of the covariance, if any.
    pub shrink: Option<Shrink>,
}

impl Lda {
    /// Fits the model.
    ///
    /// # Errors
    /// If a parameter is out of range, a value is not finite, or nothing varies within the classes.
    pub fn fit(&self, training: &Training<'_>) -> Result<Classifier, Error> {
        Error::check_prior(self.prior)?;
        let classes = [training.positives, training.negatives];
        assemble(training, self.prior, &Pooled::new(&classes, || training.moments(), self.shrink)?)
    }
}

/// [`Lda`] with only the diagonal of the pooled covariance: LDA-Λ.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct DiagonalLda {
    /// The share of positives to assume in the cut, in place of the training rows' share.
    pub prior: Option<f64>,
}

impl DiagonalLda {
    /// Fits the model, in time linear in the columns.
    ///
    /// # Errors
    /// If the prior is out of range, a value is not finite, or nothing varies within the classes.
    pub fn fit(&self, training: &Training<'_>) -> Result<Classifier, Error> {
        Error::check_prior(self.prior)?;
        assemble(
            training,
            self.prior,
            &Pooled::diagonal(&[training.positives, training.negatives])?,
        )
    }
}

fn assemble(
    training: &Training<'_>,
    prior: Option<f64>,
    pooled: &Pooled,
) -> Result<Classifier, Error> {
    let (positives, negatives) = (&pooled.means[0], &pooled.means[1]);
    let (centre, gap) = (midpoint(positives, negatives), difference(positives, negatives));
    let slopes = pooled
        .slopes(&gap, training.positives.total_weight() + training.negatives.total_weight())?;
    let prior = prior.unwrap_or_else(|| training.prior());
    let rule = Rule::Linear(Affine { centre, slopes, intercept: logit(prior) });
    let notes = rank_notes(pooled.rank(), &gap, |j| pooled.scatter[j] > 0.0);
    Ok(Classifier { rule, odds: Odds::Score { prior }, notes })
}
