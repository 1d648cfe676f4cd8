//! The one recommendation, and the models and steps that it chooses among.

use approx::assert_abs_diff_eq;
use steelyard::data::{Column, Dataset, Labels, Matrix, Table};
use steelyard::dissimilarity::{Layout, StoredMatrix};
use steelyard::experiment::{
    Finding, Method, Metric, Model, Predictions, Problem, Settings, Splitting, Study,
};
use steelyard::metrics::log_odds;
use steelyard::stats::Summary;
use steelyard_tests::{Desk, assert_says, noise, shifted};

use crate::leaks::pipelines;

fn default_study() -> Study {
    let mut study = Study::default();
    study.splitting = Splitting::Folds { folds: 5, repeats: 1 };
    study
}

fn predictions(model: &str, method: &str, dataset: &Dataset<'_>, new: &Table<'_>) -> Predictions {
    let pipeline = pipelines(model, method, &Settings::default()).remove(0);
    pipeline.fit(&Problem::dataset(dataset).unwrap()).unwrap().predict(new).unwrap()
}

#[test]
fn a_ring_gets_a_model_that_is_no_line_and_the_released_arms_stay_first() {
    let table = noise(1, 599, 0).table().clone();
    let is_inside =
        |row: usize| table.cells().row(row)[..2].iter().map(|x| x * x).sum::<f64>() < 0.3;
    let labels = Labels::new((0..600).map(is_inside).collect());
    let found = default_study().run(&Problem::table(&table, &labels).unwrap()).unwrap();
    let chosen = found.recommendation.unwrap();
    assert!(
        ["additive", "boost", "distance-ridge", "blend"].contains(&chosen.model.as_str()),
        "{chosen:?}"
    );
    assert!(
        chosen.beats_guessing && chosen.expected[&Metric::BalancedAccuracy].low > 0.85,
        "{chosen:?}"
    );

    let released = ["lda", "logistic"].into_iter().flat_map(|model| {
        ["none", "threshold", "weight", "over", "under", "smote"].map(|method| (model, method))
    });
    assert!(
        found
            .results
            .iter()
            .map(|arm| (arm.model.as_str(), arm.method.as_str()))
            .take(12)
            .eq(released)
    );
}

#[test]
fn on_noise_the_winners_luck_is_taken_off() {
    const TABLES: u64 = 60;
    let mut study = default_study();
    study.models = Model::list("lda,qda,knn,knn:k=9,boost:trees=10").unwrap();
    study.methods = Method::list("under,smote").unwrap();
    study.settings.aim = "auc".parse().unwrap();
    let (mut own, mut expected, mut fooled) = (0.0, 0.0, 0);
    for seed in 0..TABLES {
        let found = study.run(&Problem::dataset(&noise(25, 100, seed)).unwrap()).unwrap();
        own += found.recommended_arm().unwrap().mean(Metric::Auc).unwrap() / TABLES as f64;
        let chosen = found.recommendation.unwrap();
        expected += chosen.expected[&Metric::Auc].estimate / TABLES as f64;
        fooled += u64::from(chosen.beats_guessing);
    }
    assert!(
        own > expected + 0.02 && expected < 0.53 && 20 * fooled <= TABLES,
        "{own}, {expected}, {fooled}"
    );
}

#[test]
fn the_interval_covers_what_the_fitted_model_then_does() {
    let (population, mut study) = (shifted(&[0.6; 4]), default_study());
    study.models = Model::list("lda").unwrap();
    let covered = (0..60).filter(|&seed| {
        let dataset = population.sample(40, 260, seed).unwrap();
        let problem = Problem::dataset(&dataset).unwrap();
        let chosen = study.run(&problem).unwrap().recommendation.unwrap();
        let fitted =
            pipelines(&chosen.model, &chosen.method, &study.settings)[0].fit(&problem).unwrap();
        let slopes =
            Vec::from_iter(fitted.explain().unwrap().terms.iter().map(|term| term.coefficient));
        let auc = chosen.expected[&Metric::Auc];
        (auc.low..auc.high).contains(&population.auc(&slopes).unwrap())
    });
    assert!(covered.count() >= 54);
}

#[test]
fn defaults_suit_the_shape() {
    let repeats = |rows: usize| {
        let (dataset, mut study) = (noise(100, rows - 100, 0), Study::default());
        study.suit_repeats_to(&Problem::dataset(&dataset).unwrap());
        study.splitting
    };
    assert_eq!(
        [2000, 60_000].map(repeats),
        [10, 1].map(|repeats| Splitting::Folds { folds: 5, repeats })
    );

    let wide = shifted(&[0.1; 7000]).sample(6, 14, 0).unwrap();
    let mut study = Study::new(Vec::new(), Method::list("threshold").unwrap());
    study.splitting = Splitting::Holdout { holdout: 0.3, repeats: 1 };
    let found = study.run(&Problem::dataset(&wide).unwrap()).unwrap();
    assert_eq!(found.results[0].model, "lda");

    let (levels, rows) = (7000, 14_000);
    let code = Column::categorical("code", (0..levels).map(|level| level.to_string()).collect());
    let table = Table::new(vec![code], Matrix::from_fn(rows, 1, |row, _| (row % levels) as f64));
    let labels = Labels::new((0..rows).map(|row| row % 10 == 0).collect());
    let many_levels = Dataset::new(table.unwrap(), labels).unwrap();
    let found = study.run(&Problem::dataset(&many_levels).unwrap()).unwrap();
    assert!(matches!(&found.notices[0], Finding::TooSlowForDefaults(models) if models[0] == "lda"));
    assert!(found.recommendation.is_some());
}

