//! Nothing learns from test rows, and the shortcuts of `compare` equal a plain loop over splits.

use approx::assert_abs_diff_eq;
use steelyard::data::{Dataset, Labels, Matrix, Table};
use steelyard::datasets::Example;
use steelyard::experiment::{
    Method, Metric, Model, Pipeline, Problem, Settings, Space, Splitting, Study,
};
use steelyard::formats::{ReadOptions, Source, read_dataset};
use steelyard::metrics::{Confusion, auc};
use steelyard_tests::{Desk, arm};

use crate::compare::{METHODS, MODELS};

pub(crate) fn example(name: &str) -> Dataset<'static> {
    let example = Example::named(name).unwrap();
    let mut options = ReadOptions::default();
    options.positive = Some(example.positive.into());
    read_dataset(&Source::bytes(name, example.csv().unwrap().into()), &options).unwrap().dataset
}

pub(crate) fn pipelines(models: &str, methods: &str, settings: &Settings) -> Vec<Pipeline> {
    let mut all = Vec::new();
    for model in Model::list(models).unwrap() {
        let suited = Method::list(methods).unwrap().into_iter().filter(|m| model.check(m).is_ok());
        all.extend(suited.map(|method| Pipeline::new(model.clone(), method, *settings)));
    }
    all
}

#[test]
fn a_test_rows_score_ignores_the_other_test_rows_and_their_labels() {
    let dataset = example("haberman");
    let (cells, classes) = (dataset.table().cells(), dataset.labels().is_positive());
    let (test, training): (Vec<usize>, Vec<usize>) =
        (0..cells.rows()).partition(|row| row % 2 == 0);
    let version = |is_spoilt: bool| {
        let spoils = |row: usize| is_spoilt && row % 4 == 2;
        let cell = |row: usize, column: usize| match (row + column) % 17 {
            0 => f64::NAN,
            _ if spoils(row) => 1e4 * row as f64,
            _ => cells.row(row)[column],
        };
        let table = Table::numeric(Matrix::from_fn(cells.rows(), cells.columns(), cell)).unwrap();
        (table, Labels::new((0..cells.rows()).map(|row| classes[row] != spoils(row)).collect()))
    };
    let versions = [version(false), version(true)];
    for (space, models) in
        [(Space::Features, MODELS), (Space::Dissimilarity, "fisher:ridge=auto,knn")]
    {
        let mut settings = Settings::default();
        settings.space = Some(space);
        for pipeline in pipelines(models, METHODS, &settings) {
            let [clean, spoilt] = versions.each_ref().map(|(table, labels)| {
                let problem = Problem::table(table, labels).unwrap();
                let found = pipeline.evaluate(&problem, &training, &test).unwrap();
                Vec::from_iter(found.scores.into_iter().zip(found.is_positive).step_by(2))
            });
            assert_eq!(clean, spoilt, "{pipeline:?}");
        }
    }
}

#[test]
fn moments_by_subtraction_equal_a_fresh_fit_even_with_an_outlier() {
    let dataset = example("haberman");
    let (cells, labels) = (dataset.table().cells(), dataset.labels());
    for outlier in [1.0, 999_999_999.0] {
        // The last column is constant wherever row 7 is held out.
        let cell = |row: usize, column: usize| match (row, column) {
            (3, 0) => outlier,
            (_, 3) => f64::from(row == 7),
            _ => cells.row(row)[column],
        };
        let table = Table::numeric(Matrix::from_fn(cells.rows(), 4, cell)).unwrap();
        let problem = Problem::table(&table, labels).unwrap();
        let (models, methods) = ("lda,diagonal-lda,qda:ridge=0.01", "none,weight");
        let study = Study::new(Model::list(models).unwrap(), Method::list(methods).unwrap());
        let found = study.run(&problem).unwrap();
        for (pipeline, arm) in pipelines(models, methods, &study.settings).iter().zip(found.results)
        {
            for (number, split) in study.splitting.splits(&problem, 0).unwrap().enumerate() {
                let plain = pipeline.evaluate(&problem, &split.training, &split.test).unwrap();
                let truth = Vec::from_iter(split.test.iter().map(|&row| labels.is_positive()[row]));
                let called = Vec::from_iter(plain.is_positive.iter().copied().map(f64::from));
                let error = Confusion::at_cut(&called, &truth, 0.5).unwrap().error().unwrap();
                let fast = |metric: Metric| arm.metrics[&metric].values[number].unwrap();
                assert_abs_diff_eq!(fast(Metric::Error), error, epsilon = 1e-12);
                let area = auc(&plain.scores, &truth).unwrap();
                assert_abs_diff_eq!(fast(Metric::Auc), area, epsilon = 1e-12);
            }
        }
    }
}

#[test]
fn folds_are_stratified_and_keep_groups_whole() {
    let dataset = example("ecoli");
    let (problem, is_positive) =
        (Problem::dataset(&dataset).unwrap(), dataset.labels().is_positive());
    let splitting = Splitting::Folds { folds: 5, repeats: 1 };
    let mut tested = Vec::new();
    for split in splitting.splits(&problem, 0).unwrap() {
        assert_eq!(split.test.iter().filter(|&&row| is_positive[row]).count(), 35 / 5);
        assert_eq!(split.test.len() + split.training.len(), 336);
        tested.extend(split.test);
    }
    tested.sort_unstable();
    assert_eq!(tested, Vec::from_iter(0..336));

    let groups = Vec::from_iter((0..336).map(|row| row * row % 53));
    let problem = problem.with_groups(&groups).unwrap();
    for splitting in [splitting, Splitting::Holdout { holdout: 0.25, repeats: 20 }] {
        for split in splitting.splits(&problem, 0).unwrap() {
            assert!(split.test.iter().any(|&row| is_positive[row]));
            let is_apart = |&a: &usize| split.training.iter().all(|&b| groups[a] != groups[b]);
            assert!(split.test.iter().all(is_apart));
        }
    }
}

#[test]
fn grouping_stops_a_patients_rows_from_vouching_for_each_other() {
    let desk = Desk::default();
    let row =
        |row: usize| format!("p{0},{0},{1}\n", row / 4, u8::from((row / 4).is_multiple_of(4)));
    desk.write("visits.csv", format!("patient,x,class\n{}", String::from_iter((0..240).map(row))));
    let tpr = |flag: &str| {
        let command = format!("steelyard compare visits.csv --models knn --methods none {flag}");
        arm(&desk.json(&command), "knn", "none")["metrics"]["tpr"]["mean"].as_f64().unwrap()
    };
    // A positive patient's neighbours are all negative.
    assert!(tpr("--drop patient") > 0.9);
    assert!(tpr("--group patient") < 0.1);
}
