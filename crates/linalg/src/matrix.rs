use serde::{Deserialize, Serialize};

use crate::Error;

/// An owned row-major matrix: one object a row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Matrix {
    rows: usize,
    columns: usize,
    values: Vec<f64>,
}

#[derive(Deserialize)]
struct Unchecked {
    rows: usize,
    columns: usize,
    values: Vec<f64>,
}

impl TryFrom<Unchecked> for Matrix {
    type Error = Error;

    fn try_from(raw: Unchecked) -> Result<Self, Error> {
        Self::new(raw.values, raw.rows, raw.columns)
    }
}

impl Matrix {
    /// Wraps values given row after row.
    ///
    /// # Errors
    /// If there are not `rows × columns` values.
    pub fn new(values: Vec<f64>, rows: usize, columns: usize) -> Result<Self, Error> {
        MatrixView::new(&values, rows, columns)?;
        Ok(Self { rows, columns, values })
    }

    /// Builds a matrix from rows of equal length.
    pub fn from_rows<const COLUMNS: usize>(rows: &[[f64; COLUMNS]]) -> Self {
        Self { rows: rows.len(), columns: COLUMNS, values: rows.as_flattened().to_vec() }
    }

    /// Builds a matrix from a function of row and column.
    pub fn from_fn(rows: usize, columns: usize, mut at: impl FnMut(usize, usize) -> f64) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| at(row, column)));
        }
        Self { rows, columns, values }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, values: crate::pages::zeros(rows * columns) }
    }

    /// Borrows the matrix.
    #[inline]
    pub fn view(&self) -> MatrixView<'_> {
        MatrixView { rows: self.rows, columns: self.columns, values: &self.values }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One row. Like slice indexing, it panics past the end.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        self.view().row(row)
    }

    /// One row, to change. Like slice indexing, it panics past the end.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// All values, row after row.
    #[inline]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// All values, to change.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// Gives up the values, row after row.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }
}

/// A borrowed row-major matrix.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MatrixView<'a> {
    rows: usize,
    columns: usize,
    values: &'a [f64],
}

impl<'a> MatrixView<'a> {
    /// Borrows values given row after row.
    ///
    /// # Errors
    /// If there are not `rows × columns` values.
    pub fn new(values: &'a [f64], rows: usize, columns: usize) -> Result<Self, Error> {
        if rows.checked_mul(columns) != Some(values.len()) {
            return Err(Error::Shape { values: values.len(), rows, columns });
        }
        Ok(Self { rows, columns, values })
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns
    }

    /// One row. Like slice indexing, it panics past the end.
    #[inline]
    pub fn row(self, row: usize) -> &'a [f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// All values, row after row.
    #[inline]
    pub fn values(self) -> &'a [f64] {
        self.values
    }

    /// Copies the given rows, in the given order. It panics on a row past the end.
    pub fn select(self, rows: &[usize]) -> Matrix {
        let mut values = Vec::with_capacity(rows.len() * self.columns);
        for &row in rows {
            values.extend_from_slice(self.row(row));
        }
        Matrix { rows: rows.len(), columns: self.columns, values }
    }

    /// Copies the matrix.
    pub fn to_matrix(self) -> Matrix {
        Matrix { rows: self.rows, columns: self.columns, values: self.values.to_vec() }
    }
}

/// A matrix that is either borrowed or owned, so that unchanged data is never copied.
#[derive(Debug, Clone)]
pub enum CowMatrix<'a> {
    /// Someone else's values.
    Borrowed(MatrixView<'a>),
    /// Its own values.
    Owned(Matrix),
}

impl CowMatrix<'_> {
    /// Borrows the matrix.
    #[inline]
    pub fn view(&self) -> MatrixView<'_> {
        match self {
            Self::Borrowed(view) => *view,
            Self::Owned(matrix) => matrix.view(),
        }
    }

    /// The matrix itself, copied only if it was borrowed.
    pub fn into_owned(self) -> Matrix {
        match self {
            Self::Borrowed(view) => view.to_matrix(),
            Self::Owned(matrix) => matrix,
        }
    }
}

impl From<Matrix> for CowMatrix<'_> {
    fn from(matrix: Matrix) -> Self {
        Self::Owned(matrix)
    }
}

impl<'a> From<MatrixView<'a>> for CowMatrix<'a> {
    fn from(view: MatrixView<'a>) -> Self {
        Self::Borrowed(view)
    }
}
