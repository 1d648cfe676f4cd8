//! Labelled objects, with all that is known of each, from a file or from memory.

#[cfg(feature = "ndarray")]
mod arrays;
mod checking;
mod gap;
mod mending;
mod reading;
mod repeats;
mod sides;
mod test_rows;

use std::sync::OnceLock;

use steelyard_checks::Trust;
use steelyard_data::{Column, Labels, SparseMatrix, Table};
use steelyard_dissimilarity::StoredMatrix;
use steelyard_formats::{
    KnownLevels, Loaded, LoadedMatrix, ReadOptions, Source, counted, listed, quoted,
};
use steelyard_metrics::Costs;
use steelyard_pipeline::{Monotone, Problem, Split, checked_split};

use self::checking::Checked;
pub use self::gap::Gap;
pub(crate) use self::reading::labels_of_matrix;
use crate::Error;

/// A table or a matrix of dissimilarities, with a label for each row.
pub type Dataset = CowDataset<'static>;

/// A [`Dataset`] whose cells may be borrowed.
#[derive(Debug, Clone)]
pub struct CowDataset<'a> {
    objects: Objects<'a>,
    labels: Labels,
    groups: Option<Vec<usize>>,
    times: Option<Vec<f64>>,
    weights: Option<Vec<f64>>,
    costs: Option<Costs>,
    monotone: Option<Monotone>,
    gap: Option<f64>,
    /// How many of the last rows are only tested on.
    test_rows: usize,
    /// The splits, if the user chose them.
    splits: Vec<Split>,
    label_column: Option<String>,
    /// How its file was read.
    pub(crate) read_options: Option<ReadOptions>,
    /// What was noticed before the checks.
    notices: Vec<String>,
    trust: Trust,
    /// The columns whose categories are as they are spelled.
    verbatim: Vec<String>,
    /// Whether any model reads the caller's own rows, which no mend changes, and whether all do.
    has_outside_readers: bool,
    has_only_outside_readers: bool,
    groups_copies: bool,
    checked: OnceLock<Checked>,
}

