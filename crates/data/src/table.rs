use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use steelyard_linalg::{CowMatrix, Matrix, MatrixView, SparseMatrix};

use crate::{Column, ColumnKind, Error, Spelling};

/// The cells that one thread checks at a time.
const CELLS_PER_TASK: usize = 1 << 18;

/// Features before encoding. A missing cell is NaN; a categorical cell is its level's position.
#[derive(Debug, Clone)]
pub struct Table<'a> {
    columns: Vec<Column>,
    cells: Cells<'a>,
    missing: usize,
}

#[derive(Debug, Clone)]
enum Cells<'a> {
    Dense(CowMatrix<'a>),
    /// With the dense form, once that has been asked for.
    Sparse(Arc<(SparseMatrix, OnceLock<Matrix>)>),
}

impl<'a> Table<'a> {
    /// Joins column descriptions to their cells, which are not copied.
    ///
    /// # Errors
    /// If the widths differ, a cell is infinite, or a categorical cell is no level's position.
    pub fn new(columns: Vec<Column>, cells: impl Into<CowMatrix<'a>>) -> Result<Self, Error> {
        let cells = cells.into();
        let view = cells.view();
        if view.columns() != columns.len() {
            let (expected, found) = (columns.len(), view.columns());
            return Err(Error::Length { what: "columns", expected, found });
        }
        let count_in = |cells: &[f64]| cells.iter().filter(|value| !value.is_finite()).count();
        let irregular = if view.values().len() > CELLS_PER_TASK {
            view.values().par_chunks(CELLS_PER_TASK).map(count_in).sum()
        } else {
            count_in(view.values())
        };
        for (place, column) in columns.iter().enumerate() {
            let valid = |value: f64| match column.levels() {
                _ if value.is_nan() => true,
                None => value.is_finite(),
                Some(levels) => value.fract() == 0.0 && (0.0..levels.len() as f64).contains(&value),
            };
            if (irregular > 0 || column.levels().is_some())
                && let Some(row) = (0..view.rows()).find(|&row| !valid(view.row(row)[place]))
            {
                let (column, value) = (column.name().to_owned(), view.row(row)[place]);
                return Err(Error::Cell { row, column, value });
            }
        }
        Ok(Self { columns, cells: Cells::Dense(cells), missing: irregular })
    }

    /// As [`new`](Self::new), but an infinite number becomes its column's stand-in, which lies beyond
    /// the finite ones.
    ///
    /// # Errors
    /// If the widths differ, or a categorical cell is no level's position.
    pub fn with_infinities(mut columns: Vec<Column>, cells: MatrixView<'a>) -> Result<Self, Error> {
        if columns.len() != cells.columns()
            || !cells.values().iter().any(|value| value.is_infinite())
        {
            return Self::new(columns, cells);
        }
        for (index, column) in columns.iter_mut().enumerate() {
            let values = || (0..cells.rows()).map(|row| cells.row(row)[index]);
            let stand_ins = || values().any(f64::is_infinite).then(|| Spelling::beyond(values()));
            *column = column.clone().or_with_infinities(stand_ins);
        }
        let finite = Matrix::from_fn(cells.rows(), columns.len(), |row, index| {
            columns[index].finite(cells.row(row)[index])
        });
        Self::new(columns, finite)
    }

    /// A table of numbers that stores only those that are not zero. It gives the results of its
    /// dense form, to rounding.
    ///
    /// # Errors
    /// If the widths differ, a column is categorical, the base is not zero, or a cell is infinite.
    pub fn sparse(columns: Vec<Column>, cells: SparseMatrix) -> Result<Self, Error> {
        if cells.columns() != columns.len() {
            let (expected, found) = (columns.len(), cells.columns());
            return Err(Error::Length { what: "columns", expected, found });
        }
        if let Some(place) = columns.iter().position(|column| column.kind() != ColumnKind::Numeric)
        {
            let column = columns[place].name().to_owned();
            return Err(Error::ColumnMismatch { place, column, kind: "numeric" });
        }
        if cells.base().iter().any(|&value| value != 0.0) {
            return Err(steelyard_linalg::Error::SparseBase.into());
        }
        for row in 0..cells.rows() {
            if let Some((place, value)) = cells.row(row).find(|(_, value)| value.is_infinite()) {
                return Err(Error::Cell { row, column: columns[place].name().to_owned(), value });
            }
        }
        let missing = cells.values().iter().filter(|value| value.is_nan()).count();
        Ok(Self { columns, cells: Cells::Sparse((cells, OnceLock::new()).into()), missing })
    }

    /// A table of numeric columns named `x1`, `x2` and so on.
    ///
    /// # Errors
    /// If a cell is infinite.
    pub fn numeric(cells: impl Into<CowMatrix<'a>>) -> Result<Self, Error> {
        let cells = cells.into();
        let names = (1..=cells.view().columns()).map(|place| Column::numeric(format!("x{place}")));
        Self::new(names.collect(), cells)
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The cells. A sparse table writes out its zeros at the first call, and keeps them.
    #[inline]
    pub fn cells(&self) -> MatrixView<'_> {
        match &self.cells {
            Cells::Dense(cells) => cells.view(),
            Cells::Sparse(shared) => {
                let (sparse, dense) = &**shared;
                dense.get_or_init(|| sparse.to_dense(&Vec::from_iter(0..sparse.rows()))).view()
            }
        }
    }

    /// The cells that are not zero, if the table is sparse.
    #[inline]
    pub fn sparse_cells(&self) -> Option<&SparseMatrix> {
        match &self.cells {
            Cells::Dense(_) => None,
            Cells::Sparse(shared) => Some(&shared.0),
        }
    }

