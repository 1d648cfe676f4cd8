//! A fitted additive model.

use serde::{Deserialize, Serialize};
use steelyard_data::{MatrixView, check_length};

use crate::Error;
use crate::error::check_rows;

/// An intercept, and a term for each column. With two classes there is one score, the log-odds of class 1.
/// With more, each has its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curves {
    /// One for each score.
    pub intercepts: Vec<f64>,
    /// One for each column. Its mean over the training rows is about 0.
    pub terms: Vec<Term>,
}

/// What one column adds to the scores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Term {
    /// A curve's ascending knots; `None` for a category.
    pub knots: Option<Vec<f64>>,
    /// For each score: its value at each knot or level, and then that of a gap.
    pub values: Vec<Vec<f64>>,
}

/// Where a cell lies: at the value `index`, and so far towards the next.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Position {
    pub(crate) index: usize,
    pub(crate) fraction: f64,
}

impl Position {
    /// Among so many knots or levels. A gap, or a cell that is no level, lies at the index after them.
    pub(crate) fn of(cell: f64, knots: Option<&[f64]>, count: usize) -> Self {
        let at = |index: usize| Self { index, fraction: 0.0 };
        let Some(knots) = knots.filter(|knots| !cell.is_nan() && !knots.is_empty()) else {
            return at(if (0.0..count as f64).contains(&cell) { cell as usize } else { count });
        };
        match knots.partition_point(|&knot| knot <= cell) {
            0 => at(0),
            above if above == knots.len() => at(above - 1),
            above => {
                let [low, high] = [knots[above - 1] / 2.0, knots[above] / 2.0];
                Self { index: above - 1, fraction: (cell / 2.0 - low) / (high - low) }
            }
        }
    }

    #[inline]
    pub(crate) fn value(self, values: &[f64]) -> f64 {
        match self.fraction {
            0.0 => values[self.index],
            fraction => {
                values[self.index] + fraction * (values[self.index + 1] - values[self.index])
            }
        }
    }
}

impl Term {
    /// What a cell adds to one of the scores. It panics on a score past the last.
    pub fn value(&self, score: usize, cell: f64) -> f64 {
        let values = &self.values[score];
        Position::of(cell, self.knots.as_deref(), values.len() - 1).value(values)
    }
}

impl Curves {
    /// The scores of `rows`, row after row. NaN is a gap.
    ///
    /// # Errors
    /// If the columns are not those of the fit, a row is out of range, or the parts do not fit together.
    pub fn scores(&self, cells: MatrixView<'_>, rows: &[usize]) -> Result<Vec<f64>, Error> {
        check_length("columns", self.terms.len(), cells.columns())?;
        check_rows(rows, cells.rows())?;
        for term in &self.terms {
            check_length("curves of a column", self.intercepts.len(), term.values.len())?;
            for values in &term.values {
                check_length(
                    "values of a curve",
                    term.knots.as_ref().map_or(values.len().max(1), |knots| knots.len() + 1),
                    values.len(),
                )?;
            }
        }
        let score = |row: usize, score: usize| {
            let terms =
                self.terms.iter().zip(cells.row(row)).map(|(term, &cell)| term.value(score, cell));
            self.intercepts[score] + terms.sum::<f64>()
        };
        Ok(rows
            .iter()
            .flat_map(|&row| (0..self.intercepts.len()).map(move |index| score(row, index)))
            .collect())
    }
}
