use serde::Serialize;
use steelyard_data::{Dataset, Labels, Table, check_length};
use steelyard_dissimilarity::StoredMatrix;
use steelyard_metrics::Costs;

use crate::{Error, Monotone};

/// The code of the positive class. Stages list classes in the order of their codes.
pub(crate) const POSITIVE: usize = 0;
/// The code of the negative class.
pub(crate) const NEGATIVE: usize = 1;

/// The code of a class that a two-class kernel has named.
pub(crate) fn class_code(is_positive: bool) -> usize {
    if is_positive { POSITIVE } else { NEGATIVE }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Data<'a> {
    Table(&'a Table<'a>),
    Matrix(&'a StoredMatrix<'a>),
}

/// Labelled objects, given as a table of features or as a matrix of dissimilarities.
#[derive(Debug, Clone, Copy)]
pub struct Problem<'a> {
    pub(crate) input: Data<'a>,
    pub(crate) labels: &'a Labels,
    pub(crate) groups: Option<&'a [usize]>,
    pub(crate) ids: Option<&'a [String]>,
    pub(crate) times: Option<&'a [f64]>,
    pub(crate) weights: Option<&'a [f64]>,
    pub(crate) costs: Option<&'a Costs>,
    pub(crate) monotone: Option<&'a Monotone>,
    /// The least time between a split's training rows and its test rows.
    pub(crate) gap: f64,
    /// How many of the last rows are only ever tested on.
    pub(crate) test_rows: usize,
    /// The splits of a study, if the caller chose them.
    pub(crate) splits: Option<&'a [Split]>,
}

/// One division of the rows, each part in ascending order. A row may be in neither.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split {
    /// The rows to learn from.
    pub training: Vec<usize>,
    /// The rows to judge on.
    pub test: Vec<usize>,
}

/// The size and classes of a [`Problem`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shape {
    /// The number of objects.
    pub rows: usize,
    /// A table's columns before encoding, or a matrix's columns.
    pub features: usize,
    /// The positive class's name; of many classes, the first one's.
    pub positive: String,
    /// The number of positives.
    pub positives: usize,
    /// The number of negatives.
    pub negatives: usize,
    /// Whether the objects come as a matrix of dissimilarities.
    #[serde(skip)]
    pub is_matrix: bool,
    /// Each class, by code, if every one is its own; otherwise empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<ClassSize>,
}