#[test]
fn a_blend_of_wide_rows_is_the_mean_log_odds_of_its_parts() {
    let cells = Matrix::from_fn(40, 50, |row, column| ((row * 50 + column) as f64).powi(2).sin());
    let labels = Labels::new((0..40).map(|row| cells.row(row)[0] > 0.3).collect());
    let dataset = Dataset::new(Table::numeric(cells).unwrap(), labels).unwrap();
    let [boost, ridge, blend] = ["boost", "distance-ridge", "blend"].map(|model| {
        let chances = predictions(model, "none", &dataset, dataset.table()).probabilities.unwrap();
        Vec::from_iter(chances.into_iter().map(log_odds))
    });
    let by_hand =
        Vec::from_iter(boost.iter().zip(ridge).map(|(boost, ridge)| (boost + ridge) / 2.0));
    assert_abs_diff_eq!(blend[..], by_hand[..], epsilon = 1e-9);
}

#[test]
fn calibrating_brings_probabilities_near_the_truth() {
    let population = shifted(&[1.0, 1.0]);
    let (dataset, new) =
        (population.sample(150, 1350, 0).unwrap(), population.sample(200, 1800, 1).unwrap());
    // The true log-odds of these normal classes.
    let truth = |row: usize| new.table().cells().row(row).iter().sum::<f64>() - 1.0 + log_odds(0.1);
    let error = |model: &str, method: &str| {
        let chances = predictions(model, method, &dataset, new.table()).probabilities.unwrap();
        (0..2000)
            .map(|row| (chances[row] - steelyard::metrics::probability(truth(row))).abs())
            .sum::<f64>()
            / 2000.0
    };
    for (model, method) in [
        ("logistic", "smote"),
        ("logistic", "smote+calibrate"),
        ("fisher", "calibrate"),
        ("lda", "under+bag"),
        ("distance-ridge:n=50", "none"),
    ] {
        assert!(error(model, method) < 0.03, "{model} with {method}: {}", error(model, method));
    }
}

#[test]
fn a_bag_of_ten_varies_far_less_from_seed_to_seed() {
    let dataset = shifted(&[1.0, 1.0]).sample(50, 950, 0).unwrap();
    let spread = |method: &str| {
        let slope = |seed: u64| {
            let mut settings = Settings::default();
            settings.seed = seed;
            let fitted =
                pipelines("lda", method, &settings)[0].fit(&Problem::dataset(&dataset).unwrap());
            fitted.unwrap().explain().unwrap().terms[0].coefficient
        };
        Summary::of(&Vec::from_iter((0..40).map(slope))).unwrap().sd.unwrap()
    };
    // The mean of ten independent fits has 1/√10 of their spread.
    assert!((0.2..0.5).contains(&(spread("under+bag") / spread("under"))));
}

#[test]
fn gower_leaves_the_scale_alone_where_no_distance_is_used() {
    let desk = Desk::default();
    let run = |flags: &str| {
        desk.json(&format!("steelyard compare --example glass --models fisher:ridge=10 --methods none --scale none {flags}"))["results"].clone()
    };
    assert_eq!(run("--distance gower"), run(""));
}

#[test]
fn pruning_columns_does_not_bend_probabilities() {
    let desk = Desk::default();
    let is_exact = |prune: &str| {
        let flags = "--example ecoli --models logistic --methods kcentres:n=3 --repeats 1";
        desk.json(&format!("steelyard compare {flags} --prune {prune}"))["results"][0]["exact_correction"]
            == true
    };
    assert!(is_exact("columns") && !is_exact("both"));
}

#[test]
fn a_matrix_with_a_nan_is_refused_before_any_work() {
    let entry = |at: usize| if at == 6 { f64::NAN } else { (at / 4).abs_diff(at % 4) as f64 };
    let matrix = StoredMatrix::new(Vec::from_iter((0..16).map(entry)), 4, Layout::Rows).unwrap();
    let labels = Labels::new(vec![true, true, false, false]);
    assert_says(&Problem::matrix(&matrix, &labels).unwrap_err().to_string(), &["NaN"]);
}

#[test]
fn extreme_scales_are_named_and_not_computed_with() {
    let desk = Desk::default();
    let table = |value: &dyn Fn(usize) -> f64| {
        let row = |row: usize| {
            format!("{:e},{},{}\n", value(row), (row as f64).cos(), u8::from(row.is_multiple_of(5)))
        };
        format!("x,z,class\n{}", String::from_iter((0..200).map(row)))
    };
    desk.write("outlier.csv", table(&|row| if row == 101 { 1e9 } else { (row as f64).sin() }));
    desk.refuses(
        "steelyard fit outlier.csv --model qda --trust x --out m.json",
        &["row 102", "'x'"],
    );
    desk.write("tiny.csv", table(&|row| 1e-170 * (row as f64).sin()));
    desk.refuses("steelyard compare tiny.csv --models logistic", &["'x'", "rescale"]);
}
