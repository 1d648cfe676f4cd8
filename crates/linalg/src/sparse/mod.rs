//! Rows that differ from a common one in few columns, as rows of indicators or of word counts do.

mod normal;
mod sums;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Error, Matrix, MatrixView};

/// A matrix that stores only each row's differences from a base row.
///
/// A row has at most one entry among the *exclusive* columns, such as the indicators of one
/// category. Their products with each other are zero, so solves take time linear in their number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct SparseMatrix {
    base: Vec<f64>,
    exclusive: Range<usize>,
    /// Where each row starts in `columns` and `values`, and where the last ends.
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

#[derive(Deserialize)]
struct Unchecked {
    base: Vec<f64>,
    exclusive: Range<usize>,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl TryFrom<Unchecked> for SparseMatrix {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self, Error> {
        let Unchecked { base, exclusive, starts, columns, values } = saved;
        Error::check_length("values", columns.len(), values.len())?;
        let mut matrix = Self::new(base, exclusive)?;
        for pair in starts.windows(2) {
            let span = pair[0]..pair[1];
            let in_row = columns.get(span.clone()).ok_or(Error::SparseEntry(pair[1]))?;
            let in_row = in_row.iter().map(|&column| column as usize);
            matrix.push_row(&Vec::from_iter(in_row.zip(values[span].iter().copied())))?;
        }
        Error::check_length("values", values.len(), matrix.entries())?;
        Ok(matrix)
    }
}

impl SparseMatrix {
    /// A matrix with no rows yet, whose base is all zeros.
    pub fn of_width(columns: usize) -> Self {
        Self::with_base(vec![0.0; columns], 0..0)
    }

    fn with_base(base: Vec<f64>, exclusive: Range<usize>) -> Self {
        Self { base, exclusive, starts: vec![0], columns: Vec::new(), values: Vec::new() }
    }

    /// A matrix with no rows yet.
    ///
    /// # Errors
    /// If the exclusive columns are not among those of `base`.
    pub fn new(base: Vec<f64>, exclusive: Range<usize>) -> Result<Self, Error> {
        if exclusive.start > exclusive.end || exclusive.end > base.len().min(u32::MAX as usize) {
            return Err(Error::SparseEntry(exclusive.end));
        }
        Ok(Self::with_base(base, exclusive))
    }

    /// Adds a row, as its columns with their differences from the base.
    ///
    /// # Errors
    /// If the columns do not ascend, one is out of range, or two are exclusive.
    pub fn push_row(&mut self, entries: &[(usize, f64)]) -> Result<(), Error> {
        let is_exclusive = |column: usize| self.exclusive.contains(&column);
        let clashes = |pair: &&[(usize, f64)]| {
            pair[0].0 >= pair[1].0 || (is_exclusive(pair[0].0) && is_exclusive(pair[1].0))
        };
        let clash = entries.windows(2).find(clashes).map(|pair| &pair[1]);
        if let Some(&(column, _)) = clash.or(entries.last().filter(|last| last.0 >= self.columns()))
        {
            return Err(Error::SparseEntry(column));
        }
        self.columns.extend(entries.iter().map(|&(column, _)| column as u32));
        self.values.extend(entries.iter().map(|&(_, value)| value));
        self.starts.push(self.values.len());
        Ok(())
    }

    /// Whether `rows` of `columns` with so many `entries` in all are best stored sparse: if there are
    /// 100 columns and 100,000 cells, and at most a tenth of those are entries.
    pub fn suits(rows: usize, columns: usize, entries: usize) -> bool {
        let cells = rows as f64 * columns as f64;
        columns >= 100 && cells >= 1e5 && entries as f64 <= 0.1 * cells
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.base.len()
    }

    /// The row that the others are differences from.
    pub fn base(&self) -> &[f64] {
        &self.base
    }

    /// A row's columns with their differences. Like indexing, it panics past the end.
    #[inline]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + '_ {
        let (columns, values) = self.parts(row);
        columns.iter().map(|&column| column as usize).zip(values.iter().copied())
    }

    #[inline]
    fn parts(&self, row: usize) -> (&[u32], &[f64]) {
        let span = self.starts[row]..self.starts[row + 1];
        (&self.columns[span.clone()], &self.values[span])
    }

