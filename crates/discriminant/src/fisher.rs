use steelyard_data::Interrupt;
use steelyard_linalg::{Affine, Gram, LeastSquares};

use crate::classifier::{Odds, Rule};
use crate::training::Joined;
use crate::{Classifier, Error, Training, Validation};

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
    /// Whether a singular system is an error, to spare the memory of its singular values.
    pub without_svd: bool,
}

impl Default for Fisher {
    fn default() -> Self {
        Self { ridge: Some(0.0), without_svd: false }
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
            None => best_ridge(&problem, &joined, gram, rounds)?.0,
        };
        if self.without_svd {
            let function = problem.solve_by_cholesky(ridge)?;
            return Ok(classifier(function.ok_or(steelyard_linalg::Error::Singular)?));
        }
        Ok(classifier(problem.solve(ridge)?))
    }

    /// Fits with the ridge of least error, as [`fit_with`](Self::fit_with) does, and also gives
    /// the left-out rows' scores under that ridge, from which probabilities can be learned.
    ///
    /// # Errors
    /// If a value is not finite.
    pub fn fit_validated(
        training: &Training<'_>,
        gram: Option<&Gram>,
        rounds: &[Validation<'_>],
    ) -> Result<(Classifier, LeftOut), Error> {
        let joined = training.joined();
        let problem = LeastSquares::new(joined.rows()?, &joined.signs, gram)?;
        let (ridge, left_out) = best_ridge(&problem, &joined, gram, rounds)?;
        Ok((classifier(problem.solve(ridge)?), left_out))
    }
}

/// Training rows, each scored by a fit that had neither it nor a related row.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The rows of the matrix.
    pub rows: Vec<usize>,
    /// Their scores.
    pub scores: Vec<f64>,
}

fn classifier(function: Affine) -> Classifier {
    Classifier { rule: Rule::Linear(function), odds: Odds::Absent, notes: Vec::new() }
}

/// The ridges to try, largest first, with `per_power` of them to each power of ten.
pub(crate) fn ridges(scale: f64, per_power: i32) -> Vec<f64> {
    let steps = (POWERS.start() * per_power..=POWERS.end() * per_power).rev();
    steps.map(|step| scale * 10_f64.powf(f64::from(step) / f64::from(per_power))).collect()
}

fn best_ridge(
    problem: &LeastSquares<'_>,
    joined: &Joined<'_>,
    gram: Option<&Gram>,
    rounds: &[Validation<'_>],
) -> Result<(f64, LeftOut), Error> {
    let scale = problem.ridge_scale()?;
    let rows = joined.indices.clone();
    if scale == 0.0 {
        return Ok((0.0, LeftOut { scores: vec![0.0; rows.len()], rows }));
    }
    // Leave-one-out gets every ridge for the price of one; each round pays for each.
    if rounds.is_empty() {
        let (ridge, scores) = problem.best_leave_one_out(&ridges(scale, 4))?;
        return Ok((ridge, LeftOut { rows, scores }));
    }
    let ridges = ridges(scale, 1);
    let mut trials = vec![(0.0, LeftOut::default()); ridges.len()];
    for round in rounds {
        let (fit_on, judge_on) = (round.fit_on.joined(), round.judge_on.joined());
        let problem = LeastSquares::new(fit_on.rows()?, &fit_on.signs, gram)?;
        for (&ridge, (error, left_out)) in ridges.iter().zip(&mut trials) {
            Interrupt::checkpoint();
            let scores = problem.solve(ridge)?.values(judge_on.matrix, &judge_on.indices)?;
            let squared = |i: usize| judge_on.weights[i] * (scores[i] - judge_on.signs[i]).powi(2);
            *error += (0..scores.len()).map(squared).sum::<f64>();
            left_out.rows.extend(&judge_on.indices);
            left_out.scores.extend(scores);
        }
    }
    let finite = ridges.into_iter().zip(trials).filter(|(_, (error, _))| error.is_finite());
    let best = finite.min_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b)).ok_or(Error::NotFinite)?;
    Ok((best.0, best.1.1))
}