    /// One cell. Like indexing, it panics past the end.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> f64 {
        match self.sparse_cells() {
            Some(sparse) => sparse.get(row, column),
            None => self.cells().row(row)[column],
        }
    }

    /// Copies the given rows, in the given order. It panics on a row past the end.
    pub fn select(&self, rows: &[usize]) -> Table<'static> {
        let count_gaps = |values: &[f64]| values.iter().filter(|value| value.is_nan()).count();
        let (missing, cells) = match self.sparse_cells() {
            Some(sparse) => {
                let cells = sparse.select(rows);
                (count_gaps(cells.values()), Cells::Sparse((cells, OnceLock::new()).into()))
            }
            None => {
                let cells = self.cells().select(rows);
                (count_gaps(cells.values()), Cells::Dense(cells.into()))
            }
        };
        Table { columns: self.columns.clone(), cells, missing }
    }

    /// Copies the given columns, in the given order. It panics on a column past the end.
    pub fn with_only_columns(&self, columns: &[usize]) -> Table<'static> {
        if let Some(sparse) = self.sparse_cells() {
            let mut new_index = vec![None; self.columns.len()];
            columns.iter().enumerate().for_each(|(index, &column)| new_index[column] = Some(index));
            let kept = columns.iter().map(|&column| self.columns[column].clone()).collect();
            return Self::with_entries(kept, sparse, |column, value| {
                Some((new_index[column]?, value))
            });
        }
        let cells = Matrix::from_fn(self.rows(), columns.len(), |row, index| {
            self.cell(row, columns[index])
        });
        Table {
            columns: columns.iter().map(|&column| self.columns[column].clone()).collect(),
            missing: cells.values().iter().filter(|value| value.is_nan()).count(),
            cells: Cells::Dense(cells.into()),
        }
    }

    /// A copy in which each of `codes`, a column with a number, is a gap in that column.
    pub fn with_gaps_for(&self, codes: &[(usize, f64)]) -> Table<'static> {
        if let Some(sparse) = self.sparse_cells() {
            let entry = |column: usize, value: f64| {
                Some((column, if codes.contains(&(column, value)) { f64::NAN } else { value }))
            };
            return Self::with_entries(self.columns.clone(), sparse, entry);
        }
        let mut cells = self.cells().to_matrix();
        let mut missing = self.missing;
        for row in cells.values_mut().chunks_mut(self.columns.len().max(1)) {
            for &(column, code) in codes {
                if row.get(column) == Some(&code) {
                    row[column] = f64::NAN;
                    missing += 1;
                }
            }
        }
        Table { columns: self.columns.clone(), cells: Cells::Dense(cells.into()), missing }
    }

    /// A sparse table whose entries are what `entry` makes of those of `cells`.
    fn with_entries(
        columns: Vec<Column>,
        cells: &SparseMatrix,
        entry: impl Fn(usize, f64) -> Option<(usize, f64)>,
    ) -> Table<'static> {
        let mut changed = SparseMatrix::of_width(columns.len());
        for row in 0..cells.rows() {
            let mut entries: Vec<(usize, f64)> =
                cells.row(row).filter_map(|(column, value)| entry(column, value)).collect();
            entries.sort_by_key(|&(column, _)| column);
            // The entries ascend and lie within the columns, so this cannot fail.
            _ = changed.push_row(&entries);
        }
        let missing = changed.values().iter().filter(|value| value.is_nan()).count();
        Table { columns, cells: Cells::Sparse((changed, OnceLock::new()).into()), missing }
    }

    /// These rows and then those of `later`, whose columns the result has. It is sparse if this is.
    ///
    /// # Errors
    /// If these rows do not fit those columns.
    pub fn followed_by(&self, later: &Table<'_>) -> Result<Table<'static>, Error> {
        let columns = later.columns.clone();
        match (self.sparse_cells(), later.sparse_cells()) {
            (Some(first), Some(second)) => Table::sparse(columns, first.followed_by(second)?),
            (Some(first), None) => {
                Table::sparse(columns, first.followed_by(&later.cells().into())?)
            }
            (None, _) => {
                let values = [self.cells().values(), later.cells().values()].concat();
                let cells = Matrix::new(values, self.rows() + later.rows(), self.columns.len())?;
                Table::new(columns, cells)
            }
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.sparse_cells().map_or_else(|| self.cells().rows(), SparseMatrix::rows)
    }

    /// The memory that the cells take.
    pub fn bytes(&self) -> usize {
        self.sparse_cells().map_or_else(|| size_of_val(self.cells().values()), SparseMatrix::bytes)
    }

    /// The number of missing cells in each column.
    pub fn missing_by_column(&self) -> Vec<usize> {
        let mut counts = vec![0; self.columns.len()];
        for row in (0..self.rows()).filter(|_| self.missing > 0) {
            let mut count =
                |(column, cell): (usize, f64)| counts[column] += usize::from(cell.is_nan());
            match self.sparse_cells() {
                Some(sparse) => sparse.row(row).for_each(&mut count),
                None => self.cells().row(row).iter().copied().enumerate().for_each(&mut count),
            }
        }
        counts
    }

    /// The number of missing cells.
    pub fn missing(&self) -> usize {
        self.missing
    }

    /// Whether every cell is a number, so that encoding has nothing to learn or change.
    pub fn is_plain(&self) -> bool {
        self.missing == 0 && self.columns.iter().all(|column| column.kind() == ColumnKind::Numeric)
    }
}