    /// The columns in which either of two rows has an entry, each with both rows' differences from
    /// the base. Like indexing, it panics past the end.
    #[inline]
    pub fn row_pair(&self, a: usize, b: usize) -> impl Iterator<Item = (usize, f64, f64)> + '_ {
        let (a, b, mut places) = (self.parts(a), self.parts(b), (0, 0));
        let entry = |(columns, values): (&[u32], &[f64]), place: usize| match columns.get(place) {
            Some(&column) => (column, values[place]),
            None => (u32::MAX, 0.0),
        };
        std::iter::from_fn(move || {
            let (of_a, of_b) = (entry(a, places.0), entry(b, places.1));
            let column = of_a.0.min(of_b.0);
            // Which row comes next cannot be predicted, so both are moved on without a branch.
            places = (
                places.0 + usize::from(of_a.0 == column),
                places.1 + usize::from(of_b.0 == column),
            );
            let value = |(at, x): (u32, f64)| f64::from_bits(x.to_bits() * u64::from(at == column));
            (column < u32::MAX).then(|| (column as usize, value(of_a), value(of_b)))
        })
    }

    /// One cell's value. Like indexing, it panics past the end.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        let (columns, values) = self.parts(row);
        self.base[column] + columns.binary_search(&(column as u32)).map_or(0.0, |at| values[at])
    }

    /// The number of stored differences.
    pub fn entries(&self) -> usize {
        self.values.len()
    }

    /// The stored differences, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The memory that its numbers take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.base[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.columns[..])
            + size_of_val(&self.values[..])
    }

    /// Makes room for so many more entries, and no more.
    pub fn reserve(&mut self, entries: usize) {
        self.columns.reserve_exact(entries);
        self.values.reserve_exact(entries);
    }

    /// The same base, with no rows.
    #[must_use]
    pub fn without_rows(&self) -> Self {
        Self::with_base(self.base.clone(), self.exclusive.clone())
    }

    /// Copies the given rows, in the given order. It panics on a row past the end.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut selected = self.without_rows();
        selected.copy_rows(self, rows.iter().copied());
        selected
    }

    /// These rows, and then those of `other`.
    ///
    /// # Errors
    /// If the two differ in their base or their exclusive columns.
    pub fn followed_by(&self, other: &Self) -> Result<Self, Error> {
        if (&self.base, &self.exclusive) != (&other.base, &other.exclusive) {
            return Err(Error::SparseBase);
        }
        let mut both = self.without_rows();
        both.reserve(self.entries() + other.entries());
        both.copy_rows(self, 0..self.rows());
        both.copy_rows(other, 0..other.rows());
        Ok(both)
    }

    fn copy_rows(&mut self, from: &Self, rows: impl Iterator<Item = usize> + Clone) {
        self.reserve(rows.clone().map(|row| from.parts(row).0.len()).sum());
        for (columns, values) in rows.map(|row| from.parts(row)) {
            self.columns.extend_from_slice(columns);
            self.values.extend_from_slice(values);
            self.starts.push(self.values.len());
        }
    }

    /// The given rows' differences, column by column: a row of the result is a column of this, and
    /// its columns are places in `rows`. It panics on a row past the end.
    #[must_use]
    pub fn transposed(&self, rows: &[usize]) -> Self {
        let mut starts = vec![0; self.columns() + 1];
        rows.iter().flat_map(|&row| self.row(row)).for_each(|(column, _)| starts[column + 1] += 1);
        (1..starts.len()).for_each(|column| starts[column] += starts[column - 1]);
        let (count, mut next) = (starts[self.columns()], starts.clone());
        let (mut columns, mut values) = (vec![0; count], vec![0.0; count]);
        for (place, &row) in rows.iter().enumerate() {
            for (column, x) in self.row(row) {
                (columns[next[column]], values[next[column]]) = (place as u32, x);
                next[column] += 1;
            }
        }
        Self { starts, columns, values, ..Self::of_width(rows.len()) }
    }

    /// The given rows with every cell written out. It panics on a row past the end.
    pub fn to_dense(&self, rows: &[usize]) -> Matrix {
        let mut dense = Matrix::zeros(rows.len(), self.columns());
        for (place, &row) in rows.iter().enumerate() {
            let cells = dense.row_mut(place);
            cells.copy_from_slice(&self.base);
            self.row(row).for_each(|(column, x)| cells[column] += x);
        }
        dense
    }
}

impl From<MatrixView<'_>> for SparseMatrix {
    /// Stores the cells that are not zero.
    fn from(dense: MatrixView<'_>) -> Self {
        let mut sparse = Self::of_width(dense.columns());
        for row in 0..dense.rows() {
            for (column, &x) in (0..).zip(dense.row(row)).filter(|(_, x)| **x != 0.0) {
                sparse.columns.push(column);
                sparse.values.push(x);
            }
            sparse.starts.push(sparse.values.len());
        }
        sparse
    }
}
