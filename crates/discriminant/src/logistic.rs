use steelyard_data::Interrupt;
use steelyard_linalg::{Affine, Moments, Variances, WeightedRows, dot, solve_positive_definite};

use crate::classifier::{Odds, Rule};
use crate::training::{Joined, difference, logit};
use crate::{Classifier, Error, Training};

const MOST_STEPS: usize = 200;
const MOST_HALVINGS: i32 = 40;
/// Newton's decrement, relative to the loss, after which one more step reaches rounding level.
const TOLERANCE: f64 = 1e-10;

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

/// A function with its loss, and each row's probability of the class that it is not.
struct Trial {
    function: Affine,
    loss: f64,
    wrong: Vec<f64>,
}

impl Logistic {
    /// Fits the model.
    ///
    /// # Errors
    /// If the ridge is not above zero, or a value is not finite.
    pub fn fit(&self, training: &Training<'_>) -> Result<Classifier, Error> {
        Error::require(self.ridge > 0.0 && self.ridge.is_finite(), "ridge", self.ridge, "above 0")?;
        let joined = training.joined();
        let Variances { weight, mean, scatter, .. } = Variances::of(joined.rows()?);
        if scatter.iter().any(|value| !value.is_finite()) {
            return Err(steelyard_linalg::Error::NotFinite.into());
        }
        let penalties: Vec<f64> =
            scatter.iter().map(|&s| if s > 0.0 { self.ridge * s / weight } else { 1.0 }).collect();
        let prior = training.prior();
        let start = Affine { slopes: vec![0.0; mean.len()], centre: mean, intercept: logit(prior) };
        let mut current = Trial::new(start, &joined, &penalties)?;
        for _ in 0..MOST_STEPS {
            Interrupt::checkpoint();
            let (step, decrement) = current.newton_step(&joined, &penalties)?;
            if decrement <= TOLERANCE * current.loss {
                current.function = current.moved(&step, 1.0);
                break;
            }
            let trials = (0..MOST_HALVINGS).map(|halvings| {
                Trial::new(current.moved(&step, 0.5_f64.powi(halvings)), &joined, &penalties)
            });
            let Some(better) = trials.flatten().find(|trial| trial.loss < current.loss) else {
                break;
            };
            current = better;
        }
        Ok(Classifier {
            rule: Rule::Linear(current.function),
            odds: Odds::Score { prior },
            notes: Vec::new(),
        })
    }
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
