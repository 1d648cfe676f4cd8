//! A file of test rows, set after the training rows.

use std::collections::{HashMap, HashSet};

use steelyard_data::{Column, Labels, Matrix, OverBudget, Spelling};
use steelyard_dissimilarity::{Layout, StoredMatrix};
use steelyard_formats::{
    Loaded, LoadedMatrix, Prototype, ReadOptions, Source, read_labelled,
    read_labelled_dissimilarities,
};
use steelyard_model::DriftCheck;

use super::{Dataset, Objects, refuse_new_labels};
use crate::Error;

impl Dataset {
    /// These rows followed by those of a file, on which alone a comparison then tests.
    ///
    /// The file is read as the training file was. For a matrix, it has the test objects'
    /// dissimilarities to the training objects. `labels` is a file of the test labels, if they have
    /// their own.
    ///
    /// # Errors
    /// If these rows are not from a file, or the test file lacks a column or a class.
    pub fn with_test_file(&self, source: &Source, labels: Option<Source>) -> Result<Self, Error> {
        let mut options = self.read_options.clone().unwrap_or_default();
        if self.labels.codes().is_some() {
            options.model_classes =
                self.labels.class_names().into_iter().map(str::to_owned).collect();
        }
        let mut notices = self.notices.clone();
        let (objects, test) = match &self.objects {
            Objects::TableFile(training) => {
                let test = read_table(source, labels, training, options.clone())?;
                let (table, test_table) = (training.dataset.table(), test.dataset.table());
                let mut drift = DriftCheck::against(table);
                drift.observe(test_table);
                notices.extend(test.notices.iter().cloned());
                notices.extend(
                    drift.findings().iter().map(|drift| format!("{}: {drift}", source.name())),
                );
                // The test file's columns have the training levels first, so all codes keep their meaning.
                (Objects::Table(table.followed_by(test_table)?), test)
            }
            Objects::MatrixFile(training) => {
                let test = read_matrix(source, labels, training, options.clone())?;
                notices.extend(test.notices.iter().cloned());
                (Objects::Matrix(extended(&training.matrix, &test, options.max_memory)?), test)
            }
            _ => {
                return Err(Error::input(
                    "these rows are not from a file; add the test rows to them, and use with_test_rows",
                ));
            }
        };
        refuse_new_labels(source, &test.classes, &self.classes_in_file())?;
        let names = self
            .table_file()
            .map(|file| &file.group_names)
            .or(self.matrix_file().map(|file| &file.group_names));
        let groups =
            self.groups().zip(names).map(|(groups, names)| joined_groups(groups, names, &test));
        let test = test.dataset;
        check_classes(source, test.labels())?;

        let joined =
            |first: Option<&[f64]>, second: Option<&[f64]>| Some([first?, second?].concat());
        Ok(Self {
            groups,
            groups_copies: self.groups_copies,
            verbatim: self.verbatim.clone(),
            times: joined(self.times.as_deref(), test.times()),
            weights: joined(self.weights(), test.weights()),
            costs: self.costs.clone(),
            monotone: self.monotone.clone(),
            gap: self.gap,
            test_rows: test.labels().rows(),
            label_column: self.label_column.clone(),
            read_options: Some(options),
            notices,
            trust: self.trust.clone(),
            ..Self::new(objects, self.labels.followed_by(test.labels())?)
        })
    }
}

/// The training rows' groups, which have these `names`, and then the test rows'.
fn joined_groups(training: &[usize], names: &[String], test: &Loaded) -> Vec<usize> {
    let known: HashMap<&String, usize> = names.iter().zip(0..).collect();
    let group_of = |row: usize| match test.dataset.groups() {
        Some(groups) => {
            known.get(&test.group_names[groups[row]]).copied().unwrap_or(names.len() + groups[row])
        }
        None => names.len() + row,
    };
    training.iter().copied().chain((0..test.dataset.labels().rows()).map(group_of)).collect()
}

fn class_names(labels: &Labels) -> (&str, &str) {
    (labels.name(true), labels.name(false))
}

