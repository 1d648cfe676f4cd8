//! The principal components of rows that are fewer than their columns.

use steelyard_data::Interrupt;
use steelyard_linalg::{Eigen, Matrix, WeightedRows, dot, own_products};

use crate::Error;

/// Rows Z with the eigenvectors of Z Zᵀ, which is smaller than ZᵀZ and has the same eigenvalues.
pub(crate) struct Components {
    rows: Matrix,
    pub(crate) products: Matrix,
    pub(crate) eigen: Eigen,
}

impl Components {
    pub(crate) fn of(rows: Matrix) -> Result<Self, Error> {
        let products = own_products(rows.view());
        Interrupt::checkpoint();
        Ok(Self { eigen: Eigen::of(&products)?, rows, products })
    }

    /// uᵀ Z x for each eigenvector u.
    pub(crate) fn project(&self, x: &[f64]) -> Vec<f64> {
        let count = self.rows.rows();
        let by_row: Vec<f64> = (0..count).map(|row| dot(self.rows.row(row), x)).collect();
        (0..count).map(|k| dot(self.eigen.vectors.row(k), &by_row)).collect()
    }

    /// Σ `factors[k]` Zᵀuₖ.
    pub(crate) fn combine(&self, factors: &[f64]) -> Result<Vec<f64>, Error> {
        sum_of_rows(&self.rows, &sum_of_rows(&self.eigen.vectors, factors)?)
    }
}

fn sum_of_rows(matrix: &Matrix, factors: &[f64]) -> Result<Vec<f64>, Error> {
    let (all, origin) = (Vec::from_iter(0..matrix.rows()), vec![0.0; matrix.columns()]);
    Ok(WeightedRows::new(matrix.view(), &all, None)?.combination(&origin, factors))
}
