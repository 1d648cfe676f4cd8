//! The rows of `compare --test`, set after the training rows.

use std::path::Path;

use steelyard::data::Dataset;
use steelyard::experiment::Problem;
use steelyard::formats::{Loaded, ReadOptions, Source, read_labelled};
use steelyard::pipeline::DriftCheck;

use crate::failure::{Failure, Outcome};

pub(crate) struct WithTestRows {
    dataset: Dataset<'static>,
    times: Option<Vec<f64>>,
    weights: Option<Vec<f64>>,
    test_rows: usize,
    pub(crate) notices: Vec<String>,
}

fn joined<T: Clone>(first: Option<&[T]>, second: Option<&[T]>) -> Option<Vec<T>> {
    Some([first?, second?].concat())
}

impl WithTestRows {
    /// `options` are those with which `training` was read.
    pub(crate) fn read(path: &Path, training: &Loaded, mut options: ReadOptions) -> Outcome<Self> {
        let (table, labels) = (training.dataset.table(), training.dataset.labels());
        // Columns are taken by name, so these need not be in the test file.
        (options.drop, options.categorical, options.id, options.labels) = Default::default();
        options.keep_sparse = table.sparse_cells().is_some();
        options.label = Some(training.label_column.clone());
        if labels.is_multiclass() {
            options.model_classes = labels.class_names().into_iter().map(str::to_owned).collect();
        }
        let classes = (labels.name(true), labels.name(false));
        let test = read_labelled(&Source::path(path), table.columns(), classes, &options)?;
        let (test_table, test_labels) = (test.dataset.table(), test.dataset.labels());
        if test_labels.class_sizes().iter().filter(|&&rows| rows > 0).count() < 2 {
            let problem = match labels.is_multiclass() {
                true => "its rows are all of one class; judging needs two or more".to_owned(),
                false => format!(
                    "no row has class '{}'; judging needs both classes",
                    labels.name(test_labels.positives() == 0)
                ),
            };
            let problem = format!("{}: {problem}", path.display());
            return Err(Failure::Input(problem));
        }

        // The test file's columns have the training levels first, so all codes keep their meaning.
        let whole = table.followed_by(test_table)?;
        let mut dataset = Dataset::new(whole, labels.followed_by(test_labels)?)?;
        if let (Some(first), Some(second)) = (training.dataset.groups(), test.dataset.groups()) {
            let unused = first.iter().max().map_or(0, |last| last + 1);
            let second = second.iter().map(|group| unused + group);
            dataset = dataset.with_groups(first.iter().copied().chain(second).collect())?;
        }
        let mut check = DriftCheck::against(table);
        check.observe(test_table);
        let drift =
            check.findings().into_iter().map(|drift| format!("{}: {drift}", path.display()));
        Ok(Self {
            dataset,
            times: joined(training.times.as_deref(), test.times.as_deref()),
            weights: joined(training.weights.as_deref(), test.weights.as_deref()),
            test_rows: test_table.rows(),
            notices: test.notices.iter().cloned().chain(drift).collect(),
        })
    }

    pub(crate) fn problem(&self) -> Outcome<Problem<'_>> {
        let mut problem = Problem::dataset(&self.dataset)?.with_test_rows(self.test_rows)?;
        if let Some(times) = &self.times {
            problem = problem.with_times(times)?;
        }
        Ok(self.weights.as_ref().map_or(Ok(problem), |weights| problem.with_weights(weights))?)
    }
}
