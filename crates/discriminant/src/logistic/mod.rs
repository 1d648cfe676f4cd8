mod cases;
mod iterate;
mod l2;
mod multinomial;
mod newton;
mod solver;
mod step;

use steelyard_linalg::{Affine, Variances};

use self::cases::Cases;
pub use self::cases::SparseTraining;
pub use self::l2::L2Logistic;
use self::solver::Solver;
use crate::classifier::{Odds, Rule};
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
        self.fit_cases(Cases::dense(training))
    }

    /// The same fit, on sparse rows.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), and if a row is out of range.
    pub fn fit_sparse(&self, training: &SparseTraining<'_>) -> Result<Classifier, Error> {
        self.fit_cases(training.0.clone())
    }

    fn fit_cases(&self, cases: Cases<'_>) -> Result<Classifier, Error> {
        let (variances, prior) = (cases.variances()?, cases.prior);
        let penalties = self.penalties(&variances)?;
        Ok(classifier(Solver::new(cases, &variances, penalties)?.solve(1.0)?, prior))
    }

    fn penalties(&self, variances: &Variances) -> Result<Vec<f64>, Error> {
        Error::require(self.ridge > 0.0 && self.ridge.is_finite(), "ridge", self.ridge, "above 0")?;
        let penalty = |&scatter: &f64| {
            if scatter > 0.0 { self.ridge * scatter / variances.weight } else { 1.0 }
        };
        Ok(variances.scatter.iter().map(penalty).collect())
    }
}

fn classifier(log_odds: Affine, prior: f64) -> Classifier {
    Classifier { rule: Rule::Linear(log_odds), odds: Odds::Score { prior }, notes: Vec::new() }
}