fn read_table(
    source: &Source,
    labels: Option<Source>,
    training: &Loaded,
    mut options: ReadOptions,
) -> Result<Loaded, Error> {
    let table = training.dataset.table();
    // Columns are taken by name, so these need not be in the test file.
    options.drop.clear();
    options.categorical.clear();
    options.text.clear();
    options.trust = Default::default();
    options.id = None;
    options.keep_sparse = table.sparse_cells().is_some();
    if labels.is_none() {
        options.label = Some(training.label_column.clone());
    }
    options.labels = labels;
    let with_stand_ins = |(index, column): (usize, &Column)| {
        let cells = (0..table.rows()).map(|row| table.cell(row, index));
        column
            .clone()
            .or_with_infinities(|| table.sparse_cells().is_none().then(|| Spelling::beyond(cells)))
    };
    let columns: Vec<Column> = table.columns().iter().enumerate().map(with_stand_ins).collect();
    Ok(read_labelled(source, &columns, class_names(training.dataset.labels()), &options)?)
}

/// The test objects' dissimilarities to every training object.
fn read_matrix(
    source: &Source,
    labels: Option<Source>,
    training: &LoadedMatrix,
    mut options: ReadOptions,
) -> Result<Loaded, Error> {
    // Without IDs, the training labels would be given to the test objects by position.
    let by_id = options.labels.clone().filter(|_| training.ids.is_some());
    let has_own_labels = labels.is_some();
    let no_labels = "a matrix has no labels of its own; give the test objects' with --test-labels";
    let labels = labels.or(by_id).ok_or_else(|| Error::input(no_labels))?;
    let prototype = |(object, &index): (usize, &usize)| Prototype {
        index,
        id: training.ids.as_ref().map(|ids| ids[object].clone()),
    };
    let columns: Vec<Prototype> = training.file_rows.iter().enumerate().map(prototype).collect();
    options.model_conversion.clone_from(&training.conversion);
    let classes = class_names(&training.labels);
    let objects = training.objects_in_file;
    let test = match read_labelled_dissimilarities(
        source, &labels, &columns, objects, classes, &options,
    ) {
        Ok(test) => test,
        Err(cause) if has_own_labels => return Err(cause.into()),
        Err(cause) => {
            let remedy =
                "if the test objects' labels are in another file, name it with --test-labels";
            return Err(Error::input(format!("{cause}; {remedy}")));
        }
    };

    let trained_on: HashSet<&String> = training.ids.iter().flatten().collect();
    if let Some(id) = test.ids.iter().flatten().find(|id| trained_on.contains(id)) {
        return Err(Error::input(format!(
            "{}: '{id}' is a training object too; test on other objects, whose labels --test-labels may give",
            source.name()
        )));
    }
    Ok(test)
}

fn check_classes(source: &Source, labels: &Labels) -> Result<(), Error> {
    if labels.class_sizes().iter().filter(|&&rows| rows > 0).count() >= 2 {
        return Ok(());
    }
    let problem = match labels.class_count() {
        2 => format!(
            "no row has class '{}'; judging needs both classes",
            labels.class_names()[usize::from(labels.positives() > 0)]
        ),
        _ => "its rows are all of one class; judging needs two or more".to_owned(),
    };
    Err(Error::input(format!("{}: {problem}", source.name())))
}

/// A square with the test objects last. Their columns are zeros, since no test object is ever a
/// prototype or a neighbour.
fn extended(
    training: &StoredMatrix<'_>,
    test: &Loaded,
    max_memory: u64,
) -> Result<StoredMatrix<'static>, Error> {
    let known = training.objects();
    let new = test.dataset.table().cells();
    let objects = known + new.rows();
    let what = || format!("a matrix of {objects} training and test objects");
    OverBudget::check(8.0 * (objects as f64).powi(2), max_memory, what).map_err(|excess| {
        Error::input(format!("{excess}; use --save and then evaluate, or raise --max-memory"))
    })?;
    let entry = |row: usize, column: usize| match row.checked_sub(known) {
        _ if column >= known => 0.0,
        None => training.get(row, column),
        Some(new_row) => new.row(new_row)[column],
    };
    let entries = Matrix::from_fn(objects, objects, entry).into_values();
    Ok(StoredMatrix::new(entries, objects, Layout::Rows)?)
}
