//! Newton's method for penalised logistic regression.

use steelyard_data::Interrupt;
use steelyard_linalg::{Affine, Moments, WeightedRows, dot, solve_positive_definite};

use crate::Error;
use crate::training::{Joined, difference};

const MOST_STEPS: usize = 200;
const MOST_HALVINGS: i32 = 40;
/// Newton's decrement, relative to the loss, after which one more step reaches rounding level.
const TOLERANCE: f64 = 1e-10;

/// The function of least weighted negative log-likelihood plus ½ Σ penaltyⱼ slopeⱼ².
pub(crate) fn minimise(
    start: Affine,
    joined: &Joined<'_>,
    penalties: &[f64],
) -> Result<Affine, Error> {
    let mut current = Trial::new(start, joined, penalties)?;
    for _ in 0..MOST_STEPS {
        Interrupt::checkpoint();
        let (step, decrement) = current.newton_step(joined, penalties)?;
        if decrement <= TOLERANCE * current.loss {
            return Ok(current.moved(&step, 1.0));
        }
        let trials = (0..MOST_HALVINGS).map(|halvings| {
            Trial::new(current.moved(&step, 0.5_f64.powi(halvings)), joined, penalties)
        });
        match trials.flatten().find(|trial| trial.loss < current.loss) {
            Some(better) => current = better,
            None => break,
        }
    }
    Ok(current.function)
}

/// The weighted negative log-likelihood of some rows.
pub(crate) fn loss(function: &Affine, joined: &Joined<'_>) -> Result<f64, Error> {
    Ok(Trial::new(function.clone(), joined, &[])?.loss)
}

/// A function with its loss, and each row's probability of the class that it is not.
struct Trial {
    function: Affine,
    loss: f64,
    wrong: Vec<f64>,
}

impl Trial {
    fn new(function: Affine, joined: &Joined<'_>, penalties: &[f64]) -> Result<Self, Error> {
        let mut loss = 0.5
            * function
                .slopes
                .iter()
                .zip(penalties)
                .map(|(slope, penalty)| penalty * slope * slope)
                .sum::<f64>();
        let mut wrong = function.values(joined.matrix, &joined.indices)?;
        for ((value, sign), weight) in wrong.iter_mut().zip(&joined.signs).zip(&joined.weights) {
            let margin = *value * sign;
            let small = (-margin.abs()).exp();
            loss += weight * (small.ln_1p() + (-margin).max(0.0));
            *value = if margin > 0.0 { small } else { 1.0 } / (1.0 + small);
        }
        Ok(Self { function, loss, wrong })
    }

    /// The step and Newton's decrement. About the curvature-weighted mean, the intercept's
    /// equation is separate from the slopes'.
    fn newton_step(&self, joined: &Joined<'_>, penalties: &[f64]) -> Result<(Affine, f64), Error> {
        let weighted = || self.wrong.iter().zip(&joined.weights);
        let curvatures: Vec<f64> =
            weighted().map(|(wrong, weight)| weight * (wrong * (1.0 - wrong)).max(1e-30)).collect();
        let residuals: Vec<f64> = weighted()
            .zip(&joined.signs)
            .map(|((wrong, weight), sign)| weight * sign * wrong)
            .collect();
        let rows = WeightedRows::new(joined.matrix, &joined.indices, Some(&curvatures))?;
        let moments = Moments::of(rows);
        let mut gradient = rows.combination(moments.mean(), &residuals);
        let mut hessian = moments.scatter().clone();
        for (j, penalty) in penalties.iter().enumerate() {
            gradient[j] -= penalty * self.function.slopes[j];
            // The last factor keeps collinear columns definite however small the ridge is.
            hessian.row_mut(j)[j] = (hessian.row(j)[j] + penalty) * (1.0 + 1e-12);
        }
        let slopes = solve_positive_definite(hessian, gradient.clone())?;
        let total: f64 = residuals.iter().sum();
        let decrement = dot(&slopes, &gradient) + total * total / moments.weight();
        let centre = self.function.centre.clone();
        let intercept =
            total / moments.weight() + dot(&slopes, &difference(&centre, moments.mean()));
        Ok((Affine { centre, slopes, intercept }, decrement))
    }

    fn moved(&self, step: &Affine, length: f64) -> Affine {
        Affine {
            centre: step.centre.clone(),
            slopes: self
                .function
                .slopes
                .iter()
                .zip(&step.slopes)
                .map(|(slope, step)| slope + length * step)
                .collect(),
            intercept: self.function.intercept + length * step.intercept,
        }
    }
}
