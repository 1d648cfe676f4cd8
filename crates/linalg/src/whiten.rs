use crate::dense::Cholesky;
use crate::{Eigen, Error, Matrix, dot};

/// An eigenvalue of the correlation matrix below this is rounding, not spread.
const LEAST_EIGENVALUE: f64 = 1e-10;

/// A rank-revealing factor T of a covariance S, with T S Tᵀ = I on the directions that vary.
///
/// Rank is judged on the correlation matrix, so it does not depend on the columns' units.
#[derive(Debug, Clone)]
pub struct Whitener {
    basis: Matrix,
}

impl Whitener {
    /// Factors a symmetric positive semi-definite matrix.
    ///
    /// # Errors
    /// If it is not square or not finite.
    pub fn new(covariance: &Matrix) -> Result<Self, Error> {
        let columns = covariance.columns();
        Error::check_length("rows", columns, covariance.rows())?;
        Error::check_finite(covariance.values())?;
        let varying: Vec<usize> = (0..columns).filter(|&j| covariance.row(j)[j] > 0.0).collect();
        let (correlation, spread) = correlation(covariance, &varying);
        let full_rank = Cholesky::new(correlation.clone());
        let factor = match full_rank.and_then(|factor| factor.inverse_if_above(LEAST_EIGENVALUE)) {
            Some(inverse) => inverse,
            None => {
                let Eigen { values, vectors } = Eigen::of(&correlation)?;
                let empty = values.partition_point(|&value| value <= LEAST_EIGENVALUE);
                Matrix::from_fn(values.len() - empty, values.len(), |k, j| {
                    vectors.row(empty + k)[j] / values[empty + k].sqrt()
                })
            }
        };
        let mut basis = Matrix::zeros(factor.rows(), columns);
        for k in 0..factor.rows() {
            for (place, &column) in varying.iter().enumerate() {
                basis.row_mut(k)[column] = factor.row(k)[place] / spread[place];
            }
        }
        Ok(Self { basis })
    }

    /// The number of independent directions of spread.
    pub fn rank(&self) -> usize {
        self.basis.rows()
    }

    /// T, with one row for each direction of spread.
    pub fn basis(&self) -> &Matrix {
        &self.basis
    }

    /// Tᵀ T b: the solution of S x = b, or the least-squares one that is shortest in standard units.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut solution = vec![0.0; self.basis.columns()];
        for direction in (0..self.rank()).map(|k| self.basis.row(k)) {
            let along = dot(direction, right);
            solution.iter_mut().zip(direction).for_each(|(sum, entry)| *sum += along * entry);
        }
        solution
    }
}

/// The correlations among `columns`, all of which must vary, and their standard deviations.
pub(crate) fn correlation(covariance: &Matrix, columns: &[usize]) -> (Matrix, Vec<f64>) {
    let spread: Vec<f64> = columns.iter().map(|&j| covariance.row(j)[j].sqrt()).collect();
    let correlation = Matrix::from_fn(columns.len(), columns.len(), |i, j| {
        covariance.row(columns[i])[columns[j]] / spread[i] / spread[j]
    });
    (correlation, spread)
}