/// One of many classes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClassSize {
    /// Its name.
    pub name: String,
    /// Its number of rows.
    pub rows: usize,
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
        Self::new(Data::Table(table), table.rows(), labels)
    }

    /// A data set, with its groups, times and weights if it has any.
    ///
    /// # Errors
    /// If there are no columns, a class is empty, or a time or a weight is out of range.
    pub fn dataset(dataset: &'a Dataset<'a>) -> Result<Self, Error> {
        let mut problem = Self::table(dataset.table(), dataset.labels())?;
        problem.groups = dataset.groups();
        if let Some(times) = dataset.times() {
            problem = problem.with_times(times)?;
        }
        if let Some(weights) = dataset.weights() {
            problem = problem.with_weights(weights)?;
        }
        Ok(problem)
    }

    /// Objects known only by their dissimilarities.
    ///
    /// # Errors
    /// If an entry is not finite, the labels do not match the objects, or a class is empty.
    pub fn matrix(matrix: &'a StoredMatrix<'a>, labels: &'a Labels) -> Result<Self, Error> {
        matrix.check_finite()?;
        Self::new(Data::Matrix(matrix), matrix.objects(), labels)
    }

    fn new(input: Data<'a>, rows: usize, labels: &'a Labels) -> Result<Self, Error> {
        check_length("labels", rows, labels.rows())?;
        Self::unchecked(input, labels).with_two_classes()
    }

    fn unchecked(input: Data<'a>, labels: &'a Labels) -> Self {
        Self {
            input,
            labels,
            groups: None,
            ids: None,
            times: None,
            weights: None,
            costs: None,
            monotone: None,
            gap: 0.0,
            test_rows: 0,
            splits: None,
        }
    }

    fn with_two_classes(self) -> Result<Self, Error> {
        let usable = (0..self.rows() - self.test_rows).filter(|&row| self.weight(row) > 0.0);
        let mut classes = usable.map(|row| self.class_of(row));
        let first = classes.next();
        if classes.any(|class| Some(class) != first) {
            return Ok(self);
        }
        let absent = if first == Some(POSITIVE) { NEGATIVE } else { POSITIVE };
        Err(Error::Unsuited(format!(
            "class '{}' has 0 rows, too few for classification; give rows of two or more classes",
            self.class_name(absent)
        )))
    }

    /// Keeps rows with equal numbers on one side of every split, inner ones too.
    ///
    /// # Errors
    /// If there is not one number for each row.
    pub fn with_groups(self, groups: &'a [usize]) -> Result<Self, Error> {
        check_length("groups", self.rows(), groups.len())?;
        Ok(Self { groups: Some(groups), ..self })
    }

    /// Names the objects, so that a model fitted on a matrix can name its prototypes.
    ///
    /// # Errors
    /// If there is not one name for each row.
    pub fn with_ids(self, ids: &'a [String]) -> Result<Self, Error> {
        check_length("IDs", self.rows(), ids.len())?;
        Ok(Self { ids: Some(ids), ..self })
    }

    /// Gives each row a time. Every split, inner ones too, then trains on the past and tests on
    /// what follows, and rows of equal time stay together.
    ///
    /// # Errors
    /// If there is not one finite time for each row.
    pub fn with_times(self, times: &'a [f64]) -> Result<Self, Error> {
        check_length("times", self.rows(), times.len())?;
        if let Some(&time) = times.iter().find(|time| !time.is_finite()) {
            return Err(Error::Unsuited(format!("a time is {time}; it must be finite")));
        }
        Ok(Self { times: Some(times), ..self })
    }

    /// Gives each row a weight, in fitting and in judging. A whole number means that many copies,
    /// which stay on one side of every split; a row of weight 0 is left out.
    ///
    /// # Errors
    /// If there is not one weight for each row, one is out of range, or a class has no weight.
    pub fn with_weights(self, weights: &'a [f64]) -> Result<Self, Error> {
        check_length("weights", self.rows(), weights.len())?;
        if let Some(&weight) = weights.iter().find(|weight| !(0.0..=1e15).contains(*weight)) {
            return Err(Error::Unsuited(format!(
                "a weight is {weight}; it must be from 0 to 1e15"
            )));
        }
        Self { weights: Some(weights), ..self }.with_two_classes()
    }

    /// Gives the cost of each mistake among many classes, for [`Aim::Costs`](crate::Aim::Costs).
    ///
    /// # Errors
    /// Unless the labels are [multiclass](Labels::multiclass), with as many classes as the costs.
    pub fn with_costs(self, costs: &'a Costs) -> Result<Self, Error> {
        if !self.labels.is_multiclass() {
            return Err(Error::Unsuited("a matrix of costs needs multiclass labels".into()));
        }
        check_length("classes of costs", self.labels.class_count(), costs.class_count())?;
        Ok(Self { costs: Some(costs), ..self })
    }

    /// Lets the risk only rise, or only fall, with some columns. Models that cannot promise that are refused.
    ///
    /// # Errors
    /// If it is a matrix or has many classes, or one of them is no column of numbers.
    pub fn with_monotone(self, monotone: &'a Monotone) -> Result<Self, Error> {
        let table = self.features().filter(|_| !self.labels.is_multiclass());
        monotone.directions(table.ok_or_else(|| {
            Error::Unsuited("monotone columns need a table, and two classes".into())
        })?)?;
        Ok(Self { monotone: Some(monotone), ..self })
    }

    /// Leaves at least this much of the times' unit between the training rows of every split and its test rows.
    ///
    /// # Errors
    /// If the rows have no times, or it is negative.
    pub fn with_gap(self, gap: f64) -> Result<Self, Error> {
        if self.times.is_none() || !(0.0..f64::MAX).contains(&gap) {
            return Err(Error::Unsuited(
                "a gap must be 0 or more, and needs a time for each row".into(),
            ));
        }
        Ok(Self { gap, ..self })
    }

    /// Whether the risk is held monotone in any column.
    pub fn is_monotone(&self) -> bool {
        self.monotone.is_some()
    }

    /// Sets the last `count` rows aside. Nothing is fitted on them, and a study tests on them alone.
    ///
    /// # Errors
    /// If the other rows lack a class.
    pub fn with_test_rows(self, count: usize) -> Result<Self, Error> {
        Self { test_rows: count.min(self.rows()), ..self }.with_two_classes()
    }

    /// Its size and classes, without the rows that are set aside for testing.
    pub fn shape(&self) -> Shape {
        let rows = self.rows() - self.test_rows;
        let positives = self.labels.is_positive()[..rows].iter().filter(|&&is| is).count();
        Shape {
            rows,
            features: self.features().map_or(rows, |table| table.columns().len()),
            positive: self.class_name(POSITIVE).to_owned(),
            positives,
            negatives: rows - positives,
            is_matrix: self.features().is_none(),
            classes: self
                .labels
                .codes()
                .map_or(Vec::new(), |codes| self.class_sizes(&codes[..rows])),
        }
    }

    fn class_sizes(&self, codes: &[usize]) -> Vec<ClassSize> {
        let names = self.labels.class_names().into_iter();
        let mut sizes =
            Vec::from_iter(names.map(|name| ClassSize { name: name.to_owned(), rows: 0 }));
        codes.iter().for_each(|&code| sizes[code].rows += 1);
        sizes
    }

    /// The class that over-samplers raise the others towards, given each one's weight: the
    /// negatives, or the heaviest of many.
    pub(crate) fn majority_class(&self, weights: &[f64]) -> usize {
        let candidates = (0..weights.len()).filter(|&class| !self.is_named_positive(class));
        candidates.max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(NEGATIVE)
    }

    /// The class that selectors keep whole, given each one's size: the positives, or the smallest
    /// of many.
    pub(crate) fn minority_class(&self, sizes: &[usize]) -> usize {
        let present = (0..sizes.len()).filter(|&class| sizes[class] > 0);
        let rank = |&class: &usize| (!self.is_named_positive(class), sizes[class]);
        present.min_by_key(rank).unwrap_or(POSITIVE)
    }

    /// Whether the user made this class the positive one, which holds whatever its size.
    fn is_named_positive(&self, class: usize) -> bool {
        class == POSITIVE && !self.labels.is_multiclass()
    }

    /// The rows that over-samplers draw from.
    pub(crate) fn rare_rows(&self) -> usize {
        let sizes = self.labels.class_sizes();
        let weights = Vec::from_iter(sizes.iter().map(|&size| size as f64));
        self.rows() - sizes[self.majority_class(&weights)]
    }

    pub(crate) fn rows(&self) -> usize {
        self.labels.rows()
    }

    pub(crate) fn class_name(&self, class: usize) -> &'a str {
        self.labels.class_names()[class]
    }

    pub(crate) fn class_of(&self, row: usize) -> usize {
        self.labels.class_of(row)
    }
    /// A table that may lack a class, and so must only be inspected.
    pub fn to_inspect(table: &'a Table<'a>, labels: &'a Labels) -> Self {
        Self::unchecked(Data::Table(table), labels)
    }

    /// Gives a study its splits, which are made by [`checked_split`](crate::checked_split).
    pub fn with_splits(self, splits: &'a [Split]) -> Self {
        Self { splits: Some(splits), ..self }
    }

    /// The splits that it was given.
    pub fn splits(&self) -> Option<&'a [Split]> {
        self.splits
    }

    /// Its table, unless it is a matrix.
    pub fn features(&self) -> Option<&'a Table<'a>> {
        match self.input {
            Data::Table(table) => Some(table),
            Data::Matrix(_) => None,
        }
    }

    /// Its matrix, unless it is a table.
    pub fn dissimilarities(&self) -> Option<&'a StoredMatrix<'a>> {
        match self.input {
            Data::Table(_) => None,
            Data::Matrix(matrix) => Some(matrix),
        }
    }

    /// Each row's class.
    pub fn labels(&self) -> &'a Labels {
        self.labels
    }

    /// The cost of each mistake, if that was given.
    pub fn costs(&self) -> Option<&'a Costs> {
        self.costs
    }

    /// Those of `rows` that are of each class, by code.
    pub fn rows_of_classes(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        let Some(codes) = self.labels.codes() else { return self.by_class(rows).into() };
        let mut classes = vec![Vec::new(); self.labels.class_count()];
        rows.iter().for_each(|&row| classes[codes[row]].push(row));
        classes
    }

    /// Each row's group, if rows are grouped.
    pub fn groups(&self) -> Option<&'a [usize]> {
        self.groups
    }

    /// Each row's time, if rows have any.
    pub fn times(&self) -> Option<&'a [f64]> {
        self.times
    }

    /// Each row's weight, if rows have any.
    pub fn weights(&self) -> Option<&'a [f64]> {
        self.weights
    }

    /// One row's weight, which is 1 if rows have none.
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// The rows that may be fitted on.
    pub fn usable_rows(&self) -> Vec<usize> {
        self.with_weight(0..self.rows() - self.test_rows)
    }

    /// The rows that are set aside for testing.
    pub fn test_rows(&self) -> Vec<usize> {
        self.with_weight(self.rows() - self.test_rows..self.rows())
    }

    fn with_weight(&self, rows: std::ops::Range<usize>) -> Vec<usize> {
        match self.weights {
            Some(weights) => rows.filter(|&row| weights[row] > 0.0).collect(),
            None => rows.collect(),
        }
    }

    /// The positives among `rows`, and the negatives.
    pub fn by_class(&self, rows: &[usize]) -> [Vec<usize>; 2] {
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
