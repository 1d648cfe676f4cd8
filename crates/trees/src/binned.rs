//! A matrix as bin codes.

use std::borrow::Cow;

use rayon::prelude::*;
use steelyard_data::MatrixView;

use crate::bins::{Bins, Code, Column, GAP, cell, edges, sorted};
use crate::error::{check_finite, check_length};
use crate::sparse_codes::SparseCodes;
use crate::{Error, PARALLEL_ROWS};

/// A matrix as bin codes: two bytes a cell or, if it is sparse, twelve an entry.
#[derive(Debug, Clone, PartialEq)]
pub struct Binned {
    pub(crate) bins: Bins,
    pub(crate) rows: usize,
    pub(crate) codes: Codes,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Codes {
    /// Column after column.
    Dense(Vec<Code>),
    Sparse(SparseCodes),
}

impl Bins {
    /// Bins every row of `cells`.
    ///
    /// # Errors
    /// If the number of columns is not that of the fit, or a cell is infinite.
    pub fn apply(&self, cells: MatrixView<'_>) -> Result<Binned, Error> {
        /// Columns binned in one pass over the rows: they share a cache line.
        const GROUP: usize = 8;

        check_length("columns", self.cell_columns, cells.columns())?;
        let rows = cells.rows();
        (0..rows).try_for_each(|row| check_finite(row, cells.row(row)))?;

        let mut codes = vec![GAP; rows * self.columns.len()];
        let fill = |(group, codes): (usize, &mut [Code])| {
            let first = group * GROUP;
            for row in 0..rows {
                let cells = cells.row(row);
                for (place, column) in self.columns[first..].iter().take(GROUP).enumerate() {
                    codes[place * rows + row] =
                        column.code(cell(cells, &self.differences, first + place));
                }
            }
        };
        let group_size = GROUP * rows.max(1);
        if rows < PARALLEL_ROWS {
            codes.chunks_mut(group_size).enumerate().for_each(fill);
        } else {
            codes.par_chunks_mut(group_size).enumerate().for_each(fill);
        }
        Ok(Binned { bins: self.clone(), rows, codes: Codes::Dense(codes) })
    }
}

impl Binned {
    pub(crate) fn codes(&self, column: usize) -> Cow<'_, [Code]> {
        match &self.codes {
            Codes::Dense(codes) => Cow::Borrowed(&codes[column * self.rows..][..self.rows]),
            Codes::Sparse(codes) => Cow::Owned(codes.of_column(column, 0..self.rows)),
        }
    }

    pub(crate) fn sparse(&self) -> Option<&SparseCodes> {
        if let Codes::Sparse(codes) = &self.codes { Some(codes) } else { None }
    }

    /// Whether the rows differ in a column.
    pub(crate) fn varies(&self, column: usize) -> bool {
        if let Some(codes) = self.sparse() {
            return codes.has_entries(column);
        }
        let codes = self.codes(column);
        codes.iter().any(|&code| code != codes[0])
    }

    /// The same rows, dense, with further columns of numbers, each in at most `most_bins` bins.
    pub(crate) fn with_columns(&self, added: &[Vec<f64>], most_bins: usize) -> Self {
        let mut columns = self.bins.columns.to_vec();
        let mut codes = Vec::with_capacity((columns.len() + added.len()) * self.rows);
        (0..columns.len()).for_each(|column| codes.extend_from_slice(&self.codes(column)));
        for values in added {
            let sample =
                values.iter().copied().step_by(values.len().div_ceil(PARALLEL_ROWS).max(1));
            let column = Column::Numeric(edges(sorted(sample), &[], most_bins));
            codes.extend(values.iter().map(|&value| column.code(value)));
            columns.push(column);
        }
        Self {
            bins: Bins { columns: columns.into(), ..self.bins.clone() },
            rows: self.rows,
            codes: Codes::Dense(codes),
        }
    }

    /// Copies the given rows.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let with = |codes: Codes| Self { bins: self.bins.clone(), rows: rows.len(), codes };
        if let Some(codes) = self.sparse() {
            return with(Codes::Sparse(codes.select(rows)));
        }
        let mut codes = Vec::with_capacity(rows.len() * self.bins.columns.len());
        for column in 0..self.bins.columns.len() {
            let all = self.codes(column);
            codes.extend(rows.iter().map(|&row| all[row]));
        }
        with(Codes::Dense(codes))
    }
}
