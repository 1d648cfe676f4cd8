//! NumPy's arrays as tables, matrices and labels. Dense cells are borrowed, never copied.

use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use steelyard::data::{Column, Labels, MatrixView, SparseMatrix, Table, check_length};
use steelyard::dissimilarity::{self, Layout, StoredMatrix};
use steelyard::formats::with_inferred_kinds;
use steelyard::pipeline;
use steelyard::{CowDataset, Gap};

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
    /// The columns that are categories by their type, whatever their levels spell.
    declared: Vec<usize>,
    is_matrix: bool,
    /// Whether only the width of `cells` is given, for work that reads no feature.
    is_withheld: bool,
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
            declared: &self.declared,
            is_matrix: self.is_matrix,
            is_withheld: self.is_withheld,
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
    declared: &'a [usize],
    pub(crate) is_matrix: bool,
    is_withheld: bool,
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
        self.table_with(self.numeric_columns(), false)
    }

    fn numeric_columns(self) -> Vec<Column> {
        match self.columns {
            Some(columns) => columns.iter().map(|(name, _)| Column::numeric(name)).collect(),
            None => (1..=self.width).map(|number| Column::numeric(format!("x{number}"))).collect(),
        }
    }

    /// The table under the names of some `numeric` columns. A frame may be allowed infinite numbers.
    pub(crate) fn table_with(
        self,
        numeric: Vec<Column>,
        takes_infinities: bool,
    ) -> Result<Table<'a>, BadInput> {
        check_length("columns", numeric.len(), self.width)?;
        let levels_of = |index: usize| self.columns.and_then(|all| all[index].1.clone());
        let column = |(index, column): (usize, Column)| match levels_of(index) {
            Some(levels) => Column::categorical(column.name(), levels),
            None => column,
        };
        let columns = numeric.into_iter().enumerate().map(column).collect();
        if takes_infinities && self.columns.is_some() {
            return Ok(Table::with_infinities(columns, self.view()?)?);
        }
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

    /// These objects, with what is known of them.
    pub(crate) fn dataset(self, known: Known) -> Result<CowDataset<'a>, BadInput> {
        known.added_to(|labels| match (self.is_withheld, self.is_matrix) {
            (true, _) => Ok(CowDataset::from_labels(labels, self.width)?),
            (false, true) => self.matrix(labels),
            (false, false) => Ok(CowDataset::from_table(self.table()?, labels)),
        })
    }

    /// The same for Steelyard's own models, which read amounts, dates and `text` as what they are.
    pub(crate) fn typed_dataset(
        self,
        known: Known,
        text: &[String],
    ) -> Result<CowDataset<'a>, BadInput> {
        if self.is_withheld || self.is_matrix {
            return self.dataset(known);
        }
        let (table, notice) = with_inferred_kinds(
            self.table_with(self.numeric_columns(), true)?,
            self.declared,
            text,
        )?;
        known.added_to(|labels| {
            Ok(CowDataset::from_table(table, labels).with_notices(Vec::from_iter(notice)))
        })
    }

    fn matrix(self, labels: Labels) -> Result<CowDataset<'a>, BadInput> {
        let matrix = StoredMatrix::new(self.values, self.rows, self.layout)?;
        CowDataset::from_matrix(matrix, labels).map_err(|cause| match cause {
            // scikit-learn knows this refusal by its opening words.
            steelyard::Error::Pipeline(pipeline::Error::Dissimilarity(
                dissimilarity::Error::Negative { .. },
            )) => BadInput(format!("Negative values in data: {cause}")),
            other => other.into(),
        })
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
    gap: Option<String>,
}

/// [`Target`] in a form that other threads can read.
pub(crate) struct Known {
    labels: Labels,
    weights: Option<Vec<f64>>,
    groups: Option<Vec<usize>>,
    times: Option<Vec<f64>>,
    gap: Option<Gap>,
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
            gap: self.gap.as_deref().map(str::parse).transpose()?,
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
            gap: None,
        })
    }

    /// The data set that `labelled` makes of the labels, with the rest of what is known.
    pub(crate) fn added_to<'a>(
        self,
        labelled: impl FnOnce(Labels) -> Result<CowDataset<'a>, BadInput>,
    ) -> Result<CowDataset<'a>, BadInput> {
        let mut dataset = labelled(self.labels)?;
        if let Some(groups) = self.groups {
            dataset = dataset.with_groups(groups);
        }
        if let Some(times) = self.times {
            dataset = dataset.with_times(times);
        }
        if let Some(gap) = self.gap {
            dataset = dataset.with_gap(gap);
        }
        if let Some(weights) = self.weights {
            dataset = dataset.with_weights(weights);
        }
        Ok(dataset)
    }
}

/// A frame's names, made distinct as a file's are.
#[pyfunction]
pub(crate) fn distinct_names(names: Vec<String>) -> Vec<String> {
    steelyard::formats::distinct_names(&Vec::from_iter(names.iter().map(String::as_str)))
}
