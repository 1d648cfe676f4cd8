use rayon::prelude::*;
use steelyard_data::{Matrix, Table};

use crate::Error;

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
    /// The new rows, in the table's own coding. Numbers are interpolated; a category, or a cell
    /// that a parent lacks, is the nearer parent's.
    ///
    /// # Errors
    /// If a parent is not a row of the table.
    pub fn cells(&self, table: &Table<'_>) -> Result<Matrix, Error> {
        let (cells, width) = (table.cells(), table.columns().len());
        let last = self.parents.iter().map(|parents| parents.base.max(parents.neighbour)).max();
        if let Some(object) = last.filter(|&row| row >= table.rows()) {
            return Err(steelyard_dissimilarity::Error::NoSuchObject {
                object,
                objects: table.rows(),
            }
            .into());
        }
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
                    if out.is_nan() || column.levels().is_some() {
                        *out = cell;
                    }
                }
            }
        });
        Ok(new)
    }
}
