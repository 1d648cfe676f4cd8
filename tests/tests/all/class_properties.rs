//! What holds for every model and method on many classes.

use approx::assert_abs_diff_eq;
use rand::RngExt;
use steelyard::data::{Labels, Matrix, Seed, Table};
use steelyard::experiment::{
    Fitted, Method, Metric, Model, Pipeline, Predictions, Problem, Prune, Settings, Splitting,
    Study,
};

/// Each class lies higher in a column of its own. Rows of the classes alternate until one runs out.
fn rows(sizes: &[usize]) -> (Table<'static>, Vec<usize>) {
    let turns = 0..sizes.iter().copied().max().unwrap();
    let codes: Vec<usize> =
        turns.flat_map(|turn| (0..sizes.len()).filter(move |&class| turn < sizes[class])).collect();
    let mut random = Seed::new(7).stream();
    let x = Matrix::from_fn(codes.len(), 4, |row, column| {
        random.random_range(0.0..2.0) + f64::from(codes[row] == column)
    });
    (Table::numeric(x).unwrap(), codes)
}

fn labels(codes: &[usize], names: &[&str]) -> Labels {
    Labels::multiclass(codes.to_vec(), names.iter().map(|name| name.to_string()).collect()).unwrap()
}

fn fit(model: &str, method: &str, table: &Table<'_>, labels: &Labels) -> Fitted {
    let mut settings = Settings::default();
    if method.starts_with("forward") {
        settings.prune = Prune::Columns;
    }
    let pipeline = Pipeline::new(model.parse().unwrap(), method.parse().unwrap(), settings);
    pipeline
        .fit(&Problem::table(table, labels).unwrap())
        .unwrap_or_else(|error| panic!("{model} {method}: {error}"))
}

fn predict(model: &str, method: &str, table: &Table<'_>, labels: &Labels) -> Predictions {
    fit(model, method, table, labels).predict(table).unwrap()
}

/// Every model as it is, and every method with LDA.
fn arms() -> Vec<(&'static str, &'static str)> {
    let models =
        Model::catalogue().flat_map(|help| help.examples).filter(|&&model| model != "best-linear");
    let methods = Method::catalogue().flat_map(|help| help.examples);
    let others = [
        ("knn", "calibrate+threshold"),
        ("fisher", "tuned"),
        ("distance-ridge:n=30", "smote+calibrate"),
    ];
    models
        .map(|&model| (model, "none"))
        .chain(methods.map(|&method| ("lda", method)))
        .chain(others)
        .collect()
}

#[test]
fn renaming_and_reordering_classes_permutes_the_result() {
    let (table, codes) = rows(&[30, 12, 30, 18]);
    let turned: Vec<usize> = codes.iter().map(|code| (code + 1) % 4).collect();
    let (first, second) =
        (labels(&codes, &["a", "b", "c", "d"]), labels(&turned, &["D", "A", "B", "C"]));
    let (first, second) = (first.rarest_first(), second.rarest_first());
    for (model, method) in arms() {
        let [ours, theirs] = [&first, &second].map(|labels| fit(model, method, &table, labels));
        assert_eq!(ours.classes().concat().to_uppercase(), theirs.classes().concat());
        assert_eq!(ours.predict(&table), theirs.predict(&table), "{model} {method}");
    }
}

#[test]
fn probabilities_sum_to_one_and_a_saved_model_predicts_alike() {
    let (table, codes) = rows(&[12, 18, 40]);
    let labels = labels(&codes, &["a", "b", "c"]);
    for (model, method) in arms() {
        let fitted = fit(model, method, &table, &labels);
        let found = fitted.predict(&table).unwrap();
        assert_eq!(
            Fitted::from_json(fitted.to_json().as_bytes()).unwrap().predict(&table).unwrap(),
            found
        );
        let classes = found.classes.unwrap();
        let right = classes
            .predicted
            .iter()
            .zip(&codes)
            .filter(|(predicted, truth)| predicted == truth)
            .count();
        assert!(3 * right > codes.len(), "{model} {method}: {right}");
        for row in classes.probabilities().iter().flat_map(|all| all.values().chunks(3)) {
            assert_abs_diff_eq!(row.iter().sum::<f64>(), 1.0, epsilon = 1e-12);
        }
    }
}

