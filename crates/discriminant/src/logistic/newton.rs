//! Newton's method for penalised logistic regression.

use steelyard_data::{Interrupt, Progress};
use steelyard_linalg::{Affine, WeightedRows};

use super::cases::Cases;
use super::iterate::Passes;
use super::step::{Expansion, Step};
use crate::Error;
use crate::design::Design;

pub(super) const MOST_STEPS: usize = 200;
/// The share of the remaining work that a step is reported as, since their number is not known.
pub(super) const STEP_SHARE: f64 = 0.12;
pub(super) const MOST_HALVINGS: i32 = 40;
/// Newton's decrement, relative to the loss, after which one more step reaches rounding level.
pub(super) const TOLERANCE: f64 = 1e-10;
/// Steps that are found by iterating are rough at first, and finer as the minimum nears.
pub(super) const ROUGHEST: f64 = 0.1;
pub(super) const FINEST: f64 = 1e-3;

/// The function of least weighted negative log-likelihood plus ½ Σ penaltyⱼ slopeⱼ².
pub(super) fn minimise(
    start: Affine,
    cases: &Cases<'_>,
    penalties: &[f64],
) -> Result<Affine, Error> {
    let mut current = Trial::new(start, cases, penalties)?;
    let mut passes = Passes::new(cases, &current.function.centre, penalties)?;
    let mut accuracy = ROUGHEST;
    for _ in 0..MOST_STEPS {
        Interrupt::checkpoint();
        let expansion = current.expansion(cases, penalties);
        Progress::share(STEP_SHARE).advance(1.0);
        let iterated = passes.as_ref().map(|passes| passes.step(&expansion, accuracy));
        let iterated = iterated.transpose()?.flatten();
        if iterated.is_none() {
            // Columns that are too collinear for it stay so.
            passes = None;
        }
        let Step { change: step, decrement } = match (iterated, cases.design) {
            (Some(step), _) => step,
            (None, Design::Sparse(matrix)) => expansion.on_sparse(matrix, &cases.indices)?,
            (None, Design::Dense(matrix)) => {
                let curvatures = Some(&expansion.curvatures[..]);
                expansion.by_factoring(WeightedRows::new(matrix, &cases.indices, curvatures)?)?
            }
        };
        if decrement <= TOLERANCE * current.loss {
            return Ok(current.moved(&step, 1.0));
        }
        accuracy = (decrement / current.loss).sqrt().clamp(FINEST, ROUGHEST);
        let trials = (0..MOST_HALVINGS).map(|halvings| {
            Trial::new(current.moved(&step, 0.5_f64.powi(halvings)), cases, penalties)
        });
        match trials.flatten().find(|trial| trial.loss < current.loss) {
            Some(better) => current = better,
            None => break,
        }
    }
    Ok(current.function)
}

/// The weighted negative log-likelihood of some rows.
pub(super) fn loss(function: &Affine, cases: &Cases<'_>) -> Result<f64, Error> {
    Ok(Trial::new(function.clone(), cases, &[])?.loss)
}

/// A function with its loss, and each row's probability of the class that it is not.
struct Trial {
    function: Affine,
    loss: f64,
    wrong: Vec<f64>,
}

impl Trial {
    fn new(function: Affine, cases: &Cases<'_>, penalties: &[f64]) -> Result<Self, Error> {
        let mut loss = 0.5
            * function
                .slopes
                .iter()
                .zip(penalties)
                .map(|(slope, penalty)| penalty * slope * slope)
                .sum::<f64>();
        let mut wrong = cases.values(&function)?;
        for ((value, sign), weight) in wrong.iter_mut().zip(&cases.signs).zip(&cases.weights) {
            let margin = *value * sign;
            let small = (-margin.abs()).exp();
            loss += weight * (small.ln_1p() + (-margin).max(0.0));
            *value = if margin > 0.0 { small } else { 1.0 } / (1.0 + small);
        }
        Ok(Self { function, loss, wrong })
    }

    fn expansion<'e>(&'e self, cases: &Cases<'_>, penalties: &'e [f64]) -> Expansion<'e> {
        let weighted = || self.wrong.iter().zip(&cases.weights);
        let curvatures =
            weighted().map(|(wrong, weight)| weight * (wrong * (1.0 - wrong)).max(1e-30));
        let residuals =
            weighted().zip(&cases.signs).map(|((wrong, weight), sign)| weight * sign * wrong);
        Expansion {
            function: &self.function,
            penalties,
            curvatures: curvatures.collect(),
            residuals: residuals.collect(),
        }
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
