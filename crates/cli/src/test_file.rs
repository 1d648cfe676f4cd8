//! The rows of `compare --test`, set after the training rows.

use std::collections::HashSet;
use std::path::Path;

use steelyard::data::{Dataset, Labels, Matrix, OverBudget};
use steelyard::dissimilarity::{Layout, StoredMatrix};
use steelyard::experiment::Problem;
use steelyard::formats::{
    Loaded, LoadedMatrix, Prototype, ReadOptions, Source, read_labelled,
    read_labelled_dissimilarities,
};
use steelyard::pipeline::DriftCheck;

use crate::failure::{Failure, Outcome};
use crate::input::Data;

pub(crate) struct WithTestRows {
    objects: Objects,
    groups: Option<Vec<usize>>,
    times: Option<Vec<f64>>,
    weights: Option<Vec<f64>>,
    test_rows: usize,
    pub(crate) notices: Vec<String>,
}

enum Objects {
    Table(Dataset<'static>),
    Matrix(StoredMatrix<'static>, Labels),
}

impl WithTestRows {
    /// `options` are those with which `training` was read. `labels` is a file of the test labels.
    pub(crate) fn read(
        path: &Path,
        labels: Option<&Path>,
        training: &Data,
        mut options: ReadOptions,
    ) -> Outcome<Self> {
        if training.labels().is_multiclass() {
            options.model_classes =
                training.labels().class_names().into_iter().map(str::to_owned).collect();
        }
        let labels = labels.map(Source::path);
        let mut test = match training {
            Data::Table(training) => read_table(path, labels, training, options.clone())?,
            Data::Matrix(training) => read_matrix(path, labels, training, options.clone())?,
        };
        check_classes(path, test.dataset.labels())?;

        let (test_table, mut notices) = (test.dataset.table(), std::mem::take(&mut test.notices));
        let labels = training.labels().followed_by(test.dataset.labels())?;
        let (objects, training_groups) = match training {
            Data::Table(training) => {
                let table = training.dataset.table();
                let mut check = DriftCheck::against(table);
                check.observe(test_table);
                notices.extend(
                    check
                        .findings()
                        .into_iter()
                        .map(|drift| format!("{}: {drift}", path.display())),
                );
                // The test file's columns have the training levels first, so all codes keep their meaning.
                (
                    Objects::Table(Dataset::new(table.followed_by(test_table)?, labels)?),
                    training.dataset.groups(),
                )
            }
            Data::Matrix(training) => {
                let matrix = extended(&training.matrix, &test, options.max_memory)?;
                (Objects::Matrix(matrix, labels), training.groups.as_deref())
            }
        };
        let groups = training_groups.zip(test.dataset.groups()).map(|(first, second)| {
            let unused = first.iter().max().map_or(0, |last| last + 1);
            first.iter().copied().chain(second.iter().map(|group| unused + group)).collect()
        });
        let joined =
            |first: Option<&[f64]>, second: Option<&[f64]>| Some([first?, second?].concat());
        Ok(Self {
            objects,
            groups,
            times: joined(training.times(), test.times.as_deref()),
            weights: joined(training.weights(), test.weights.as_deref()),
            test_rows: test_table.rows(),
            notices,
        })
    }

    pub(crate) fn problem(&self) -> Outcome<Problem<'_>> {
        let mut problem = match &self.objects {
            Objects::Table(dataset) => Problem::dataset(dataset)?,
            Objects::Matrix(matrix, labels) => Problem::matrix(matrix, labels)?,
        };
        problem = problem.with_test_rows(self.test_rows)?;
        if let Some(groups) = &self.groups {
            problem = problem.with_groups(groups)?;
        }
        if let Some(times) = &self.times {
            problem = problem.with_times(times)?;
        }
        Ok(self.weights.as_ref().map_or(Ok(problem), |weights| problem.with_weights(weights))?)
    }
}

fn class_names(labels: &Labels) -> (&str, &str) {
    (labels.name(true), labels.name(false))
}

fn read_table(
    path: &Path,
    labels: Option<Source>,
    training: &Loaded,
    mut options: ReadOptions,
) -> Outcome<Loaded> {
    let table = training.dataset.table();
    // Columns are taken by name, so these need not be in the test file.
    (options.drop, options.categorical, options.id) = Default::default();
    options.keep_sparse = table.sparse_cells().is_some();
    if labels.is_none() {
        options.label = Some(training.label_column.clone());
    }
    options.labels = labels;
    Ok(read_labelled(
        &Source::path(path),
        table.columns(),
        class_names(training.dataset.labels()),
        &options,
    )?)
}

/// The test objects' dissimilarities to every training object.
fn read_matrix(
    path: &Path,
    labels: Option<Source>,
    training: &LoadedMatrix,
    mut options: ReadOptions,
) -> Outcome<Loaded> {
    // Without IDs, the training labels would be given to the test objects by position.
    let by_id = options.labels.clone().filter(|_| training.ids.is_some());
    let has_own_labels = labels.is_some();
    let labels = labels.or(by_id).ok_or_else(|| Failure::Input(NO_LABELS.into()))?;
    let prototype = |(place, &index): (usize, &usize)| Prototype {
        index,
        id: training.ids.as_ref().map(|ids| ids[place].clone()),
    };
    let columns: Vec<Prototype> = training.file_rows.iter().enumerate().map(prototype).collect();
    options.model_conversion.clone_from(&training.conversion);
    let (source, classes) = (Source::path(path), class_names(&training.labels));
    let test = read_labelled_dissimilarities(
        &source,
        &labels,
        &columns,
        training.objects_in_file,
        classes,
        &options,
    )
    .map_err(|cause| match has_own_labels {
        true => Failure::from(cause),
        false => Failure::Input(format!(
            "{cause}; if the test objects' labels are in another file, name it with --test-labels"
        )),
    })?;

    let trained_on: HashSet<&String> = training.ids.iter().flatten().collect();
    if let Some(id) = test.ids.iter().flatten().find(|id| trained_on.contains(id)) {
        let problem = format!(
            "'{id}' is a training object too; test on other objects, whose labels --test-labels may give"
        );
        return Err(Failure::Input(format!("{}: {problem}", path.display())));
    }
    Ok(test)
}

const NO_LABELS: &str =
    "a matrix has no labels of its own; give the test objects' with --test-labels";

fn check_classes(path: &Path, labels: &Labels) -> Outcome {
    let problem = match labels.class_sizes().iter().filter(|&&rows| rows > 0).count() {
        2.. => return Ok(()),
        _ if labels.is_multiclass() => {
            "its rows are all of one class; judging needs two or more".to_owned()
        }
        _ => format!(
            "no row has class '{}'; judging needs both classes",
            labels.name(labels.positives() == 0)
        ),
    };
    Err(Failure::Input(format!("{}: {problem}", path.display())))
}

/// A square with the test objects last. Their columns are zeros, since no test object is ever a
/// prototype or a neighbour.
fn extended(
    training: &StoredMatrix<'_>,
    test: &Loaded,
    max_memory: u64,
) -> Outcome<StoredMatrix<'static>> {
    let (known, new) = (training.objects(), test.dataset.table().cells());
    let objects = known + new.rows();
    OverBudget::check(8.0 * (objects as f64).powi(2), max_memory, || {
        format!("a matrix of {objects} training and test objects")
    })
    .map_err(|excess| {
        Failure::Input(format!("{excess}; use --save and then evaluate, or raise --max-memory"))
    })?;
    let entry = |row: usize, column: usize| match row.checked_sub(known) {
        _ if column >= known => 0.0,
        None => training.get(row, column),
        Some(new_row) => new.row(new_row)[column],
    };
    Ok(StoredMatrix::new(
        Matrix::from_fn(objects, objects, entry).into_values(),
        objects,
        Layout::Rows,
    )?)
}
