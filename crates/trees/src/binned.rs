//! A matrix as bin codes.

use std::borrow::Cow;

use crate::PARALLEL_ROWS;
use crate::bins::{Bins, Code, Column, edges, sorted};
use crate::sparse::SparseCodes;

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
