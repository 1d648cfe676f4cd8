//! Resampling by a method's spec, and new rows in a form for Python.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use steelyard::data::{Matrix, SparseMatrix, Table};
use steelyard::oversample::Synthesis;

use crate::error::BadInput;
use crate::input::{Data, Target};
use crate::settings::Options;
use crate::threads;

pub(crate) type Numbers<'py> = Bound<'py, PyArray1<f64>>;
pub(crate) type Rows<'py> = Bound<'py, PyArray1<isize>>;

pub(crate) fn rows(py: Python<'_>, rows: impl IntoIterator<Item = usize>) -> Rows<'_> {
    Vec::from_iter(rows.into_iter().map(usize::cast_signed)).into_pyarray(py)
}

/// Synthetic rows, stored as the real ones are.
pub(crate) enum NewRows {
    Dense(Matrix),
    Sparse(SparseMatrix),
}

/// `_output.NewRows`: the values and, if they are sparse, their columns and where each row starts.
pub(crate) type NewRowsForPython<'py> = (Numbers<'py>, Option<(Rows<'py>, Rows<'py>)>);

impl NewRows {
    pub(crate) fn of(synthesis: &Synthesis, table: &Table<'_>) -> Result<Self, BadInput> {
        Ok(match table.sparse_cells() {
            Some(cells) => Self::Sparse(synthesis.sparse_cells(cells)?),
            None => Self::Dense(synthesis.cells(table)?),
        })
    }

    pub(crate) fn for_python(self, py: Python<'_>) -> NewRowsForPython<'_> {
        match self {
            Self::Dense(cells) => (cells.into_values().into_pyarray(py), None),
            Self::Sparse(cells) => {
                let columns =
                    (0..cells.rows()).flat_map(|row| cells.row(row)).map(|(column, _)| column);
                let ends = (0..cells.rows()).scan(0, |end, row| {
                    *end += cells.row(row).len();
                    Some(*end)
                });
                (
                    cells.values().to_vec().into_pyarray(py),
                    Some((rows(py, columns), rows(py, [0].into_iter().chain(ends)))),
                )
            }
        }
    }
}

/// The rows that a selector keeps.
#[pyfunction]
pub(crate) fn resample<'py>(
    py: Python<'py>,
    data: Data<'py>,
    target: Target<'py>,
    method: &str,
    options: Options,
) -> PyResult<Rows<'py>> {
    let cells = data.borrowed()?;
    let known = target.known()?;
    let kept = threads::run(py, options.threads, || {
        Ok(steelyard::resample(&cells.dataset(known)?, &method.parse()?, &options.read()?)?.kept)
    })?;
    Ok(rows(py, kept))
}
