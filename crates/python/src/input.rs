//! NumPy's arrays as tables, matrices and labels. Cells are borrowed, never copied.

use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use steelyard_data::{Column, Labels, MatrixView, Table};
use steelyard_dissimilarity::{Layout, StoredMatrix};
use steelyard_experiment::Problem;

use crate::error::BadInput;

/// Each column's name and, if it is categorical, its levels.
type Columns = Vec<(String, Option<Vec<String>>)>;

/// `_input.Data`.
#[derive(FromPyObject)]
pub(crate) struct Data<'py> {
    cells: PyReadonlyArray2<'py, f64>,
    columns: Option<Columns>,
    is_matrix: bool,
}

impl Data<'_> {
    pub(crate) fn borrowed(&self) -> Result<Cells<'_>, BadInput> {
        let by_rows = self.cells.is_c_contiguous();
        Ok(Cells {
            values: self.cells.as_slice()?,
            rows: self.cells.shape()[0],
            width: self.cells.shape()[1],
            layout: if by_rows { Layout::Rows } else { Layout::Columns },
            columns: self.columns.as_ref(),
            is_matrix: self.is_matrix,
        })
    }
}

/// [`Data`] in a form that other threads can read.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    values: &'a [f64],
    rows: usize,
    width: usize,
    layout: Layout,
    columns: Option<&'a Columns>,
    pub(crate) is_matrix: bool,
}

impl<'a> Cells<'a> {
    pub(crate) fn view(self) -> Result<MatrixView<'a>, BadInput> {
        if self.layout != Layout::Rows {
            return Err(BadInput("the cells must be stored row after row".into()));
        }
        Ok(MatrixView::new(self.values, self.rows, self.width)?)
    }

    pub(crate) fn has_categories(self) -> bool {
        self.columns.into_iter().flatten().any(|(_, levels)| levels.is_some())
    }

    pub(crate) fn table(self) -> Result<Table<'a>, BadInput> {
        let Some(columns) = self.columns else { return Ok(Table::numeric(self.view()?)?) };
        let columns = columns.iter().map(|(name, levels)| match levels {
            Some(levels) => Column::categorical(name, levels.clone()),
            None => Column::numeric(name),
        });
        Ok(Table::new(columns.collect(), self.view()?)?)
    }

    /// Calls `work` with these objects and their labels.
    pub(crate) fn with_problem<T>(
        self,
        labels: &Labels,
        work: impl FnOnce(Problem<'_>) -> Result<T, BadInput>,
    ) -> Result<T, BadInput> {
        if !self.is_matrix {
            return work(Problem::table(&self.table()?, labels)?);
        }
        let matrix = StoredMatrix::new(self.values, self.rows, self.layout)?;
        matrix.survey()?;
        work(Problem::matrix(&matrix, labels)?)
    }
}

/// `_labels.Target`.
#[derive(FromPyObject)]
pub(crate) struct Target<'py> {
    is_positive: PyReadonlyArray1<'py, bool>,
    names: Vec<String>,
    codes: Option<PyReadonlyArray1<'py, usize>>,
}

impl Target<'_> {
    pub(crate) fn labels(self) -> Result<Labels, BadInput> {
        match (self.codes, &self.names[..]) {
            (Some(codes), _) => Ok(Labels::multiclass(codes.to_vec()?, self.names)?.rarest_first()),
            (None, [positive, negative]) => {
                Ok(Labels::new(self.is_positive.to_vec()?).named(positive, negative))
            }
            (None, _) => Err(BadInput("two classes need two names".into())),
        }
    }
}
