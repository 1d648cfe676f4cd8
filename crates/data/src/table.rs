use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use steelyard_linalg::{CowMatrix, MatrixView};

use crate::Error;

/// The cells that one thread checks at a time.
const CELLS_PER_TASK: usize = 1 << 18;

/// A feature's name and, if it is categorical, its levels.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    levels: Option<Vec<String>>,
}

impl Column {
    /// A column of numbers.
    pub fn numeric(name: impl Into<String>) -> Self {
        Self { name: name.into(), levels: None }
    }

    /// A column whose cells are positions in `levels`.
    pub fn categorical(name: impl Into<String>, levels: Vec<String>) -> Self {
        Self { name: name.into(), levels: Some(levels) }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The levels of a categorical column; `None` for a numeric one.
    pub fn levels(&self) -> Option<&[String]> {
        self.levels.as_deref()
    }
}

/// Features before encoding. A missing cell is NaN; a categorical cell is its level's position.
#[derive(Debug, Clone)]
pub struct Table<'a> {
    columns: Vec<Column>,
    cells: CowMatrix<'a>,
    missing: usize,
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
                let (column, value) = (column.name.clone(), view.row(row)[place]);
                return Err(Error::Cell { row, column, value });
            }
        }
        Ok(Self { columns, cells, missing: irregular })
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

    /// The cells.
    pub fn cells(&self) -> MatrixView<'_> {
        self.cells.view()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.cells().rows()
    }

    /// The number of missing cells.
    pub fn missing(&self) -> usize {
        self.missing
    }

    /// Whether every cell is a number, so that encoding has nothing to learn or change.
    pub fn is_plain(&self) -> bool {
        self.missing == 0 && self.columns.iter().all(|column| column.levels.is_none())
    }
}
