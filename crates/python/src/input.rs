//! NumPy's arrays as tables, matrices and labels. Dense cells are borrowed, never copied.

use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use steelyard_data::{Column, Labels, MatrixView, SparseMatrix, Table};
use steelyard_dissimilarity::{Layout, StoredMatrix};
use steelyard_experiment::Problem;

use crate::error::BadInput;

/// Each column's name and, if it is categorical, its levels.
pub(crate) type Columns = Vec<(String, Option<Vec<String>>)>;

pub(crate) type Indices<'py> = PyReadonlyArray1<'py, usize>;

/// `_input.Data`.
#[derive(FromPyObject)]
pub(crate) struct Data<'py> {
    /// If the rows are sparse, this has their width and no rows.
    cells: PyReadonlyArray2<'py, f64>,
    /// Where each row starts, and each entry's column and value.
    sparse: Option<(Indices<'py>, Indices<'py>, PyReadonlyArray1<'py, f64>)>,
    columns: Option<Columns>,
    is_matrix: bool,
}

impl Data<'_> {
    pub(crate) fn borrowed(&self) -> Result<Cells<'_>, BadInput> {
        let by_rows = self.cells.is_c_contiguous();
        let sparse = match &self.sparse {
            Some((starts, columns, values)) => {
                Some((starts.as_slice()?, columns.as_slice()?, values.as_slice()?))
            }
            None => None,
        };
        Ok(Cells {
            values: self.cells.as_slice()?,
            sparse,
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
    sparse: Option<(&'a [usize], &'a [usize], &'a [f64])>,
    rows: usize,
    pub(crate) width: usize,
    layout: Layout,
    columns: Option<&'a Columns>,
    pub(crate) is_matrix: bool,
}

impl<'a> Cells<'a> {
    pub(crate) fn view(self) -> Result<MatrixView<'a>, BadInput> {
        if self.layout != Layout::Rows || self.sparse.is_some() {
            return Err(BadInput(
                "this needs dense rows; convert sparse ones with X.toarray()".into(),
            ));
        }
        Ok(MatrixView::new(self.values, self.rows, self.width)?)
    }

    pub(crate) fn has_categories(self) -> bool {
        self.columns.into_iter().flatten().any(|(_, levels)| levels.is_some())
    }

    pub(crate) fn table(self) -> Result<Table<'a>, BadInput> {
        let column = |(name, levels): &(String, Option<Vec<String>>)| match levels {
            Some(levels) => Column::categorical(name, levels.clone()),
            None => Column::numeric(name),
        };
        let columns = match self.columns {
            Some(columns) => columns.iter().map(column).collect(),
            None => (1..=self.width).map(|number| Column::numeric(format!("x{number}"))).collect(),
        };
        let Some((starts, places, values)) = self.sparse else {
            return Ok(Table::new(columns, self.view()?)?);
        };
        let mut cells = SparseMatrix::of_width(self.width);
        cells.reserve(values.len());
        for ends in starts.windows(2) {
            let row = places.get(ends[0]..ends[1]).zip(values.get(ends[0]..ends[1]));
            let (places, values) =
                row.ok_or_else(|| BadInput("the sparse matrix is damaged".into()))?;
            cells.push_row(&Vec::from_iter(places.iter().copied().zip(values.iter().copied())))?;
        }
        Ok(Table::sparse(columns, cells)?)
    }

    /// Calls `work` with these objects and what is known of them.
    pub(crate) fn with_problem<T>(
        self,
        known: &Known,
        work: impl FnOnce(Problem<'_>) -> Result<T, BadInput>,
    ) -> Result<T, BadInput> {
        if !self.is_matrix {
            return work(known.added_to(Problem::table(&self.table()?, &known.labels)?)?);
        }
        let matrix = StoredMatrix::new(self.values, self.rows, self.layout)?;
        matrix.survey()?;
        work(known.added_to(Problem::matrix(&matrix, &known.labels)?)?)
    }
}

/// `_labels.Target`.
#[derive(FromPyObject)]
pub(crate) struct Target<'py> {
    is_positive: PyReadonlyArray1<'py, bool>,
    names: Vec<String>,
    codes: Option<Indices<'py>>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    groups: Option<Indices<'py>>,
    times: Option<PyReadonlyArray1<'py, f64>>,
}

/// [`Target`] in a form that other threads can read.
pub(crate) struct Known {
    pub(crate) labels: Labels,
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) groups: Option<Vec<usize>>,
    times: Option<Vec<f64>>,
}

impl Target<'_> {
    pub(crate) fn known(self) -> Result<Known, BadInput> {
        let labels = match (self.codes, &self.names[..]) {
            (Some(codes), _) => Labels::multiclass(codes.to_vec()?, self.names)?,
            (None, [positive, negative]) => {
                Labels::new(self.is_positive.to_vec()?).named(positive, negative)
            }
            (None, _) => return Err(BadInput("two classes need two names".into())),
        };
        Ok(Known {
            labels,
            weights: self.weights.map(|all| all.to_vec()).transpose()?,
            groups: self.groups.map(|all| all.to_vec()).transpose()?,
            times: self.times.map(|all| all.to_vec()).transpose()?,
        })
    }
}

impl Known {
    /// Classes that are known only by their codes.
    pub(crate) fn of_codes(codes: Vec<usize>) -> Result<Self, BadInput> {
        let names = (0..=codes.iter().copied().max().unwrap_or(0).max(1))
            .map(|code| code.to_string())
            .collect();
        Ok(Self {
            labels: Labels::multiclass(codes, names)?,
            weights: None,
            groups: None,
            times: None,
        })
    }

    pub(crate) fn added_to<'a>(
        &'a self,
        mut problem: Problem<'a>,
    ) -> Result<Problem<'a>, BadInput> {
        if let Some(groups) = &self.groups {
            problem = problem.with_groups(groups)?;
        }
        if let Some(times) = &self.times {
            problem = problem.with_times(times)?;
        }
        Ok(self.weights.as_ref().map_or(Ok(problem), |weights| problem.with_weights(weights))?)
    }
}
