use serde::{Deserialize, Serialize};

use crate::input::{Classes, check_weights};
use crate::{Undefined, log_odds, probability};

const MOST_STEPS: usize = 100;
const MOST_HALVINGS: i32 = 40;
/// Newton's decrement, relative to the loss, at which the fit has converged.
const TOLERANCE: f64 = 1e-14;
/// The least slope of Platt's line, for each standard deviation of the scores.
const LEAST_SLOPE: f64 = 1e-3;

/// Log-odds as a straight line in a score: `intercept` + `slope` × score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LogisticLine {
    /// The log-odds at a score of 0.
    pub intercept: f64,
    /// Their rise for each unit of the score.
    pub slope: f64,
}

/// A score, the probability that it is fitted to, and its weight.
#[derive(Clone, Copy)]
struct Point {
    score: f64,
    target: f64,
    weight: f64,
}

impl LogisticLine {
    /// The log-odds at a score.
    pub fn log_odds(&self, score: f64) -> f64 {
        self.intercept + self.slope * score
    }

    /// Platt's scaling, for scores of rows that the model was not fitted on.
    ///
    /// The targets are (P + 1)/(P + 2) and 1/(N + 2) for P positives and N negatives, so that
    /// separated classes have a finite slope. The slope is kept above 0, so that the line never
    /// reverses a ranking.
    ///
    /// # Errors
    /// If a class is empty, a score is not finite, a weight is negative, or the lengths differ.
    pub fn platt(
        scores: &[f64],
        positive: &[bool],
        weights: Option<&[f64]>,
    ) -> Result<Self, Undefined> {
        let classes = Classes::checked(scores, positive)?.with_both()?;
        check_weights(weights, scores.len())?;
        if let Some(&value) = scores.iter().find(|score| !score.is_finite()) {
            return Err(Undefined::OutOfRange { what: "a score", allowed: "finite", value });
        }
        let of_positive = 1.0 - 1.0 / (classes.positives as f64 + 2.0);
        let of_negative = 1.0 / (classes.negatives as f64 + 2.0);
        let point = |row: usize| Point {
            score: scores[row],
            target: if positive[row] { of_positive } else { of_negative },
            weight: weights.map_or(1.0, |weights| weights[row]),
        };
        let points: Vec<Point> = (0..scores.len()).map(point).collect();

        let centre = weighted_mean(&points, |point| point.score);
        let spread = weighted_mean(&points, |point| (point.score - centre).powi(2)).sqrt();
        let slope = LEAST_SLOPE / if spread > 0.0 { spread } else { 1.0 };
        let base_rate = log_odds(weighted_mean(&points, |point| point.target));
        let nearly_flat = Self { intercept: base_rate - slope * centre, slope };
        let best = nearly_flat.refined(&points);
        Ok(if best.slope > slope { best } else { nearly_flat })
    }

    /// The calibration intercept of some log-odds: what must be added to them all, so that they
    /// predict as many positives as there are.
    ///
    /// # Errors
    /// If a class is empty, a row was given no chance of its own class, a weight is negative, or
    /// the lengths differ.
    pub fn calibration_intercept(
        log_odds: &[f64],
        positive: &[bool],
        weights: Option<&[f64]>,
    ) -> Result<f64, Undefined> {
        let points = uncertain_points(log_odds, positive, weights)?;
        let excess = |shift: f64| {
            weighted_mean(&points, |point| probability(point.score + shift) - point.target)
        };
        let reach = points.iter().map(|point| point.score.abs()).fold(0.0, f64::max) + 50.0;
        let (mut low, mut high) = (-reach, reach);
        while high - low > 1e-11 * reach {
            let middle = (low + high) / 2.0;
            if excess(middle) > 0.0 { high = middle } else { low = middle }
        }
        Ok((low + high) / 2.0)
    }

