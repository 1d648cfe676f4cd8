//! Probabilities from the scores of many classes.

use serde::{Deserialize, Serialize};

use super::Scored;
use crate::Undefined;

const MOST_STEPS: usize = 100;
const MOST_HALVINGS: i32 = 40;
/// Newton's decrement, relative to the loss, at which the fit has converged.
const TOLERANCE: f64 = 1e-13;
/// The least slope, for each standard deviation of the scores.
const LEAST_SLOPE: f64 = 1e-3;
/// A score this far below a row's highest stands for a class that the model never saw.
const UNSEEN: f64 = 1e90;

/// Turns one row's scores into the logarithms of probabilities that are in the ratios of their
/// exponentials.
pub fn log_softmax(scores: &mut [f64]) {
    let most = scores.iter().copied().fold(f64::MIN, f64::max);
    // Leaving out one highest score's term of 1 keeps the digits of a probability near 1.
    let first = scores.iter().position(|&score| score == most);
    let others = scores.iter().enumerate().filter(|&(class, _)| Some(class) != first);
    let log_total = others.map(|(_, score)| (score - most).exp()).sum::<f64>().ln_1p();
    scores.iter_mut().for_each(|score| *score = (*score - most) - log_total);
}

/// Log-probabilities, but for a constant, as one `slope` times each score plus an intercept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Softmax {
    /// It is above 0.
    pub slope: f64,
    /// One for each class.
    pub intercepts: Vec<f64>,
}

/// Rows' scores among the classes that have rows, with the probabilities that they are fitted to.
struct Points {
    count: usize,
    scores: Vec<f64>,
    targets: Vec<f64>,
    weights: Vec<f64>,
}

impl Softmax {
    /// One that only adds these intercepts.
    pub fn shift(intercepts: Vec<f64>) -> Self {
        Self { slope: 1.0, intercepts }
    }

    /// Maps rows of scores in place.
    pub fn apply(&self, scores: &mut [f64]) {
        for (score, intercept) in scores.iter_mut().zip(self.intercepts.iter().cycle()) {
            *score = self.slope * *score + intercept;
        }
    }

    /// [Platt's scaling](crate::LogisticLine::platt) for `count` classes, which it equals for two.
    ///
    /// A row of a class with n rows has the target (n + 1)/(n + 2) for that class, and the other
    /// classes share the rest. A class without rows gets the mean intercept.
    ///
    /// # Errors
    /// If the rows have one class, the lengths differ, a score is not finite, or a code is out of
    /// range.
    pub fn platt(
        scores: &[f64],
        truth: &[usize],
        weights: Option<&[f64]>,
        count: usize,
    ) -> Result<Self, Undefined> {
        let rows = Scored::checked(scores, truth, weights, count)?;
        let present: Vec<usize> = (0..count).filter(|class| truth.contains(class)).collect();
        if present.len() < 2 {
            return Err(Undefined::OneClass);
        }
        let points = Points::new(rows, &present);
        let nearly_flat = points.nearly_flat();
        let best = points.refined(nearly_flat.clone());
        let best = if best.slope > nearly_flat.slope { best } else { nearly_flat };
        let mut intercepts =
            vec![best.intercepts.iter().sum::<f64>() / present.len() as f64; count];
        present.iter().zip(best.intercepts).for_each(|(&class, fitted)| intercepts[class] = fitted);
        Ok(Self { slope: best.slope, intercepts })
    }
}

impl Points {
    fn new(rows: Scored<'_>, present: &[usize]) -> Self {
        let mut sizes = vec![0.0; rows.count];
        rows.truth.iter().for_each(|&class| sizes[class] += 1.0);
        let mut points = Self {
            count: present.len(),
            scores: Vec::new(),
            targets: Vec::new(),
            weights: Vec::new(),
        };
        for (scores, truth, weight) in rows.rows() {
            let most = scores.iter().copied().fold(f64::MIN, f64::max);
            if present.iter().any(|&class| most - scores[class] > UNSEEN) {
                continue;
            }
            let rest = 1.0 / (sizes[truth] + 2.0);
            let target = |&class: &usize| {
                if class == truth { 1.0 - rest } else { rest / (present.len() - 1) as f64 }
            };
            points.scores.extend(present.iter().map(|&class| scores[class] - most));
            points.targets.extend(present.iter().map(target));
            points.weights.push(weight);
        }
        points
    }

