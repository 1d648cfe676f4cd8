//! The rows of a regression, dense or sparse.

use steelyard_linalg::{Affine, MatrixView, SparseMatrix, Variances, WeightedRows};

use crate::Error;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Design<'a> {
    Dense(MatrixView<'a>),
    Sparse(&'a SparseMatrix),
}

impl Design<'_> {
    pub(crate) fn values(self, function: &Affine, rows: &[usize]) -> Result<Vec<f64>, Error> {
        Ok(match self {
            Self::Dense(matrix) => function.values(matrix, rows)?,
            Self::Sparse(matrix) => matrix.values_of(function, rows)?,
        })
    }

    pub(crate) fn variances(self, rows: &[usize], weights: &[f64]) -> Result<Variances, Error> {
        let variances = match self {
            Self::Dense(matrix) => Variances::of(WeightedRows::new(matrix, rows, Some(weights))?),
            Self::Sparse(matrix) => matrix.variances(rows, weights)?,
        };
        if variances.scatter.iter().any(|value| !value.is_finite()) {
            return Err(steelyard_linalg::Error::NotFinite.into());
        }
        Ok(variances)
    }

    /// What rows are measured from: their `mean`, or the base of sparse ones.
    pub(crate) fn centre(self, mean: &[f64]) -> Vec<f64> {
        match self {
            Self::Dense(_) => mean.to_vec(),
            Self::Sparse(matrix) => matrix.base().to_vec(),
        }
    }

    /// Σ `factors[i]` (xᵢ − `centre`), where the centre is one that [`centre`](Self::centre) gave.
    pub(crate) fn combination(
        self,
        rows: &[usize],
        centre: &[f64],
        factors: &[f64],
    ) -> Result<Vec<f64>, Error> {
        Ok(match self {
            Self::Dense(matrix) => {
                WeightedRows::new(matrix, rows, None)?.combination_in_parallel(centre, factors)
            }
            Self::Sparse(matrix) => matrix.combination(rows, factors)?,
        })
    }
}
