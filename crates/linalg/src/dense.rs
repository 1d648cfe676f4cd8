//! The calls into faer. Each runs on one thread, so that rounding never depends on thread count.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::{llt, llt_pivoting};
use faer::linalg::matmul::triangular::BlockStructure;
use faer::linalg::{evd, matmul, svd, triangular_inverse, triangular_solve};
use faer::{Accum, Mat, MatMut, MatRef, Par};

use crate::{Error, Matrix, MatrixView};

/// The transpose of a row-major matrix, which is column-major as faer prefers.
fn transposed(matrix: MatrixView<'_>) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(matrix.values(), matrix.columns(), matrix.rows())
}

fn transposed_mut(matrix: &mut Matrix) -> MatMut<'_, f64> {
    let (rows, columns) = (matrix.rows(), matrix.columns());
    MatMut::from_column_major_slice_mut(matrix.values_mut(), columns, rows)
}

/// The inner product of every row of `left` with every row of `right`: L Rᵀ.
///
/// # Errors
/// If the two differ in width.
pub fn row_products(left: MatrixView<'_>, right: MatrixView<'_>) -> Result<Matrix, Error> {
    Error::check_length("columns", left.columns(), right.columns())?;
    let mut products = Matrix::zeros(left.rows(), right.rows());
    multiply(transposed_mut(&mut products), transposed(right).transpose(), transposed(left));
    Ok(products)
}

/// The inner product of every row with every row, in half the time of [`row_products`].
pub fn own_products(rows: MatrixView<'_>) -> Matrix {
    let mut products = Matrix::zeros(rows.rows(), rows.rows());
    add_square(transposed_mut(&mut products), transposed(rows).transpose());
    mirror_lower(products.values_mut(), rows.rows());
    products
}

pub(crate) fn multiply(out: MatMut<'_, f64>, left: MatRef<'_, f64>, right: MatRef<'_, f64>) {
    matmul::matmul(out, Accum::Replace, left, right, 1.0, Par::Seq);
}

/// Adds F Fᵀ to the lower triangle of `sum`.
pub(crate) fn add_square(sum: MatMut<'_, f64>, factor: MatRef<'_, f64>) {
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    let right = factor.transpose();
    matmul::triangular::matmul(sum, lower, Accum::Add, factor, full, right, full, 1.0, Par::Seq);
}

/// Copies the lower triangle of a square matrix onto the upper, tile by tile to stay in cache.
pub(crate) fn mirror_lower(values: &mut [f64], side: usize) {
    const TILE: usize = 32;
    for left in (0..side).step_by(TILE) {
        for top in (left..side).step_by(TILE) {
            for row in top..side.min(top + TILE) {
                for column in left..row.min(left + TILE) {
                    values[row * side + column] = values[column * side + row];
                }
            }
        }
    }
}

/// The eigenvalues and eigenvectors of a symmetric matrix.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Eigen {
    /// The eigenvalues, smallest first.
    pub values: Vec<f64>,
    /// One unit eigenvector a row, in the order of `values`.
    pub vectors: Matrix,
}

impl Eigen {
    /// Decomposes a symmetric matrix.
    ///
    /// # Errors
    /// If it is not square or not finite.
    pub fn of(symmetric: &Matrix) -> Result<Self, Error> {
        let side = symmetric.rows();
        Error::check_length("columns", side, symmetric.columns())?;
        Error::check_finite(symmetric.values())?;
        let mut values = Diag::zeros(side);
        let mut vectors = Matrix::zeros(side, side);
        let wanted = evd::ComputeEigenvectors::Yes;
        let scratch =
            evd::self_adjoint_evd_scratch::<f64>(side, wanted, Par::Seq, Default::default());
        evd::self_adjoint_evd(
            transposed(symmetric.view()),
            values.as_mut(),
            Some(transposed_mut(&mut vectors)),
            Par::Seq,
            MemStack::new(&mut MemBuffer::new(scratch)),
            Default::default(),
        )
        .map_err(|_| Error::NoConvergence)?;
        Ok(Self { values: values.column_vector().iter().copied().collect(), vectors })
    }
}

/// The factor L of a positive definite matrix L Lᵀ.
pub(crate) struct Cholesky(Matrix);

impl Cholesky {
    /// Factors in place, reading only the entries on and to the right of the diagonal.
    pub(crate) fn new(mut symmetric: Matrix) -> Option<Self> {
        let side = symmetric.rows();
        let scratch =
            llt::factor::cholesky_in_place_scratch::<f64>(side, Par::Seq, Default::default());
        llt::factor::cholesky_in_place(
            transposed_mut(&mut symmetric),
            Default::default(),
            Par::Seq,
            MemStack::new(&mut MemBuffer::new(scratch)),
            Default::default(),
        )
        .ok()?;
        Some(Self(symmetric))
    }

    pub(crate) fn solve(&self, mut right: Vec<f64>) -> Vec<f64> {
        let lower = transposed(self.0.view());
        let mut column = MatMut::from_column_major_slice_mut(&mut right, lower.nrows(), 1);
        triangular_solve::solve_lower_triangular_in_place(lower, column.as_mut(), Par::Seq);
        triangular_solve::solve_upper_triangular_in_place(lower.transpose(), column, Par::Seq);
        right
    }

