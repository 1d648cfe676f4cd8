//! Newton's method for the multinomial model. The unknowns are listed class by class, each class's
//! slopes before its intercept.

use steelyard_data::{Interrupt, Progress};
use steelyard_linalg::{
    Affine, Matrix, MatrixView, dot, own_products, row_products, solve_positive_definite,
};

use super::super::iterate::{MOST_PASSES, conjugate_gradients, with_multiple};
use super::super::newton::{FINEST, MOST_HALVINGS, MOST_STEPS, ROUGHEST, STEP_SHARE, TOLERANCE};
use crate::Error;
use crate::design::Design;
use crate::multiclass::Labelled;

/// The most unknowns for which the Hessian of dense rows is formed.
const MOST_FACTORED: usize = 1000;
/// Rows whose terms of the Hessian are formed at one time.
const BLOCK: usize = 256;
/// Raises each diagonal entry by this share, which keeps collinear columns definite.
const INFLATION: f64 = 1e-11;

/// The functions of least weighted negative log-likelihood plus ½ Σ penaltyⱼ slopeⱼ² of each.
pub(super) fn minimise(
    start: Vec<Affine>,
    rows: &Labelled<'_>,
    penalties: &[f64],
) -> Result<Vec<Affine>, Error> {
    let (mut current, mut accuracy) = (Trial::new(start, rows, penalties)?, ROUGHEST);
    for _ in 0..MOST_STEPS {
        Interrupt::checkpoint();
        Progress::share(STEP_SHARE).advance(1.0);
        let gradient = current.gradient(rows, penalties)?;
        let step = match rows.design {
            Design::Dense(matrix) if gradient.len() <= MOST_FACTORED => solve_positive_definite(
                current.hessian(matrix, rows, penalties)?,
                gradient.clone(),
            )?,
            _ => {
                let times = |direction: &[f64]| current.hessian_times(rows, penalties, direction);
                let diagonal = current.diagonal(rows, penalties)?;
                conjugate_gradients(&times, &gradient, &diagonal, accuracy, MOST_PASSES)?.0
            }
        };
        let decrement = dot(&step, &gradient);
        if decrement <= TOLERANCE * current.loss {
            return Ok(current.moved(&step, 1.0));
        }
        accuracy = (decrement / current.loss).sqrt().clamp(FINEST, ROUGHEST);
        let trials = (0..MOST_HALVINGS).map(|halvings| {
            Trial::new(current.moved(&step, 0.5_f64.powi(halvings)), rows, penalties)
        });
        match trials.flatten().find(|trial| trial.loss < current.loss) {
            Some(better) => current = better,
            None => break,
        }
    }
    Ok(current.functions)
}

/// The weighted negative log-likelihood of some rows.
pub(super) fn loss(functions: &[Affine], rows: &Labelled<'_>) -> Result<f64, Error> {
    Ok(Trial::new(functions.to_vec(), rows, &[])?.loss)
}

/// Functions with their loss and, class by class, each row's probability.
struct Trial {
    functions: Vec<Affine>,
    loss: f64,
    chances: Vec<Vec<f64>>,
}

fn values(functions: &[Affine], rows: &Labelled<'_>) -> Result<Vec<Vec<f64>>, Error> {
    functions.iter().map(|function| rows.design.values(function, &rows.indices)).collect()
}

impl Trial {
    fn new(functions: Vec<Affine>, rows: &Labelled<'_>, penalties: &[f64]) -> Result<Self, Error> {
        let terms = functions.iter().flat_map(|function| function.slopes.iter().zip(penalties));
        let mut loss = 0.5 * terms.map(|(slope, penalty)| penalty * slope * slope).sum::<f64>();
        let mut chances = values(&functions, rows)?;
        for (row, (&truth, weight)) in rows.classes.iter().zip(&rows.weights).enumerate() {
            let most = chances.iter().map(|values| values[row]).fold(f64::MIN, f64::max);
            let (own, mut total) = (chances[truth][row] - most, 0.0);
            for values in &mut chances {
                values[row] = (values[row] - most).exp();
                total += values[row];
            }
            chances.iter_mut().for_each(|values| values[row] /= total);
            loss += weight * (total.ln() - own);
        }
        Ok(Self { functions, loss, chances })
    }

    fn centre(&self) -> &[f64] {
        &self.functions[0].centre
    }

    /// One class's Σ `factors[i]` (xᵢ − centre, 1), plus `penalties` times `slopes`.
    fn sums(
        &self,
        rows: &Labelled<'_>,
        factors: &[f64],
        penalties: &[f64],
        slopes: &[f64],
    ) -> Result<Vec<f64>, Error> {
        let mut sums = rows.design.combination(&rows.indices, self.centre(), factors)?;
        for ((sum, penalty), slope) in sums.iter_mut().zip(penalties).zip(slopes) {
            *sum += penalty * slope;
        }
        sums.push(factors.iter().sum());
        Ok(sums)
    }

    /// The negated gradient.
    fn gradient(&self, rows: &Labelled<'_>, penalties: &[f64]) -> Result<Vec<f64>, Error> {
        let mut gradient = Vec::new();
        for (class, (chances, function)) in self.chances.iter().zip(&self.functions).enumerate() {
            let excess = |row: usize| {
                rows.weights[row] * (chances[row] - f64::from(rows.classes[row] == class))
            };
            let excesses: Vec<f64> = (0..chances.len()).map(excess).collect();
            gradient.extend(
                self.sums(rows, &excesses, penalties, &function.slopes)?
                    .into_iter()
                    .map(|sum| -sum),
            );
        }
        Ok(gradient)
    }

