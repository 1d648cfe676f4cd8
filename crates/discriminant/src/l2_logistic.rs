use steelyard_linalg::Affine;

use crate::classifier::{Odds, Rule};
use crate::newton::{loss, minimise};
use crate::training::logit;
use crate::{Classifier, Error, Training, Validation};

/// The penalties tried, as powers of √10: from 1000 down to 0.01.
const HALF_POWERS: std::ops::RangeInclusive<i32> = -4..=6;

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
    pub fn fit(
        &self,
        training: &Training<'_>,
        rounds: &[Validation<'_>],
    ) -> Result<Classifier, Error> {
        let l2 = self.l2.map_or_else(|| best_penalty(rounds), Ok)?;
        Error::require(l2 > 0.0 && l2.is_finite(), "l2", l2, "above 0")?;
        let penalties = vec![l2; training.columns()];
        let rule = Rule::Linear(minimise(flat(training)?, &training.joined(), &penalties)?);
        Ok(Classifier { rule, odds: Odds::Score { prior: training.prior() }, notes: Vec::new() })
    }
}

/// The best function without slopes.
fn flat(training: &Training<'_>) -> Result<Affine, Error> {
    let centre = training.joined().rows()?.mean();
    Ok(Affine { slopes: vec![0.0; centre.len()], centre, intercept: logit(training.prior()) })
}

/// Lowers the penalty, starting each fit from the last, until the loss on left-out rows rises.
fn best_penalty(rounds: &[Validation<'_>]) -> Result<f64, Error> {
    Error::require(!rounds.is_empty(), "the number of rounds", 0.0, "at least 1 to choose l2")?;
    let mut fits = Vec::new();
    for round in rounds {
        fits.push((flat(&round.fit_on)?, round.fit_on.joined(), round.judge_on.joined()));
    }
    let (mut best, mut least_loss, mut rises) = (f64::NAN, f64::INFINITY, 0);
    for l2 in HALF_POWERS.rev().map(|power| 10_f64.powf(f64::from(power) / 2.0)) {
        let mut total = 0.0;
        for (function, fit_on, judge_on) in &mut fits {
            *function = minimise(function.clone(), fit_on, &vec![l2; function.slopes.len()])?;
            total += loss(function, judge_on)?;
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
