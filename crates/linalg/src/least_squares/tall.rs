//! More rows than columns: the normal equations of the columns.

use super::{LeastSquares, REFINEMENTS, largest};
use crate::dense::Cholesky;
use crate::whiten::correlation;
use crate::{Affine, Error, Matrix};

/// Below this eigenvalue of the correlations, the normal equations cannot tell rank.
const LEAST_EIGENVALUE: f64 = 1e-12;
/// The step, relative to the solution, at which refinement has converged.
const TOLERANCE: f64 = 1e-9;

impl LeastSquares<'_> {
    /// Solves (S + ridge I) w = Xᵀ W y, or gives `None` if S is too near singular.
    pub(super) fn solve_tall(&self, ridge: f64) -> Result<Option<Affine>, Error> {
        let (rows, moments) = (self.distinct()?, self.moments()?);
        let mut system = moments.scatter().clone();
        // The shortest solution shares a slope equally among equal columns, so one stands for all.
        let sets = self.sets_of_equal_columns(&system);
        for set in &sets {
            system.row_mut(set[0])[set[0]] += ridge / set.len() as f64;
        }
        let leaders: Vec<usize> = sets.iter().map(|set| set[0]).collect();
        let (correlation, spread) = correlation(&system, &leaders);
        let factor = Cholesky::new(correlation);
        let Some(factor) =
            factor.filter(|factor| factor.inverse_if_above(LEAST_EIGENVALUE).is_some())
        else {
            return Ok(None);
        };

        let centre = moments.mean().to_vec();
        let mut function =
            Affine { slopes: vec![0.0; centre.len()], centre, intercept: self.mean_target() };
        let mut size = largest(&self.scaled_targets());
        for _ in 0..REFINEMENTS {
            let fitted = function.on(rows);
            let residual = |i: usize| self.weights[i] * (self.targets[i] - fitted[i]);
            let residuals: Vec<f64> = (0..fitted.len()).map(residual).collect();
            let pull = rows.combination(&function.centre, &residuals);
            let gradient =
                |(&j, spread): (&usize, &f64)| (pull[j] - ridge * function.slopes[j]) / spread;
            let step = factor.solve(leaders.iter().zip(&spread).map(gradient).collect());
            for ((set, step), spread) in sets.iter().zip(&step).zip(&spread) {
                set.iter().for_each(|&j| function.slopes[j] += step / spread / set.len() as f64);
            }
            size = size.max(largest(&step));
            if largest(&step) <= TOLERANCE * size {
                return Ok(Some(function));
            }
        }
        Ok(None)
    }

    /// The columns that vary, grouped where they are equal in every row.
    fn sets_of_equal_columns(&self, scatter: &Matrix) -> Vec<Vec<usize>> {
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for j in (0..scatter.columns()).filter(|&j| scatter.row(j)[j] > 0.0) {
            let own = scatter.row(j);
            let equals = |k: usize| {
                (own[k] - own[j]).abs() <= 1e-12 * own[j]
                    && self.rows.iter().map(|&row| self.matrix.row(row)).all(|row| row[k] == row[j])
            };
            match sets.iter_mut().find(|set| equals(set[0])) {
                Some(set) => set.push(j),
                None => sets.push(vec![j]),
            }
        }
        sets
    }
}