    fn rows(&self) -> impl Iterator<Item = ((&[f64], &[f64]), &f64)> {
        self.scores.chunks(self.count).zip(self.targets.chunks(self.count)).zip(&self.weights)
    }

    /// The classes' base rates, with a slope that only keeps the order of the scores.
    fn nearly_flat(&self) -> Softmax {
        let (mut masses, mut squares) = (vec![f64::MIN_POSITIVE; self.count], 0.0);
        for ((scores, targets), weight) in self.rows() {
            masses.iter_mut().zip(targets).for_each(|(mass, target)| *mass += weight * target);
            squares += weight * scores.iter().map(|score| score * score).sum::<f64>();
        }
        let spread = (squares / self.weights.iter().sum::<f64>()).sqrt();
        let slope = LEAST_SLOPE / if spread > 0.0 { spread } else { 1.0 };
        Softmax { slope, intercepts: masses.iter().map(|mass| (mass / masses[0]).ln()).collect() }
    }

    fn log_probabilities(map: &Softmax, scores: &[f64], out: &mut [f64]) {
        out.copy_from_slice(scores);
        map.apply(out);
        log_softmax(out);
    }

    fn loss(&self, map: &Softmax) -> f64 {
        let mut logs = vec![0.0; self.count];
        let of_row = |((scores, targets), weight): ((&[f64], &[f64]), &f64)| {
            Self::log_probabilities(map, scores, &mut logs);
            -weight * logs.iter().zip(targets).map(|(log, target)| log * target).sum::<f64>()
        };
        self.rows().map(of_row).sum()
    }

    /// Newton's method. The unknowns are the slope and every intercept but the first, which takes
    /// the slope's place.
    fn refined(&self, mut map: Softmax) -> Softmax {
        let mut loss = self.loss(&map);
        for _ in 0..MOST_STEPS {
            let (gradient, hessian) = self.derivatives(&map);
            let step = solve(hessian, gradient.clone());
            let decrement: f64 =
                step.iter().zip(&gradient).map(|(step, gradient)| step * gradient).sum();
            if decrement.is_nan() || decrement <= TOLERANCE * loss {
                break;
            }
            let moved = |halvings: i32| {
                let (length, mut trial) = (0.5_f64.powi(halvings), map.clone());
                trial.slope += length * step[0];
                (1..self.count).for_each(|class| trial.intercepts[class] += length * step[class]);
                let loss = self.loss(&trial);
                (trial, loss)
            };
            match (0..MOST_HALVINGS).map(moved).find(|(_, new_loss)| *new_loss < loss) {
                Some(better) => (map, loss) = better,
                None => break,
            }
        }
        map
    }

    /// The negated gradient of the loss, and its Hessian.
    fn derivatives(&self, map: &Softmax) -> (Vec<f64>, Vec<Vec<f64>>) {
        let (mut gradient, mut chances) = (vec![0.0; self.count], vec![0.0; self.count]);
        let mut hessian = vec![gradient.clone(); self.count];
        for ((scores, targets), weight) in self.rows() {
            Self::log_probabilities(map, scores, &mut chances);
            chances.iter_mut().for_each(|log| *log = log.exp());
            let mean: f64 = chances.iter().zip(scores).map(|(chance, score)| chance * score).sum();
            for class in 0..self.count {
                let (chance, centred) = (chances[class], scores[class] - mean);
                gradient[0] += weight * targets[class] * centred;
                hessian[0][0] += weight * chance * centred * centred;
                if class > 0 {
                    gradient[class] += weight * (targets[class] - chance);
                    hessian[0][class] += weight * chance * centred;
                    hessian[class][0] += weight * chance * centred;
                    hessian[class][class] += weight * chance;
                    (1..self.count).for_each(|other| {
                        hessian[class][other] -= weight * chance * chances[other]
                    });
                }
            }
        }
        (gradient, hessian)
    }
}

/// Solves a small positive definite system by elimination. This crate has no linear algebra.
fn solve(mut matrix: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    for pivot in 0..right.len() {
        let pivot_row = matrix[pivot].clone();
        for row in (0..right.len()).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row]
                .iter_mut()
                .zip(&pivot_row)
                .for_each(|(entry, above)| *entry -= factor * above);
            right[row] -= factor * right[pivot];
        }
    }
    right.iter().enumerate().map(|(row, value)| value / matrix[row][row]).collect()
}
