//! Nothing learns from test rows, and the shortcuts of `compare` equal a plain loop over splits.

use approx::assert_abs_diff_eq;
use steelyard::data::{Column, Dataset, Labels, Matrix, Table};
use steelyard::datasets::Example;
use steelyard::experiment::{
    Method, Metric, Model, Pipeline, Problem, Prune, Settings, Space, Splitting, Study,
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
        let suits = |method: &Method| {
            let needs_columns = method.to_string().starts_with("forward");
            let votes_directly =
                settings.space == Some(Space::Direct) && model.to_string().starts_with("knn");
            model.check(method).is_ok()
                && (!needs_columns || (settings.prune == Prune::Columns && !votes_directly))
        };
        let suited = Method::list(methods).unwrap().into_iter().filter(suits);
        all.extend(suited.map(|method| Pipeline::new(model.clone(), method, *settings)));
    }
    all
}

/// Haberman's rows with gaps and a category. `spoil` changes the cells and labels of half the test
/// rows, and gives them a category of their own.
fn with_test_rows(spoil: fn(usize) -> bool) -> (Table<'static>, Labels) {
    let dataset = example("haberman");
    let (cells, classes) = (dataset.table().cells(), dataset.labels().is_positive());
    let cell = |row: usize, column: usize| match column {
        _ if (row + column).is_multiple_of(17) => f64::NAN,
        3 if spoil(row) => 3.0,
        3 => (row % 3) as f64,
        _ if spoil(row) => 1e4 * row as f64,
        _ => cells.row(row)[column],
    };
    let mut columns = dataset.table().columns().to_vec();
    columns.push(Column::categorical("site", ["a", "b", "c", "new"].map(String::from).to_vec()));
    let table = Table::new(columns, Matrix::from_fn(cells.rows(), 4, cell)).unwrap();
    (table, Labels::new((0..cells.rows()).map(|row| classes[row] != spoil(row)).collect()))
}

#[track_caller]
fn assert_no_leak(pipelines: Vec<Pipeline>, groups: Option<&[usize]>) {
    let versions = [with_test_rows(|_| false), with_test_rows(|row| row % 4 == 2)];
    let (test, training): (Vec<usize>, Vec<usize>) = (0..306).partition(|row| row % 2 == 0);
    for pipeline in pipelines {
        let [clean, spoilt] = versions.each_ref().map(|(table, labels)| {
            let problem = Problem::table(table, labels).unwrap();
            let problem = groups.map_or(problem, |groups| problem.with_groups(groups).unwrap());
            let found = pipeline.evaluate(&problem, &training, &test).unwrap();
            let probabilities = found.probabilities.unwrap_or(found.scores.clone());
            let rows = found.scores.into_iter().zip(probabilities).zip(found.is_positive);
            Vec::from_iter(rows.step_by(2))
        });
        assert_eq!(clean, spoilt, "{pipeline:?}");
    }
}

pub(crate) fn settings_in(space: Space, prune: Prune) -> Settings {
    let mut settings = Settings::default();
    (settings.space, settings.prune) = (Some(space), prune);
    settings
}

#[test]
fn a_test_rows_score_ignores_the_other_test_rows_and_their_labels() {
    assert_no_leak(pipelines(&MODELS, &METHODS, &Settings::default()), None);
}

#[test]
fn no_space_and_no_pruning_lets_test_rows_in() {
    for space in [Space::Dissimilarity, Space::Direct] {
        for prune in [Prune::Rows, Prune::Columns, Prune::Both] {
            let settings = settings_in(space, prune);
            assert_no_leak(pipelines("fisher:ridge=auto,knn", &METHODS, &settings), None);
        }
    }
}

#[test]
fn tuning_among_groups_lets_no_test_rows_in() {
    let groups = Vec::from_iter((0..306).map(|row| row % 40));
    let methods = "tuned,smote+tuned";
    assert_no_leak(pipelines(&MODELS, methods, &Settings::default()), Some(&groups));
}

/// Each patient has four like rows and a class that says nothing of the others'. Validating on a
/// patient's own rows would choose a small ridge, and a cut that trusts the nearest neighbour.
#[test]
fn inner_folds_keep_groups_whole() {
    let noise =
        |patient: usize, column: usize| ((patient * 37 + column * 101) as f64).powi(2).sin();
    let cell = |row: usize, column: usize| noise(row / 4, column) + 0.01 * noise(row, column + 99);
    let table = Table::numeric(Matrix::from_fn(160, 60, cell)).unwrap();
    let labels = Labels::new((0..160).map(|row| (row / 4) % 4 == 0).collect());
    let groups = Vec::from_iter((0..160).map(|row| row / 4));
    let by_rows = Problem::table(&table, &labels).unwrap();
    let by_groups = by_rows.with_groups(&groups).unwrap();
    let fit = |model: &str, method: &str, problem: &Problem<'_>| {
        pipelines(model, method, &Settings::default())[0].fit(problem).unwrap()
    };

    let spread = |problem: &Problem<'_>| {
        let scores = fit("fisher:ridge=auto", "none", problem).predict(&table).unwrap().scores;
        scores[0] - scores[4]
    };
    // A fit that interpolates scores the classes 1 and −1.
    assert!(spread(&by_rows) > 1.9 && spread(&by_groups) < 1.0);

    // Where misses are dear, the cut lies just below the lowest positive. That is far lower if a
    // positive cannot find its patient's other rows.
    let mut settings = Settings::default();
    settings.aim = steelyard::Aim::Cost(1000.0);
    let cut =
        |problem: &Problem<'_>| pipelines("knn", "tuned", &settings)[0].fit(problem).unwrap().cut();
    assert!(cut(&by_groups) < cut(&by_rows));
}

/// `compare` scores from shared caches, and `predict` from a saved model.
#[test]
fn compares_scores_are_those_of_fit_and_then_predict() {
    let (table, labels) = with_test_rows(|_| false);
    let problem = Problem::table(&table, &labels).unwrap();
    let part = |rows: &[usize]| {
        let labels = Labels::new(rows.iter().map(|&row| labels.is_positive()[row]).collect());
        (Table::new(table.columns().to_vec(), table.cells().select(rows)).unwrap(), labels)
    };
    // Random steps and tied distances would differ, as each fit has its own random stream.
    let cases = [
        (Settings::default(), "lda,qda:ridge=0.01,best-linear,logistic,fisher:ridge=auto"),
        (settings_in(Space::Dissimilarity, Prune::Rows), "fisher:ridge=1"),
    ];
    for (settings, models) in cases {
        let mut study =
            Study::new(Model::list(models).unwrap(), Method::list("none,weight").unwrap());
        study.splitting = Splitting::Holdout { holdout: 0.3, repeats: 1 };
        (study.settings, study.keep_scores) = (settings, true);
        let split = study.splitting.splits(&problem, 0).unwrap().next().unwrap();
        let ((training, classes), (test, _)) = (part(&split.training), part(&split.test));
        let arms = study.run(&problem).unwrap().results;
        for (pipeline, arm) in pipelines(models, "none,weight", &settings).iter().zip(arms) {
            let fitted = pipeline.fit(&Problem::table(&training, &classes).unwrap()).unwrap();
            let (saved, compared) = (fitted.predict(&test).unwrap(), arm.held_out.unwrap());
            assert_abs_diff_eq!(saved.scores[..], compared.scores[..], epsilon = 1e-8);
            let probabilities = saved.probabilities.unwrap_or_default();
            assert_abs_diff_eq!(probabilities[..], compared.probabilities[..], epsilon = 1e-8);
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
