use steelyard_linalg::{Affine, Matrix, Variances, Whitener};

use crate::classifier::{Odds, Rule, rank_notes};
use crate::shrinkage::ledoit_wolf;
use crate::training::{difference, logit, midpoint};
use crate::{Classifier, Error, Note, Training};

/// How far the pooled covariance S moves toward its own diagonal: (1 − λ) S + λ diag S.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Shrink {
    /// A given λ, from 0 to 1.
    By(f64),
    /// Ledoit and Wolf's λ, for the standardised within-class residuals. A weighted row counts as
    /// one observation, since its copies tell nothing more about the noise.
    Auto,
}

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
        let [positives, negatives] = training.moments();
        let columns = training.columns();
        let mut scatter = Matrix::from_fn(columns, columns, |i, j| {
            positives.scatter().row(i)[j] + negatives.scatter().row(i)[j]
        });
        if let Some(shrink) = self.shrink {
            let share = match shrink {
                Shrink::By(share) => share,
                Shrink::Auto => ledoit_wolf(training, &scatter)?,
            };
            Error::require((0.0..=1.0).contains(&share), "shrink", share, "from 0 to 1")?;
            scatter = Matrix::from_fn(columns, columns, |i, j| {
                scatter.row(i)[j] * if i == j { 1.0 } else { 1.0 - share }
            });
        }
        let whitener = Whitener::new(&scatter)?;
        let gap = difference(positives.mean(), negatives.mean());
        let notes = rank_notes(whitener.rank(), &gap, |j| scatter.row(j)[j] > 0.0);
        let centre = midpoint(positives.mean(), negatives.mean());
        assemble(training, self.prior, whitener.rank(), centre, whitener.solve(&gap), notes)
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
        let [positives, negatives] = [training.positives, training.negatives].map(Variances::of);
        let scatter: Vec<f64> =
            positives.scatter.iter().zip(&negatives.scatter).map(|(a, b)| a + b).collect();
        if scatter.iter().any(|value| !value.is_finite()) {
            return Err(steelyard_linalg::Error::NotFinite.into());
        }
        let gap = difference(&positives.mean, &negatives.mean);
        let solved = gap
            .iter()
            .zip(&scatter)
            .map(|(gap, &scatter)| if scatter > 0.0 { gap / scatter } else { 0.0 });
        let rank = scatter.iter().filter(|&&scatter| scatter > 0.0).count();
        let notes = rank_notes(rank, &gap, |j| scatter[j] > 0.0);
        assemble(
            training,
            self.prior,
            rank,
            midpoint(&positives.mean, &negatives.mean),
            solved.collect(),
            notes,
        )
    }
}

/// `solved` is the pooled scatter's inverse times the gap between the means.
fn assemble(
    training: &Training<'_>,
    prior: Option<f64>,
    rank: usize,
    centre: Vec<f64>,
    solved: Vec<f64>,
    notes: Vec<Note>,
) -> Result<Classifier, Error> {
    if rank == 0 {
        return Err(Error::NoSpread);
    }
    let weight = training.positives.total_weight() + training.negatives.total_weight();
    Error::require(
        weight > 2.0,
        "the total weight",
        weight,
        "above 2, as weights count as copies of rows",
    )?;
    let slopes = solved.into_iter().map(|slope| slope * (weight - 2.0)).collect();
    let prior = prior.unwrap_or_else(|| training.prior());
    let rule = Rule::Linear(Affine { centre, slopes, intercept: logit(prior) });
    Ok(Classifier { rule, odds: Odds::Score { prior }, notes })
}
