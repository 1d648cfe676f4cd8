use steelyard_linalg::{Affine, Matrix, Variances, Whitener};

use crate::classifier::{Odds, Rule, rank_notes};
use crate::shrinkage::ledoit_wolf;
use crate::training::{difference, logit, midpoint};
use crate::{Classifier, Error, Training, wide_lda};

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
        if let Some(Shrink::By(share)) = self.shrink {
            Error::require((0.0..=1.0).contains(&share), "shrink", share, "from 0 to 1")?;
        }
        let direction = if training.rows() < training.columns() {
            wide_lda::direction(training, self.shrink)?
        } else {
            direction(training, self.shrink)?
        };
        assemble(training, self.prior, direction)
    }
}

/// What sets the slopes of a discriminant.
pub(crate) struct Direction {
    /// The pooled scatter's inverse times `gap`.
    pub(crate) solved: Vec<f64>,
    pub(crate) rank: usize,
    /// The point halfway between the means.
    pub(crate) centre: Vec<f64>,
    /// μ₁ − μ₂.
    pub(crate) gap: Vec<f64>,
    /// Whether each column varies within the classes.
    pub(crate) varies: Vec<bool>,
}

fn direction(training: &Training<'_>, shrink: Option<Shrink>) -> Result<Direction, Error> {
    let [positives, negatives] = training.moments();
    let columns = training.columns();
    let mut scatter = Matrix::from_fn(columns, columns, |i, j| {
        positives.scatter().row(i)[j] + negatives.scatter().row(i)[j]
    });
    if let Some(shrink) = shrink {
        let share = match shrink {
            Shrink::By(share) => share,
            Shrink::Auto => ledoit_wolf(training, &scatter)?,
        };
        scatter = Matrix::from_fn(columns, columns, |i, j| {
            scatter.row(i)[j] * if i == j { 1.0 } else { 1.0 - share }
        });
    }
    let (whitener, gap) =
        (Whitener::new(&scatter)?, difference(positives.mean(), negatives.mean()));
    Ok(Direction {
        solved: whitener.solve(&gap),
        rank: whitener.rank(),
        centre: midpoint(positives.mean(), negatives.mean()),
        gap,
        varies: (0..columns).map(|j| scatter.row(j)[j] > 0.0).collect(),
    })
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
        let direction = Direction {
            solved: solved.collect(),
            rank: scatter.iter().filter(|&&scatter| scatter > 0.0).count(),
            centre: midpoint(&positives.mean, &negatives.mean),
            gap,
            varies: scatter.iter().map(|&scatter| scatter > 0.0).collect(),
        };
        assemble(training, self.prior, direction)
    }
}

fn assemble(
    training: &Training<'_>,
    prior: Option<f64>,
    direction: Direction,
) -> Result<Classifier, Error> {
    let Direction { solved, rank, centre, gap, varies } = direction;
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
    let notes = rank_notes(rank, &gap, |j| varies[j]);
    Ok(Classifier { rule, odds: Odds::Score { prior }, notes })
}