#[derive(Debug, Clone)]
enum Objects<'a> {
    Table(Table<'a>),
    Matrix(StoredMatrix<'a>),
    TableFile(Box<Loaded>),
    MatrixFile(Box<LoadedMatrix>),
    /// Zeros, in place of features that only a model from outside reads.
    Withheld(Table<'a>),
}

impl<'a> CowDataset<'a> {
    /// Rows of features.
    pub fn from_table(table: Table<'a>, labels: Labels) -> Self {
        Self::new(Objects::Table(table), labels)
    }

    /// Objects that are known by their dissimilarities.
    ///
    /// # Errors
    /// If an entry is negative or not finite.
    pub fn from_matrix(matrix: StoredMatrix<'a>, labels: Labels) -> Result<Self, Error> {
        matrix.survey()?;
        Ok(Self::new(Objects::Matrix(matrix), labels))
    }

    /// Rows of so many `columns` that only [outside models](crate::Model::outside) read.
    ///
    /// # Errors
    /// If there are more columns than a sparse table can have.
    pub fn from_labels(labels: Labels, columns: usize) -> Result<Self, Error> {
        let mut zeros = SparseMatrix::of_width(columns);
        for _ in 0..labels.rows() {
            zeros.push_row(&[])?;
        }
        let columns = (1..=columns).map(|number| Column::numeric(format!("x{number}"))).collect();
        Ok(Self::new(Objects::Withheld(Table::sparse(columns, zeros)?), labels))
    }

    fn new(objects: Objects<'a>, labels: Labels) -> Self {
        Self {
            objects,
            labels,
            groups: None,
            times: None,
            weights: None,
            costs: None,
            monotone: None,
            gap: None,
            test_rows: 0,
            splits: Vec::new(),
            label_column: None,
            read_options: None,
            notices: Vec::new(),
            trust: Trust::default(),
            verbatim: Vec::new(),
            has_outside_readers: false,
            has_only_outside_readers: false,
            groups_copies: false,
            checked: OnceLock::new(),
        }
    }

    /// Itself, to be checked anew after a change.
    fn unchecked(self) -> Self {
        Self { checked: OnceLock::new(), ..self }
    }

    /// Keeps rows with equal numbers, such as one patient's, on one side of every split.
    #[must_use]
    pub fn with_groups(self, groups: Vec<usize>) -> Self {
        Self { groups: Some(groups), ..self.unchecked() }
    }

    /// Keeps rows with the same features on one side of every split.
    #[must_use]
    pub fn with_copies_grouped(self) -> Self {
        Self { groups_copies: true, ..self.unchecked() }
    }

    /// Gives each row a time. Models then train on the past, and are tested on what follows.
    #[must_use]
    pub fn with_times(self, times: Vec<f64>) -> Self {
        Self { times: Some(times), ..self.unchecked() }
    }

    /// Gives each row a weight, in fitting and in judging. A whole number means that many copies.
    #[must_use]
    pub fn with_weights(self, weights: Vec<f64>) -> Self {
        Self { weights: Some(weights), ..self.unchecked() }
    }

    /// Gives the cost of each mistake among many classes, which becomes the aim.
    #[must_use]
    pub fn with_costs(self, costs: Costs) -> Self {
        Self { costs: Some(costs), ..self }
    }

    /// Lets the risk only rise, or only fall, with some columns. Models that cannot promise that are not run.
    #[must_use]
    pub fn with_monotone(self, monotone: Monotone) -> Self {
        Self { monotone: Some(monotone), ..self }
    }

    /// Leaves a time between the training rows of every split and its test rows, since outcomes take time
    /// to be known. It is in the unit of the [times](Self::with_times), which for dates is days.
    #[must_use]
    pub fn with_gap(self, gap: Gap) -> Self {
        Self { gap: Some(gap.0), ..self }
    }

    /// Adds to what the user is told of how it was read.
    #[must_use]
    pub fn with_notices(mut self, notices: Vec<String>) -> Self {
        self.notices.extend(notices);
        self.unchecked()
    }

    /// Names the column that the labels came from, for reports and for the model file.
    #[must_use]
    pub fn with_label_column(self, name: impl Into<String>) -> Self {
        Self { label_column: Some(name.into()), ..self }
    }

    /// Takes columns as they are, whatever the checks would find in them.
    #[must_use]
    pub fn trusting(self, trust: Trust) -> Self {
        Self { trust, ..self.unchecked() }
    }

    /// Says that [outside models](crate::Model::outside) will read the caller's own rows, and whether
    /// they are the `only` ones. What would have to be mended for them is then a reason to stop.
    #[must_use]
    pub fn read_from_outside(self, only: bool) -> Self {
        Self { has_outside_readers: true, has_only_outside_readers: only, ..self.unchecked() }
    }

    /// Sets the last `count` rows aside. Nothing learns from them, and a comparison tests on them.
    #[must_use]
    pub fn with_test_rows(self, count: usize) -> Self {
        Self { test_rows: count.min(self.labels.rows()), ..self.unchecked() }
    }

    /// Gives a comparison its splits, each as its training rows and its test rows.
    ///
    /// # Errors
    /// If a row is out of range or is listed twice in a split, or a side lacks a class.
    pub fn with_splits(self, splits: &[[Vec<usize>; 2]]) -> Result<Self, Error> {
        let problem = self.unchecked_problem()?;
        let split = |[training, test]: &[Vec<usize>; 2]| checked_split(&problem, training, test);
        let splits = splits.iter().map(split).collect::<Result<_, _>>()?;
        Ok(Self { splits, ..self.unchecked() })
    }

    /// Its features as they were given, unless it is a matrix.
    pub fn table(&self) -> Option<&Table<'a>> {
        match &self.objects {
            Objects::Table(table) | Objects::Withheld(table) => Some(table),
            Objects::TableFile(loaded) => Some(loaded.dataset.table()),
            Objects::Matrix(_) | Objects::MatrixFile(_) => None,
        }
    }

    /// Its dissimilarities, unless it is a table.
    pub fn matrix(&self) -> Option<&StoredMatrix<'a>> {
        match &self.objects {
            Objects::Matrix(matrix) => Some(matrix),
            Objects::MatrixFile(loaded) => Some(&loaded.matrix),
            Objects::Table(_) | Objects::TableFile(_) | Objects::Withheld(_) => None,
        }
    }

    /// What was learned in reading it, if it is a table from a file.
    pub fn table_file(&self) -> Option<&Loaded> {
        if let Objects::TableFile(loaded) = &self.objects { Some(loaded) } else { None }
    }

    /// The same, for a matrix.
    pub fn matrix_file(&self) -> Option<&LoadedMatrix> {
        if let Objects::MatrixFile(loaded) = &self.objects { Some(loaded) } else { None }
    }

    /// Each row's class.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The name of the column of labels, if it is known.
    pub fn label_column(&self) -> Option<&str> {
        self.label_column.as_deref()
    }

    /// What was left out, merged or assumed in reading it.
    pub fn reading_notices(&self) -> &[String] {
        &self.notices
    }

    pub(crate) fn groups(&self) -> Option<&[usize]> {
        self.groups.as_deref()
    }

    pub(crate) fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    pub(crate) fn costs(&self) -> Option<&Costs> {
        self.costs.as_ref()
    }

    pub(crate) fn has_features(&self) -> bool {
        !matches!(self.objects, Objects::Withheld(_))
    }

    /// The rows after the checks, as the crates beneath take them.
    ///
    /// # Errors
    /// If the checks found a reason to stop, a class is empty, or the groups, times or weights do
    /// not fit the rows.
    pub fn problem(&self) -> Result<Problem<'_>, Error> {
        let checked = self.checked()?;
        if !checked.stops.is_empty() {
            return Err(Error::input(checked.stops.join(". Also, ")));
        }
        let Checked { table, labels, groups, times, weights, test_rows, .. } = checked;
        let problem = self.bare_problem(table.as_ref().or(self.table()), labels)?;
        let mut problem = annotated(problem, groups, times, weights)?.with_test_rows(*test_rows)?;
        if let Some(monotone) = &self.monotone {
            problem = problem.with_monotone(monotone)?;
        }
        Ok(self.gap.map_or(Ok(problem), |gap| problem.with_gap(gap))?)
    }

    /// The same, without the checks.
    ///
    /// # Errors
    /// If a class is empty, or the groups, times or weights do not fit the rows.
    pub fn unchecked_problem(&self) -> Result<Problem<'_>, Error> {
        let problem = self.bare_problem(self.table(), &self.labels)?;
        Ok(annotated(problem, &self.groups, &self.times, &self.weights)?
            .with_test_rows(self.test_rows)?)
    }

    /// Its groups and weights, with its `rows` and `labels` as a model has matched them.
    pub(crate) fn problem_of<'p>(
        &'p self,
        rows: &'p Table<'p>,
        labels: &'p Labels,
    ) -> Result<Problem<'p>, Error> {
        annotated(Problem::table(rows, labels)?, &self.groups, &None, &self.weights)
    }

    fn bare_problem<'p>(
        &'p self,
        table: Option<&'p Table<'p>>,
        labels: &'p Labels,
    ) -> Result<Problem<'p>, Error> {
        let mut problem = match (table, self.matrix()) {
            (Some(table), _) => Problem::table(table, labels)?,
            (None, Some(matrix)) => Problem::matrix(matrix, labels)?,
            (None, None) => return Err(Error::input("there are no features")),
        };
        if let Some(ids) = self.matrix_file().and_then(|loaded| loaded.ids.as_ref()) {
            problem = problem.with_ids(ids)?;
        }
        if let Some(costs) = &self.costs {
            problem = problem.with_costs(costs)?;
        }
        Ok(problem.with_splits(&self.splits))
    }

    /// The names of the classes that its file has, before any were pooled.
    pub(crate) fn classes_in_file(&self) -> Vec<String> {
        let classes = self
            .table_file()
            .map(|file| &file.classes)
            .or(self.matrix_file().map(|file| &file.classes));
        classes.into_iter().flatten().map(|(name, _)| name.clone()).collect()
    }
}

fn annotated<'p>(
    mut problem: Problem<'p>,
    groups: &'p Option<Vec<usize>>,
    times: &'p Option<Vec<f64>>,
    weights: &'p Option<Vec<f64>>,
) -> Result<Problem<'p>, Error> {
    if let Some(groups) = groups {
        problem = problem.with_groups(groups)?;
    }
    if let Some(times) = times {
        problem = problem.with_times(times)?;
    }
    if let Some(weights) = weights {
        problem = problem.with_weights(weights)?;
    }
    Ok(problem)
}

/// Refuses labels in the rows being judged that are none of those of `training`.
pub(crate) fn refuse_new_labels(
    source: &Source,
    judged: &[(String, usize)],
    training: &[String],
) -> Result<(), Error> {
    let known = KnownLevels::new(training);
    match judged.iter().find(|(name, _)| known.find(name).is_none()) {
        None => Ok(()),
        Some((name, rows)) => Err(Error::input(format!(
            "{}: the label {} ({}) is none of those in training, which are {}; mend it, or leave out such rows",
            source.name(),
            quoted(name),
            counted(*rows, "row"),
            listed(training.iter().map(|name| quoted(name)))
        ))),
    }
}
