//! The rows that resampling adds, and any row's features.

use std::borrow::Cow;

use steelyard_data::{SparseMatrix, Table};

/// A row that resampling adds.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum NewRow<'a> {
    /// One of the data set's rows again.
    Copy(usize),
    /// A row that was never observed.
    Synthetic {
        /// The data set's row that it was made from, whose class and group it takes.
        parent: usize,
        /// Its features, coded as in the data set's table.
        cells: &'a [f64],
    },
    /// The same, for a sparse table.
    SparseSynthetic {
        /// The data set's row that it was made from.
        parent: usize,
        /// Synthetic rows, with the table's columns.
        rows: &'a SparseMatrix,
        /// Its place among them.
        row: usize,
    },
}

/// A row's features.
#[derive(Clone, Copy)]
pub(super) enum Features<'a> {
    Dense(&'a [f64]),
    Sparse(&'a SparseMatrix, usize),
}

impl<'a> Features<'a> {
    pub(super) fn of(table: &'a Table<'_>, row: usize) -> Self {
        match table.sparse_cells() {
            Some(rows) => Self::Sparse(rows, row),
            None => Self::Dense(table.cells().row(row)),
        }
    }

    pub(super) fn get(self, slot: usize) -> f64 {
        match self {
            Self::Dense(cells) => cells[slot],
            Self::Sparse(rows, row) => rows.get(row, slot),
        }
    }

    pub(super) fn written_out(self) -> Cow<'a, [f64]> {
        match self {
            Self::Dense(cells) => cells.into(),
            Self::Sparse(rows, row) => rows.to_dense(&[row]).into_values().into(),
        }
    }

    pub(super) fn fit(self, table: &Table<'_>) -> bool {
        let columns = table.columns();
        let fits = |(slot, value): (usize, f64)| match columns[slot].levels() {
            _ if value.is_nan() => true,
            Some(levels) => value.fract() == 0.0 && (0.0..levels.len() as f64).contains(&value),
            None => value.is_finite(),
        };
        match self {
            Self::Dense(cells) => {
                cells.len() == columns.len() && cells.iter().copied().enumerate().all(fits)
            }
            Self::Sparse(rows, row) => {
                let is_sparse = table.sparse_cells().is_some();
                is_sparse
                    && rows.columns() == columns.len()
                    && row < rows.rows()
                    && rows.row(row).all(fits)
            }
        }
    }
}

impl<'a> NewRow<'a> {
    /// Its features, unless it is a copy.
    pub(super) fn synthetic(&self) -> Option<Features<'a>> {
        match *self {
            Self::Copy(_) => None,
            Self::Synthetic { cells, .. } => Some(Features::Dense(cells)),
            Self::SparseSynthetic { rows, row, .. } => Some(Features::Sparse(rows, row)),
        }
    }

    pub(super) fn parent(&self) -> usize {
        match *self {
            Self::Copy(parent)
            | Self::Synthetic { parent, .. }
            | Self::SparseSynthetic { parent, .. } => parent,
        }
    }
}
