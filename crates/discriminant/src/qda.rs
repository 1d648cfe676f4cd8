use crate::classifier::{Odds, Rule};
use crate::joint::JointAxes;
use crate::projection::Projection;
use crate::quadratic::Quadratic;
use crate::training::logit;
use crate::{Classifier, Error, Note, Training};

/// A class's variance below this share of the two classes' mean is rounding, not spread.
pub(crate) const LEAST_VARIANCE: f64 = 1e-10;
/// Quadratic discriminant analysis: each class is normal with its own covariance (divisor n − 1).
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Qda {
    /// The share of each column's pooled variance that is added to its variance in both classes.
    pub ridge: f64,
    /// The share of positives to assume in the cut, in place of the training rows' share.
    pub prior: Option<f64>,
}

impl Qda {
    pub(crate) fn check_ridge(&self) -> Result<(), Error> {
        Error::require(
            self.ridge >= 0.0 && self.ridge.is_finite(),
            "ridge",
            self.ridge,
            "0 or more",
        )
    }

    /// Fits the model.
    ///
    /// # Errors
    /// If a parameter is out of range, or a class has one row or a singular covariance.
    pub fn fit(&self, training: &Training<'_>) -> Result<Classifier, Error> {
        Error::check_prior(self.prior)?;
        self.check_ridge()?;
        let JointAxes { axes, centre, gaps, variances, notes } =
            JointAxes::new(training, self.ridge)?;
        for (class, variances) in variances.iter().enumerate() {
            if let Some(axis) = variances.iter().position(|&variance| variance < LEAST_VARIANCE) {
                return Err(Error::SingularClass {
                    positive: class == 0,
                    column: to_blame(training, class, axes.row(axis)),
                });
            }
        }
        if let Some(&Note::UnusedSeparator(column)) = notes.last().filter(|_| self.ridge == 0.0) {
            return Err(Error::SingularClass { positive: true, column });
        }
        let along = |k: usize| Projection {
            gap: gaps[k],
            positive_variance: variances[0][k],
            negative_variance: variances[1][k],
        };
        let prior = self.prior.unwrap_or_else(|| training.prior());
        let projections = (0..gaps.len()).map(along).collect();
        let rule =
            Rule::Quadratic(Quadratic { centre, axes, projections, intercept: logit(prior) });
        Ok(Classifier { rule, odds: Odds::Score { prior }, notes })
    }
}

/// A column that is constant in the class alone, or else the one that weighs most in `axis`.
fn to_blame(training: &Training<'_>, class: usize, axis: &[f64]) -> usize {
    let scatter = |class: usize, j: usize| training.moments()[class].scatter().row(j)[j];
    let loading = |j: &usize| axis[*j].powi(2) * scatter(1 - class, *j);
    let constant =
        (0..axis.len()).find(|&j| scatter(class, j) == 0.0 && scatter(1 - class, j) > 0.0);
    constant.or((0..axis.len()).max_by(|a, b| loading(a).total_cmp(&loading(b)))).unwrap_or(0)
}