#[test]
fn two_classes_by_the_general_path_equal_the_two_class_path() {
    let (table, codes) = rows(&[20, 55]);
    let (general, two) =
        (labels(&codes, &["p", "n"]), Labels::new(codes.iter().map(|&code| code == 0).collect()));
    // Where several cuts do equally well on inner folds, tuning may take another of them.
    for (model, method) in arms().into_iter().filter(|(_, method)| !method.contains("tuned")) {
        let [ours, theirs] = [&general, &two].map(|labels| predict(model, method, &table, labels));
        assert_eq!(ours.is_positive, theirs.is_positive, "{model} {method}");
        let gaps = ours
            .probabilities
            .iter()
            .flatten()
            .zip(theirs.probabilities.iter().flatten())
            .map(|(a, b)| (a - b).abs());
        let gap = gaps.fold(0.0, f64::max);
        assert!(gap < 1e-6, "{model} {method}: {gap}");
    }

    let study = Study::new(Model::list("lda").unwrap(), Method::list("threshold,under").unwrap());
    let [ours, theirs] =
        [&general, &two].map(|labels| study.run(&Problem::table(&table, labels).unwrap()).unwrap());
    for (ours, theirs) in ours.results.iter().zip(&theirs.results) {
        for metric in [
            Metric::Auc,
            Metric::BalancedAccuracy,
            Metric::Error,
            Metric::Gmean,
            Metric::Brier,
            Metric::LogLoss,
        ] {
            assert_abs_diff_eq!(
                ours.mean(metric).unwrap(),
                theirs.mean(metric).unwrap(),
                epsilon = 1e-9
            );
        }
    }
}

#[test]
fn weighting_is_corrected_back_to_the_shares_of_the_rows() {
    // Equal spreads about the means leave the pooled covariance in proportion, whatever the weights.
    let x = Matrix::from_fn(14, 1, |row, _| if row % 2 == 0 { -1.0 } else { 1.0 });
    let codes: Vec<usize> =
        (0..14).map(|row| usize::from(row >= 2) + usize::from(row >= 6)).collect();
    let found =
        predict("lda", "weight", &Table::numeric(x).unwrap(), &labels(&codes, &["a", "b", "c"]));
    let shares = [2.0 / 14.0, 4.0 / 14.0, 8.0 / 14.0];
    assert_abs_diff_eq!(
        found.classes.unwrap().probabilities().unwrap().row(0),
        &shares[..],
        epsilon = 1e-12
    );
}

#[test]
fn tiny_and_late_classes_give_figures_under_every_kind_of_split() {
    let (table, codes) = rows(&[1, 3, 25, 40]);
    let labels = labels(&codes, &["one", "three", "some", "most"]);
    let groups: Vec<usize> = (0..codes.len()).map(|row| row % 12).collect();
    // The tiny classes come last.
    let times: Vec<f64> = (0..codes.len()).map(|row| -(row as f64)).collect();
    let plain = Problem::table(&table, &labels).unwrap();
    let models = Model::list("lda,logistic:l2=auto,knn,boost:trees=10,distance-ridge").unwrap();
    let mut study = Study::new(models, Method::list("none,tuned,smote,wilson:hard").unwrap());
    let (folds, holdout) = (
        Splitting::Folds { folds: 4, repeats: 1 },
        Splitting::Holdout { holdout: 0.3, repeats: 2 },
    );
    for (problem, splitting) in [
        (plain, folds),
        (plain, holdout),
        (plain.with_groups(&groups).unwrap(), folds),
        (plain.with_times(&times).unwrap(), folds),
    ] {
        study.splitting = splitting;
        let comparison = study.run(&problem).unwrap();
        for arm in &comparison.results {
            let means = [Metric::Auc, Metric::BalancedAccuracy]
                .map(|metric| arm.mean(metric).unwrap_or(f64::NAN));
            assert!(
                means.iter().all(|mean| mean.is_finite()),
                "{} {}: {:?}",
                arm.model,
                arm.method,
                arm.reason
            );
        }
        let expected = comparison.recommendation.unwrap().expected[&Metric::BalancedAccuracy];
        assert!(expected.low < expected.estimate && expected.estimate < expected.high);
    }

    let grouped = plain.with_groups(&groups).unwrap();
    for split in folds.splits(&grouped, 0).unwrap() {
        assert!(split.test.iter().all(|&row| codes[row] >= 2));
        assert!(
            split
                .training
                .iter()
                .all(|&row| split.test.iter().all(|&tested| groups[tested] != groups[row]))
        );
    }
}
