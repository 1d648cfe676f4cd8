use rayon::prelude::*;
use steelyard_data::{ColumnKind, Matrix, SparseMatrix, Table};

use crate::Error;

/// Sparse rows that are made at one time.
const SPARSE_BATCH: usize = 256;

/// Where a synthetic row lies: `step` of the way from `base` to `neighbour`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Parents {
    /// The positive that it grew from.
    pub base: usize,
    /// One of that row's nearest positives.
    pub neighbour: usize,
    /// From 0 up to 1.
    pub step: f64,
}

/// The synthetic rows that were drawn.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Synthesis {
    /// One entry for each new row.
    pub parents: Vec<Parents>,
    /// The number of neighbours used, which is less than was asked if positives are few.
    pub k: usize,
    /// Whether no positive was on the border, so that all were used alike.
    pub found_no_border: bool,
}

impl Synthesis {
    /// The new rows, in the table's own coding. Numbers are interpolated; a category, a date, a text or a cell
    /// that a parent lacks, is the nearer parent's.
    ///
    /// # Errors
    /// If a parent is not a row of the table.
    pub fn cells(&self, table: &Table<'_>) -> Result<Matrix, Error> {
        let (cells, width) = (table.cells(), table.columns().len());
        self.check_parents(table.rows())?;
        let is_plain = table.is_plain();
        let mut new = Matrix::zeros(self.parents.len(), width);
        let rows = new.values_mut().par_chunks_mut(width.max(1)).zip(&self.parents);
        rows.with_min_len(4096).for_each(|(out, parents)| {
            let (base, neighbour) = (cells.row(parents.base), cells.row(parents.neighbour));
            for ((out, a), b) in out.iter_mut().zip(base).zip(neighbour) {
                *out = a + parents.step * (b - a);
            }
            if !is_plain {
                let nearer = if parents.step < 0.5 { base } else { neighbour };
                for ((out, &cell), column) in out.iter_mut().zip(nearer).zip(table.columns()) {
                    if out.is_nan() || column.kind() != ColumnKind::Numeric {
                        *out = cell;
                    }
                }
            }
        });
        Ok(new)
    }

    /// The same of sparse rows.
    ///
    /// # Errors
    /// If a parent is not one of the rows.
    pub fn sparse_cells(&self, rows: &SparseMatrix) -> Result<SparseMatrix, Error> {
        self.check_parents(rows.rows())?;
        let interpolated = |parents: &Parents| {
            let interpolate = |(column, a, b): (usize, f64, f64)| {
                let value = a + parents.step * (b - a);
                let nearer = if parents.step < 0.5 { a } else { b };
                (column, if value.is_nan() { nearer } else { value })
            };
            let mut entries = Vec::with_capacity(most_entries(rows, parents));
            entries.extend(rows.row_pair(parents.base, parents.neighbour).map(interpolate));
            entries.retain(|&(_, value)| value != 0.0);
            entries
        };
        let mut new = rows.without_rows();
        new.reserve(self.parents.iter().map(|parents| most_entries(rows, parents)).sum());
        for batch in self.parents.chunks(SPARSE_BATCH) {
            for entries in batch.par_iter().map(interpolated).collect::<Vec<_>>() {
                new.push_row(&entries).map_err(steelyard_data::Error::from)?;
            }
        }
        Ok(new)
    }

    fn check_parents(&self, objects: usize) -> Result<(), Error> {
        let last = self.parents.iter().map(|parents| parents.base.max(parents.neighbour)).max();
        match last.filter(|&row| row >= objects) {
            Some(object) => {
                Err(steelyard_dissimilarity::Error::NoSuchObject { object, objects }.into())
            }
            None => Ok(()),
        }
    }
}

fn most_entries(rows: &SparseMatrix, parents: &Parents) -> usize {
    (rows.row(parents.base).len() + rows.row(parents.neighbour).len()).min(rows.columns())
}
