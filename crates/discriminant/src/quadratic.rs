use serde::{Deserialize, Serialize};
use steelyard_linalg::{Affine, Matrix, MatrixView, WeightedRows};

use crate::Error;
use crate::projection::Projection;

/// Rows that are scored along every axis while they are in cache.
const BLOCK: usize = 256;

/// The log-odds as a sum over axes along which the classes are independent normals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quadratic {
    pub(crate) centre: Vec<f64>,
    pub(crate) axes: Matrix,
    pub(crate) projections: Vec<Projection>,
    pub(crate) intercept: f64,
}

impl Quadratic {
    pub(crate) fn scores(&self, matrix: MatrixView<'_>, rows: &[usize]) -> Result<Vec<f64>, Error> {
        WeightedRows::new(matrix, rows, None)?;
        Error::check_length("columns", self.axes.columns(), matrix.columns())?;
        Error::check_length("axes", self.projections.len(), self.axes.rows())?;
        let axis = |k: usize| Affine {
            centre: self.centre.clone(),
            slopes: self.axes.row(k).to_vec(),
            intercept: 0.0,
        };
        let axes: Vec<Affine> = (0..self.axes.rows()).map(axis).collect();
        let at_centre: f64 =
            self.projections.iter().map(|projection| projection.coefficients()[0]).sum();
        let mut scores = vec![self.intercept + at_centre; rows.len()];
        let coefficients: Vec<[f64; 3]> =
            self.projections.iter().map(Projection::coefficients).collect();
        for (rows, scores) in rows.chunks(BLOCK).zip(scores.chunks_mut(BLOCK)) {
            for (axis, [_, linear, square]) in axes.iter().zip(&coefficients) {
                for (score, along) in scores.iter_mut().zip(axis.values(matrix, rows)?) {
                    *score += along * (linear + square * along);
                }
            }
        }
        Ok(scores)
    }
}
