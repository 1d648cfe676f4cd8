use serde::Serialize;
use steelyard_data::{Dataset, Labels, Table};
use steelyard_dissimilarity::StoredMatrix;

use crate::Error;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Input<'a> {
    Table(&'a Table<'a>),
    Matrix(&'a StoredMatrix<'a>),
}

/// Labelled objects, given as a table of features or as a matrix of dissimilarities.
#[derive(Debug, Clone, Copy)]
pub struct Problem<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) labels: &'a Labels,
    pub(crate) groups: Option<&'a [usize]>,
    pub(crate) ids: Option<&'a [String]>,
}

/// The size and classes of a [`Problem`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shape {
    /// The number of objects.
    pub rows: usize,
    /// A table's columns before encoding, or a matrix's columns.
    pub features: usize,
    /// The positive class's name.
    pub positive: String,
    /// The number of positives.
    pub positives: usize,
    /// The number of negatives.
    pub negatives: usize,
    /// Whether the objects come as a matrix of dissimilarities.
    #[serde(skip)]
    pub is_matrix: bool,
}

impl<'a> Problem<'a> {
    /// Objects described by features.
    ///
    /// # Errors
    /// If there are no columns, the labels do not match the rows, or a class is empty.
    pub fn table(table: &'a Table<'a>, labels: &'a Labels) -> Result<Self, Error> {
        if table.columns().is_empty() {
            return Err(Error::Unsuited("there are no features; give at least one column".into()));
        }
        Self::new(Input::Table(table), table.rows(), labels)
    }

    /// A data set, with its groups if it has any.
    ///
    /// # Errors
    /// If there are no columns or a class is empty.
    pub fn dataset(dataset: &'a Dataset<'a>) -> Result<Self, Error> {
        Ok(Self { groups: dataset.groups(), ..Self::table(dataset.table(), dataset.labels())? })
    }

    /// Objects known only by their dissimilarities, which should have passed
    /// [`StoredMatrix::survey`].
    ///
    /// # Errors
    /// If the labels do not match the objects, or a class is empty.
    pub fn matrix(matrix: &'a StoredMatrix<'a>, labels: &'a Labels) -> Result<Self, Error> {
        Self::new(Input::Matrix(matrix), matrix.objects(), labels)
    }

    fn new(input: Input<'a>, rows: usize, labels: &'a Labels) -> Result<Self, Error> {
        Error::check_length("labels", rows, labels.rows())?;
        if labels.positives() == 0 || labels.negatives() == 0 {
            return Err(Error::TooFew {
                class: labels.name(labels.positives() == 0).to_owned(),
                found: 0,
                unit: "rows",
                purpose: "classification".into(),
                remedy: "give rows of both classes".into(),
            });
        }
        Ok(Self { input, labels, groups: None, ids: None })
    }

    /// Keeps rows with equal numbers on one side of every split, inner ones too.
    ///
    /// # Errors
    /// If there is not one number for each row.
    pub fn with_groups(self, groups: &'a [usize]) -> Result<Self, Error> {
        Error::check_length("groups", self.rows(), groups.len())?;
        Ok(Self { groups: Some(groups), ..self })
    }

    /// Names the objects, so that a model fitted on a matrix can name its prototypes.
    ///
    /// # Errors
    /// If there is not one name for each row.
    pub fn with_ids(self, ids: &'a [String]) -> Result<Self, Error> {
        Error::check_length("IDs", self.rows(), ids.len())?;
        Ok(Self { ids: Some(ids), ..self })
    }

    /// Its size and classes.
    pub fn shape(&self) -> Shape {
        Shape {
            rows: self.rows(),
            features: self.features().map_or(self.rows(), |table| table.columns().len()),
            positive: self.labels.name(true).to_owned(),
            positives: self.labels.positives(),
            negatives: self.labels.negatives(),
            is_matrix: self.features().is_none(),
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.labels.rows()
    }

    pub(crate) fn all_rows(&self) -> Vec<usize> {
        (0..self.rows()).collect()
    }

    pub(crate) fn features(&self) -> Option<&'a Table<'a>> {
        match self.input {
            Input::Table(table) => Some(table),
            Input::Matrix(_) => None,
        }
    }

    /// The positives among `rows`, and the negatives.
    pub(crate) fn by_class(&self, rows: &[usize]) -> [Vec<usize>; 2] {
        let is_positive = self.labels.is_positive();
        partition(rows.iter().copied(), |row| is_positive[row])
    }
}

/// The rows that pass `test`, and the others. Every row is written to both lists and kept in
/// one, so there is no branch to mispredict.
pub(crate) fn partition(
    rows: impl ExactSizeIterator<Item = usize>,
    test: impl Fn(usize) -> bool,
) -> [Vec<usize>; 2] {
    let [mut passed, mut failed] = [vec![0; rows.len()], vec![0; rows.len()]];
    let (mut passes, mut failures) = (0, 0);
    for row in rows {
        (passed[passes], failed[failures]) = (row, row);
        let passing = test(row);
        passes += usize::from(passing);
        failures += usize::from(!passing);
    }
    passed.truncate(passes);
    failed.truncate(failures);
    [passed, failed]
}
