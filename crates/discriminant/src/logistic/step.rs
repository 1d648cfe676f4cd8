//! Newton's equations, and their direct solution for dense and for sparse rows.

use steelyard_linalg::{Affine, Moments, SparseMatrix, WeightedRows, dot, solve_positive_definite};

use crate::Error;
use crate::training::difference;

/// The loss about the current function, to second order.
pub(super) struct Expansion<'e> {
    pub(super) function: &'e Affine,
    pub(super) penalties: &'e [f64],
    /// For each row, the loss's second derivative by the row's value.
    pub(super) curvatures: Vec<f64>,
    /// And the first, negated.
    pub(super) residuals: Vec<f64>,
}

pub(super) struct Step {
    pub(super) change: Affine,
    /// Newton's decrement: twice the fall in the loss that is expected.
    pub(super) decrement: f64,
}

impl Expansion<'_> {
    /// Adds the penalty's part to the rows' part of the negated gradient.
    pub(super) fn penalised(&self, mut gradient: Vec<f64>) -> Vec<f64> {
        for ((entry, penalty), slope) in
            gradient.iter_mut().zip(self.penalties).zip(&self.function.slopes)
        {
            *entry -= penalty * slope;
        }
        gradient
    }

    /// About the curvature-weighted `mean`, the intercept's equation is separate from the slopes'.
    pub(super) fn with_intercept(
        &self,
        slopes: Vec<f64>,
        gradient: &[f64],
        mean: &[f64],
        curvature: f64,
    ) -> Step {
        let total: f64 = self.residuals.iter().sum();
        let decrement = dot(&slopes, gradient) + total * total / curvature;
        let centre = self.function.centre.clone();
        let intercept = total / curvature + dot(&slopes, &difference(&centre, mean));
        Step { change: Affine { centre, slopes, intercept }, decrement }
    }

    /// `rows` are weighted by the curvatures.
    pub(super) fn by_factoring(&self, rows: WeightedRows<'_>) -> Result<Step, Error> {
        let moments = Moments::of(rows);
        let gradient = self.penalised(rows.combination(moments.mean(), &self.residuals));
        let (mean, curvature) = (moments.mean().to_vec(), moments.weight());
        let mut hessian = moments.into_scatter();
        for (j, penalty) in self.penalties.iter().enumerate() {
            // The last factor keeps collinear columns definite however small the ridge is.
            hessian.row_mut(j)[j] = (hessian.row(j)[j] + penalty) * (1.0 + 1e-12);
        }
        let slopes = solve_positive_definite(hessian, gradient.clone())?;
        Ok(self.with_intercept(slopes, &gradient, &mean, curvature))
    }

    /// The function's centre must be the matrix's base.
    pub(super) fn on_sparse(&self, matrix: &SparseMatrix, rows: &[usize]) -> Result<Step, Error> {
        let mut gradient = self.penalised(matrix.combination(rows, &self.residuals)?);
        gradient.push(self.residuals.iter().sum());
        let mut slopes = matrix.solve_normal(rows, &self.curvatures, self.penalties, &gradient)?;
        let decrement = dot(&slopes, &gradient);
        let intercept = slopes.pop().unwrap_or(0.0);
        Ok(Step {
            change: Affine { centre: self.function.centre.clone(), slopes, intercept },
            decrement,
        })
    }
}
