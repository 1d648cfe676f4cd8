//! Encoded rows, and when they are kept sparse.

use steelyard_data::{Encoder, MatrixView, SparseMatrix, Table};

use steelyard_trees::Ensemble;

use crate::Error;

/// Encoded rows are kept sparse, where a model allows it, from this many columns on,
const FEWEST_SPARSE_COLUMNS: usize = 100;
/// if they are also this many for each of the table's.
const LEAST_WIDENING: usize = 6;
/// Up to this many encoded columns, distances are quicker on dense rows than on indicators.
const MOST_DENSE_FOR_DISTANCES: usize = 2000;

/// One row of numbers for each object.
#[derive(Debug, Clone, Copy)]
pub enum Features<'m> {
    /// Every cell is stored.
    Dense(MatrixView<'m>),
    /// Most cells are zeros, and are not stored.
    Sparse(&'m SparseMatrix),
}

/// The [`Features`] that a model can read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Only dense ones.
    Dense,
    /// Sparse ones too.
    Any,
}

impl<'m> Features<'m> {
    /// What `score` gives for some `rows` by `trees`.
    pub(super) fn by_trees(
        self,
        trees: &Ensemble,
        rows: &[usize],
        score: impl Fn(&Ensemble, MatrixView<'_>, &[usize]) -> Result<Vec<f64>, steelyard_trees::Error>
        + Sync,
    ) -> Result<Vec<f64>, Error> {
        Ok(match self {
            Self::Dense(matrix) => score(trees, matrix, rows)?,
            Self::Sparse(matrix) => trees.on_sparse(matrix, rows, score)?,
        })
    }

    /// The rows of a rule that asked for [`Layout::Dense`].
    pub(super) fn dense(self) -> Result<MatrixView<'m>, Error> {
        match self {
            Self::Dense(matrix) => Ok(matrix),
            Self::Sparse(_) => Err(mixed_layouts()),
        }
    }
}

impl Layout {
    /// Of functions, only a linear one reads sparse rows.
    pub(super) fn for_function(is_linear: bool) -> Self {
        if is_linear { Self::Any } else { Self::Dense }
    }
}

pub(super) fn mixed_layouts() -> Error {
    Error::Damaged("it mixes sparse and dense rows".into())
}

/// Whether a table of `columns` that is encoded as `width` is better kept sparse.
pub fn suits_sparse(columns: usize, width: usize) -> bool {
    width >= FEWEST_SPARSE_COLUMNS.max(LEAST_WIDENING * columns)
}

/// Whether a linear model is given the rows of `table` sparse.
pub fn gives_sparse(encoder: &Encoder, table: &Table<'_>) -> bool {
    table.sparse_cells().is_some() || suits_sparse(encoder.input_width(), encoder.width())
}

/// Whether the distances between the rows of `table`, encoded as `width`, are taken on sparse rows.
pub fn measures_sparse(table: &Table<'_>, width: usize) -> bool {
    let has_many_levels =
        width > MOST_DENSE_FOR_DISTANCES && suits_sparse(table.columns().len(), width);
    table.sparse_cells().is_some() || has_many_levels
}
