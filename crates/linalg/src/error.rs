/// Why a computation could not be done.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The values do not fill the stated shape.
    #[error("{values} values cannot fill {rows} rows of {columns} columns")]
    Shape {
        /// Values given.
        values: usize,
        /// Rows asked for.
        rows: usize,
        /// Columns asked for.
        columns: usize,
    },
    /// Two arguments that must be equally long are not.
    #[error("expected {expected} {what}, found {found}")]
    Length {
        /// What was counted.
        what: &'static str,
        /// The count needed.
        expected: usize,
        /// The count given.
        found: usize,
    },
    /// A row index lies outside the matrix.
    #[error("there is no row {row} among {rows} rows")]
    NoSuchRow {
        /// The index given.
        row: usize,
        /// Rows in the matrix.
        rows: usize,
    },
    /// A weight is negative or not finite.
    #[error("a row has weight {0}; weights must be finite and not negative")]
    Weight(f64),
    /// A sparse row has an entry in this column, where it may not.
    #[error(
        "a sparse row cannot have column {0}; its columns must ascend, be in range, and hold at most one exclusive column"
    )]
    SparseEntry(usize),
    /// Sparse rows that are to be joined are not measured from the same base.
    #[error("the sparse rows have other columns, or another base")]
    SparseBase,
    /// A ridge is negative or not finite.
    #[error("the ridge is {0}; it must be finite and not negative")]
    Ridge(f64),
    /// There are no rows, or all have weight zero.
    #[error("there are no rows with weight to fit on")]
    Empty,
    /// A matrix that must be positive definite is not.
    #[error("the matrix is singular; add a ridge")]
    Singular,
    /// The input holds NaN or infinity, or is so large that its squares overflow.
    #[error("the values are not finite, or too large to square; rescale them")]
    NotFinite,
    /// An iterative decomposition did not converge.
    #[error("the decomposition did not converge; rescale the columns or add a ridge")]
    NoConvergence,
}

impl Error {
    pub(crate) fn check_length(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }

    pub(crate) fn check_finite(values: &[f64]) -> Result<(), Self> {
        if values.iter().all(|value| value.is_finite()) { Ok(()) } else { Err(Self::NotFinite) }
    }
}