    /// L⁻¹, if it proves that no eigenvalue of L Lᵀ is below `least`.
    pub(crate) fn inverse_if_above(&self, least: f64) -> Option<Matrix> {
        let mut inverse = Matrix::zeros(self.0.rows(), self.0.rows());
        let out = transposed_mut(&mut inverse).transpose_mut();
        triangular_inverse::invert_lower_triangular(out, transposed(self.0.view()), Par::Seq);
        // The squares sum to the trace of the inverse, which bounds its largest eigenvalue.
        let trace: f64 = inverse.values().iter().map(|value| value * value).sum();
        (trace * least < 1.0).then_some(inverse)
    }
}

/// Rows Z, which may follow from each other, in an orthonormal basis Q of their span: Z = L Qᵀ.
#[derive(Debug, Clone)]
pub struct RowSpan {
    /// L, which has a column for each dimension of the span.
    coordinates: Matrix,
    /// The rows from which the basis was made, in order. On these, L is lower triangular.
    pivots: Vec<usize>,
}

impl RowSpan {
    /// From the rows' `products` Z Zᵀ, by Cholesky's method with pivoting.
    ///
    /// # Errors
    /// If the products are not square, not finite, or have a negative diagonal.
    pub fn of(mut products: Matrix) -> Result<Self, Error> {
        let side = products.rows();
        Error::check_length("columns", side, products.columns())?;
        Error::check_finite(products.values())?;
        if products.values().iter().all(|&product| product == 0.0) {
            return Ok(Self { coordinates: Matrix::zeros(side, 0), pivots: Vec::new() });
        }
        let (mut pivots, mut places) = (vec![0_usize; side], vec![0_usize; side]);
        let scratch = llt_pivoting::factor::cholesky_in_place_scratch::<usize, f64>(
            side,
            Par::Seq,
            Default::default(),
        );
        let (found, _) = llt_pivoting::factor::cholesky_in_place(
            transposed_mut(&mut products),
            &mut pivots,
            &mut places,
            Par::Seq,
            MemStack::new(&mut MemBuffer::new(scratch)),
            Default::default(),
        )
        .map_err(|_| Error::Singular)?;
        pivots.truncate(found.rank);
        let entry = |row: usize, k: usize| {
            if k <= places[row] { products.row(k)[places[row]] } else { 0.0 }
        };
        Ok(Self { coordinates: Matrix::from_fn(side, found.rank, entry), pivots })
    }

    /// Each row's coordinates in the basis.
    pub fn coordinates(&self) -> MatrixView<'_> {
        self.coordinates.view()
    }

    /// The factor of each row in a combination of the rows that has these coordinates.
    ///
    /// # Errors
    /// If there is not one coordinate for each dimension.
    pub fn row_factors(&self, coordinates: &[f64]) -> Result<Vec<f64>, Error> {
        Error::check_length("coordinates", self.pivots.len(), coordinates.len())?;
        let (mut factors, mut rest) = (vec![0.0; self.coordinates.rows()], coordinates.to_vec());
        for (k, &pivot) in self.pivots.iter().enumerate().rev() {
            let row = self.coordinates.row(pivot);
            factors[pivot] = rest[k] / row[k];
            rest[..k].iter_mut().zip(row).for_each(|(rest, x)| *rest -= factors[pivot] * x);
        }
        Ok(factors)
    }
}

/// Solves A x = b for a symmetric positive definite A.
///
/// # Errors
/// If the sizes differ or A is not positive definite.
pub fn solve_positive_definite(symmetric: Matrix, right: Vec<f64>) -> Result<Vec<f64>, Error> {
    Error::check_length("rows", right.len(), symmetric.rows())?;
    Error::check_length("columns", right.len(), symmetric.columns())?;
    Ok(Cholesky::new(symmetric).ok_or(Error::Singular)?.solve(right))
}

/// The shortest x that minimises ‖A x − b‖² + ridge ‖x‖², by singular values.
pub(crate) fn solve_by_svd(matrix: &Matrix, right: &[f64], ridge: f64) -> Result<Vec<f64>, Error> {
    Error::check_finite(matrix.values())?;
    let (rows, columns) = (matrix.rows(), matrix.columns());
    let count = rows.min(columns);
    let mut values = Diag::zeros(count);
    let (mut left_vectors, mut right_vectors) =
        (Mat::zeros(rows, count), Mat::zeros(columns, count));
    let thin = svd::ComputeSvdVectors::Thin;
    let scratch = svd::svd_scratch::<f64>(rows, columns, thin, thin, Par::Seq, Default::default());
    svd::svd(
        transposed(matrix.view()).transpose(),
        values.as_mut(),
        Some(left_vectors.as_mut()),
        Some(right_vectors.as_mut()),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    )
    .map_err(|_| Error::NoConvergence)?;

    let mut solution = vec![0.0; columns];
    // Centring leaves rounding noise well above one epsilon in directions that are truly empty.
    let noise = (f64::EPSILON * rows.max(columns) as f64).max(1e-12);
    for k in (0..count).take_while(|&k| values[k] > noise * values[0]) {
        let along = crate::dot(left_vectors.col_as_slice(k), right);
        let factor = along / (values[k] + ridge / values[k]);
        for (sum, entry) in solution.iter_mut().zip(right_vectors.col_as_slice(k)) {
            *sum += factor * entry;
        }
    }
    Ok(solution)
}
