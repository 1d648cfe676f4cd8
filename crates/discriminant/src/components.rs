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
        let products = products_in_steps(&rows);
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

/// Z Zᵀ, from some of the columns at a time, so that it can be interrupted.
fn products_in_steps(rows: &Matrix) -> Matrix {
    /// The multiplications in one step.
    const STEP: usize = 4_000_000_000;
    let width = (STEP / rows.rows().pow(2).max(1)).max(256);
    if rows.columns() <= width {
        return own_products(rows.view());
    }
    let mut products = Matrix::zeros(rows.rows(), rows.rows());
    for first in (0..rows.columns()).step_by(width) {
        Interrupt::checkpoint();
        let part =
            Matrix::from_fn(rows.rows(), width.min(rows.columns() - first), |row, column| {
                rows.row(row)[first + column]
            });
        let of_part = own_products(part.view());
        products.values_mut().iter_mut().zip(of_part.values()).for_each(|(sum, term)| *sum += term);
    }
    products
}

fn sum_of_rows(matrix: &Matrix, factors: &[f64]) -> Result<Vec<f64>, Error> {
    let (all, origin) = (Vec::from_iter(0..matrix.rows()), vec![0.0; matrix.columns()]);
    Ok(WeightedRows::new(matrix.view(), &all, None)?.combination(&origin, factors))
}
