use steelyard_data::Progress;

use super::cases::Cases;
use super::newton::loss;
use super::solver::Solver;
use super::{SparseTraining, classifier};
use crate::{Classifier, Error, Training, Validation};

/// The penalties tried, as powers of √10: from 1000 down to 0.01.
const HALF_POWERS: std::ops::RangeInclusive<i32> = -4..=6;

/// The share of the remaining work that one inner fit is reported as.
const SOLVE_SHARE: f64 = 0.04;

/// Logistic regression that penalises ½ `l2` ‖slopes‖² on the columns as they are given, as
/// scikit-learn does with C = 1/`l2`. The intercept is free.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct L2Logistic {
    /// The penalty, or `None` to choose the one of least log loss on left-out rows.
    pub l2: Option<f64>,
}

impl L2Logistic {
    /// Fits the model. If no penalty is given, it is chosen on `rounds`.
    ///
    /// # Errors
    /// If the penalty is not above zero, there is neither a penalty nor a round, or a value is not
    /// finite.
    pub fn fit<'a>(
        &self,
        training: &Training<'_>,
        rounds: &[Validation<'a>],
    ) -> Result<Classifier, Error> {
        let as_cases = |round: &Validation<'a>| [&round.fit_on, &round.judge_on].map(Cases::dense);
        self.fit_cases(Cases::dense(training), rounds.iter().map(as_cases).collect())
    }

    /// The same fit, on sparse rows. Each round is the rows to fit on and those to judge on.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), and if a row is out of range.
    pub fn fit_sparse(
        &self,
        training: &SparseTraining<'_>,
        rounds: Vec<[SparseTraining<'_>; 2]>,
    ) -> Result<Classifier, Error> {
        let rounds = rounds.into_iter().map(|round| round.map(|rows| rows.0));
        self.fit_cases(training.0.clone(), rounds.collect())
    }

    fn fit_cases(
        &self,
        cases: Cases<'_>,
        rounds: Vec<[Cases<'_>; 2]>,
    ) -> Result<Classifier, Error> {
        let l2 = self.l2.map_or_else(|| best_penalty(rounds), Ok)?;
        Error::require(l2 > 0.0 && l2.is_finite(), "l2", l2, "above 0")?;
        let prior = cases.prior;
        Ok(classifier(with_equal_penalties(cases)?.solve(l2)?, prior))
    }
}

fn with_equal_penalties(cases: Cases<'_>) -> Result<Solver<'_>, Error> {
    let variances = cases.variances()?;
    Solver::new(cases, &variances, vec![1.0; variances.mean.len()])
}

fn best_penalty(rounds: Vec<[Cases<'_>; 2]>) -> Result<f64, Error> {
    let mut fits = Vec::new();
    for [fit_on, judge_on] in rounds {
        fits.push((with_equal_penalties(fit_on)?, judge_on));
    }
    best_on_path(fits.len(), &mut |round, l2| {
        let (solver, judge_on) = &mut fits[round];
        loss(&solver.solve(l2)?, judge_on)
    })
}

/// Lowers the penalty until the loss on left-out rows rises. `loss_of` takes a round and a penalty,
/// and starts each fit from that round's last.
pub(super) fn best_on_path(
    rounds: usize,
    loss_of: &mut dyn FnMut(usize, f64) -> Result<f64, Error>,
) -> Result<f64, Error> {
    Error::require(rounds > 0, "the number of rounds", 0.0, "at least 1 to choose l2")?;
    let (mut best, mut least_loss, mut rises) = (f64::NAN, f64::INFINITY, 0);
    for l2 in HALF_POWERS.rev().map(|power| 10_f64.powf(f64::from(power) / 2.0)) {
        let mut total = 0.0;
        for round in 0..rounds {
            total += Progress::part(SOLVE_SHARE, || loss_of(round, l2))?;
        }
        if total < least_loss {
            (best, least_loss, rises) = (l2, total, 0);
            continue;
        }
        // One rise may be noise, as where heavy penalties all give nearly flat functions.
        rises += 1;
        if rises == 2 {
            break;
        }
    }
    Ok(best)
}
