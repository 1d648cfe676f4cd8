use steelyard_data::Interrupt;
use steelyard_linalg::{Gram, LeastSquares};

use crate::classifier::{Odds, Rule};
use crate::{Classifier, Error, Training};

/// The ridges tried, as powers of ten times the mean eigenvalue of the rows' scatter.
const POWERS: std::ops::RangeInclusive<i32> = -5..=3;

/// Fisher's linear discriminant as least squares on targets of ±1, cut at 0.
///
/// It minimises Σ wᵢ (f(xᵢ) − yᵢ)² + ridge ‖slopes‖², and takes the shortest slopes where many fit
/// equally well, so it works with more columns than rows. It has no probabilities.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Fisher {
    /// The ridge, or `None` to choose the one of least weighted squared error on left-out rows.
    pub ridge: Option<f64>,
}

impl Default for Fisher {
    fn default() -> Self {
        Self { ridge: Some(0.0) }
    }
}

/// One round of choosing a ridge, where leaving out single rows would not be fair.
#[derive(Debug, Clone)]
pub struct Validation<'a> {
    fit_on: Training<'a>,
    judge_on: Training<'a>,
}

impl<'a> Validation<'a> {
    /// Rows to fit on, and unrelated rows of the same matrix to judge the fit on.
    pub fn new(fit_on: Training<'a>, judge_on: Training<'a>) -> Self {
        Self { fit_on, judge_on }
    }
}

impl Fisher {
    /// Fits the model, choosing a ridge by closed-form leave-one-out if none is given.
    ///
    /// # Errors
    /// If the ridge is negative or a value is not finite.
    pub fn fit(&self, training: &Training<'_>) -> Result<Classifier, Error> {
        self.fit_with(training, None, &[])
    }

    /// Fits with a Gram matrix of the same rows, if one is at hand, and chooses the ridge on
    /// `rounds` in place of leave-one-out, if there are any.
    ///
    /// # Errors
    /// If the ridge is negative or a value is not finite.
    pub fn fit_with(
        &self,
        training: &Training<'_>,
        gram: Option<&Gram>,
        rounds: &[Validation<'_>],
    ) -> Result<Classifier, Error> {
        let joined = training.joined();
        let problem = LeastSquares::new(joined.rows()?, &joined.signs, gram)?;
        let ridge = match self.ridge {
            Some(ridge) => ridge,
            None => best_ridge(&problem, gram, rounds)?,
        };
        Ok(Classifier {
            rule: Rule::Linear(problem.solve(ridge)?),
            odds: Odds::Absent,
            notes: Vec::new(),
        })
    }
}

fn best_ridge(
    problem: &LeastSquares<'_>,
    gram: Option<&Gram>,
    rounds: &[Validation<'_>],
) -> Result<f64, Error> {
    let scale = problem.ridge_scale()?;
    if scale == 0.0 {
        return Ok(0.0);
    }
    // Leave-one-out gets every ridge for the price of one; each round pays for each.
    let steps = if rounds.is_empty() { 4 } else { 1 };
    let powers = (POWERS.start() * steps..=POWERS.end() * steps)
        .rev()
        .map(|step| f64::from(step) / f64::from(steps));
    let ridges: Vec<f64> = powers.map(|power| scale * 10_f64.powf(power)).collect();
    let mut errors = if rounds.is_empty() {
        problem.leave_one_out_errors(&ridges)?
    } else {
        vec![0.0; ridges.len()]
    };
    for round in rounds {
        let (fit_on, judge_on) = (round.fit_on.joined(), round.judge_on.joined());
        let problem = LeastSquares::new(fit_on.rows()?, &fit_on.signs, gram)?;
        for (&ridge, error) in ridges.iter().zip(&mut errors) {
            Interrupt::checkpoint();
            let fitted = problem.solve(ridge)?.values(judge_on.matrix, &judge_on.indices)?;
            *error += (0..fitted.len())
                .map(|i| judge_on.weights[i] * (fitted[i] - judge_on.signs[i]).powi(2))
                .sum::<f64>();
        }
    }
    let best = errors
        .iter()
        .zip(ridges)
        .filter(|(error, _)| error.is_finite())
        .min_by(|a, b| a.0.total_cmp(b.0));
    Ok(best.map_or(scale, |(_, ridge)| ridge))
}