    /// The calibration slope of some log-odds: that of a logistic regression of the classes on them.
    ///
    /// # Errors
    /// As for [`calibration_intercept`](Self::calibration_intercept), and if the classes do not overlap.
    pub fn calibration_slope(
        log_odds: &[f64],
        positive: &[bool],
        weights: Option<&[f64]>,
    ) -> Result<f64, Undefined> {
        let points = uncertain_points(log_odds, positive, weights)?;
        let range = |target: f64| {
            let scores =
                points.iter().filter(|point| point.target == target).map(|point| point.score);
            scores.fold((f64::MAX, f64::MIN), |(least, most), score| {
                (least.min(score), most.max(score))
            })
        };
        let (positives, negatives) = (range(1.0), range(0.0));
        if positives.0 >= negatives.1 || negatives.0 >= positives.1 {
            return Err(Undefined::NoBestLine);
        }
        let flat = Self {
            intercept: crate::log_odds(weighted_mean(&points, |point| point.target)),
            slope: 0.0,
        };
        Ok(flat.refined(&points).slope)
    }

    /// The line of greatest likelihood, by Newton's method from this one.
    fn refined(mut self, points: &[Point]) -> Self {
        let mut loss = self.loss(points);
        for _ in 0..MOST_STEPS {
            let (step, decrement) = self.newton_step(points);
            let moved = |halvings: i32| {
                let length = 0.5_f64.powi(halvings);
                let (intercept, slope) = (step.intercept * length, step.slope * length);
                let line =
                    Self { intercept: self.intercept + intercept, slope: self.slope + slope };
                (line, line.loss(points))
            };
            if decrement <= TOLERANCE * loss {
                break;
            }
            match (0..MOST_HALVINGS).map(moved).find(|(_, new_loss)| *new_loss < loss) {
                Some(better) => (self, loss) = better,
                None => break,
            }
        }
        self
    }

    fn loss(&self, points: &[Point]) -> f64 {
        let loss = |point: &Point| {
            let odds = self.log_odds(point.score);
            point.weight * ((-odds.abs()).exp().ln_1p() + odds.max(0.0) - point.target * odds)
        };
        points.iter().map(loss).sum()
    }

    /// The step and Newton's decrement. About the curvature-weighted mean of the scores, the two
    /// equations are separate.
    fn newton_step(&self, points: &[Point]) -> (Self, f64) {
        let terms = |point: &Point| {
            let chance = probability(self.log_odds(point.score));
            let curvature = point.weight * (chance * (1.0 - chance)).max(1e-30);
            (point.score, curvature, point.weight * (point.target - chance))
        };
        let terms: Vec<(f64, f64, f64)> = points.iter().map(terms).collect();
        let sum = |term: &dyn Fn(f64, f64, f64) -> f64| -> f64 {
            terms.iter().map(|&(score, curvature, residual)| term(score, curvature, residual)).sum()
        };
        let total = sum(&|_, curvature, _| curvature);
        let centre = sum(&|score, curvature, _| curvature * score) / total;
        let scatter = sum(&|score, curvature, _| curvature * (score - centre).powi(2));
        let level = sum(&|_, _, residual| residual);
        let trend = sum(&|score, _, residual| residual * (score - centre));
        let slope = if scatter > 0.0 { trend / scatter } else { 0.0 };
        let step = Self { intercept: level / total - slope * centre, slope };
        (step, level * level / total + slope * trend)
    }
}

/// The rows that have weight and finite log-odds. One that is certain and right fits any line.
fn uncertain_points(
    log_odds: &[f64],
    positive: &[bool],
    weights: Option<&[f64]>,
) -> Result<Vec<Point>, Undefined> {
    Classes::checked(log_odds, positive)?.with_both()?;
    check_weights(weights, log_odds.len())?;
    let point = |row: usize| Point {
        score: log_odds[row],
        target: f64::from(positive[row]),
        weight: weights.map_or(1.0, |weights| weights[row]),
    };
    let mut points: Vec<Point> =
        (0..log_odds.len()).map(point).filter(|point| point.weight > 0.0).collect();
    if points
        .iter()
        .any(|point| point.score.is_infinite() && f64::from(point.score > 0.0) != point.target)
    {
        return Err(Undefined::InfiniteLoss);
    }
    points.retain(|point| point.score.is_finite());
    let has = |target: f64| points.iter().any(|point| point.target == target);
    if has(0.0) && has(1.0) { Ok(points) } else { Err(Undefined::NoBestLine) }
}

fn weighted_mean(points: &[Point], value: impl Fn(&Point) -> f64) -> f64 {
    let total: f64 = points.iter().map(|point| point.weight).sum();
    points.iter().map(|point| point.weight * value(point)).sum::<f64>() / total
}