    /// The unknowns as a function for each class.
    fn as_functions(&self, unknowns: &[f64]) -> Vec<Affine> {
        let (centre, width) = (self.centre(), self.centre().len());
        let function = |own: &[f64]| Affine {
            centre: centre.to_vec(),
            slopes: own[..width].to_vec(),
            intercept: own[width],
        };
        unknowns.chunks(width + 1).map(function).collect()
    }

    fn hessian_times(
        &self,
        rows: &Labelled<'_>,
        penalties: &[f64],
        direction: &[f64],
    ) -> Result<Vec<f64>, Error> {
        let functions = self.as_functions(direction);
        let changes = values(&functions, rows)?;
        let mut means = vec![0.0; rows.indices.len()];
        for (chances, changes) in self.chances.iter().zip(&changes) {
            (0..means.len()).for_each(|row| means[row] += chances[row] * changes[row]);
        }
        let mut image = Vec::new();
        for ((chances, changes), function) in self.chances.iter().zip(&changes).zip(&functions) {
            let factor =
                |row: usize| rows.weights[row] * chances[row] * (changes[row] - means[row]);
            image.extend(self.sums(
                rows,
                &Vec::from_iter((0..means.len()).map(factor)),
                penalties,
                &function.slopes,
            )?);
        }
        Ok(image)
    }

    /// A preconditioner: the penalty, and the curvature that the classes have on average. Being the
    /// same for each class, it keeps the sum of their slopes at zero.
    fn diagonal(&self, rows: &Labelled<'_>, penalties: &[f64]) -> Result<Vec<f64>, Error> {
        let curvature = |row: usize| {
            let spread: f64 =
                self.chances.iter().map(|chances| chances[row] * (1.0 - chances[row])).sum();
            rows.weights[row] * (spread / rows.count as f64).max(1e-30)
        };
        let curvatures: Vec<f64> = (0..rows.indices.len()).map(curvature).collect();
        let variances = rows.design.variances(&rows.indices, &curvatures)?;
        let mut diagonal = with_multiple(penalties, 1.0, &variances.scatter);
        diagonal.push(variances.weight);
        Ok(diagonal.repeat(rows.count))
    }

    /// Σ wᵢ (diag pᵢ − pᵢpᵢᵀ) ⊗ zᵢzᵢᵀ and the penalties, where zᵢ is a centred row followed by 1.
    fn hessian(
        &self,
        matrix: MatrixView<'_>,
        rows: &Labelled<'_>,
        penalties: &[f64],
    ) -> Result<Matrix, Error> {
        let (width, count) = (penalties.len() + 1, rows.count);
        let mut hessian = Matrix::zeros(count * width, count * width);
        for start in (0..rows.indices.len()).step_by(BLOCK) {
            let size = BLOCK.min(rows.indices.len() - start);
            let rooted = Matrix::from_fn(width, size, |j, at| {
                let cell = matrix
                    .row(rows.indices[start + at])
                    .get(j)
                    .map_or(1.0, |x| x - self.centre()[j]);
                rows.weights[start + at].sqrt() * cell
            });
            let mut by_class = Matrix::zeros(count * width, size);
            for (unknown, out) in by_class.values_mut().chunks_exact_mut(size).enumerate() {
                let terms =
                    rooted.row(unknown % width).iter().zip(&self.chances[unknown / width][start..]);
                out.iter_mut().zip(terms).for_each(|(out, (z, chance))| *out = z * chance);
            }
            let (across, within) =
                (own_products(by_class.view()), row_products(by_class.view(), rooted.view())?);
            hessian
                .values_mut()
                .iter_mut()
                .zip(across.values())
                .for_each(|(sum, term)| *sum -= term);
            for unknown in 0..count * width {
                let own = &mut hessian.row_mut(unknown)[unknown / width * width..][..width];
                own.iter_mut().zip(within.row(unknown)).for_each(|(sum, term)| *sum += term);
            }
        }
        // Adding one function to every class changes no probability, and the gradient has no part
        // along that. Curvature there makes the system definite without changing its solution.
        for j in 0..width {
            let level = (0..count)
                .map(|class| hessian.row(class * width + j)[class * width + j].abs())
                .sum::<f64>();
            let lift = level / count as f64 + if j + 1 == width { 1e-9 } else { 0.0 };
            for class in 0..count {
                let row = hessian.row_mut(class * width + j);
                (0..count).for_each(|other| row[other * width + j] += lift);
                row[class * width + j] =
                    (row[class * width + j] + penalties.get(j).unwrap_or(&0.0)) * (1.0 + INFLATION);
            }
        }
        Ok(hessian)
    }

    fn moved(&self, step: &[f64], length: f64) -> Vec<Affine> {
        let moved = |(function, step): (&Affine, Affine)| Affine {
            slopes: with_multiple(&function.slopes, length, &step.slopes),
            intercept: function.intercept + length * step.intercept,
            ..step
        };
        self.functions.iter().zip(self.as_functions(step)).map(moved).collect()
    }
}
