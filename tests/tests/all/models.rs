//! What `boost`, `additive` and `blend` can learn, and monotone columns.

use rand::RngExt;
use steelyard::data::{Random, Seed};
use steelyard::metrics::{auc, probability};
use steelyard::{Column, Compare, Dataset, Fit, FittedModel, Labels, Matrix, Table};
use steelyard_tests::{Desk, assert_says};

/// Uniform columns on (−2, 2), and classes with these log-odds.
fn drawn(rows: usize, columns: usize, seed: u64, log_odds: impl Fn(&[f64]) -> f64) -> Dataset {
    let mut random = Seed::new(seed).stream();
    let cells = Matrix::from_fn(rows, columns, |_, _| random.random_range(-2.0..2.0));
    let labels = Labels::new(
        (0..rows).map(|row| random.random_bool(probability(log_odds(cells.row(row))))).collect(),
    );
    Dataset::from_table(Table::numeric(cells).unwrap(), labels)
}

fn fitted(model: &str, data: &Dataset) -> FittedModel {
    Fit::new(model.parse().unwrap()).run(data).unwrap()
}

fn auc_on(model: &FittedModel, data: &Dataset) -> f64 {
    auc(&model.predict(data).unwrap().scores, data.labels().is_positive()).unwrap()
}

fn bowl_and_wave(cells: &[f64]) -> f64 {
    cells[0] * cells[0] + (2.0 * cells[1]).sin() - 3.0
}

#[test]
fn additive_finds_the_true_curves_and_is_recommended_for_them() {
    let (data, new) = (drawn(6000, 3, 1, bowl_and_wave), drawn(500, 3, 2, bowl_and_wave));
    let model = fitted("additive", &data);
    let scores = model.predict(&new).unwrap().scores;
    let error =
        |row: usize| (scores[row] - bowl_and_wave(new.table().unwrap().cells().row(row))).abs();
    assert!((0..500).map(error).sum::<f64>() / 500.0 < 0.15);
    assert!(
        model.explain().unwrap().curves[2].points.iter().all(|point| point.log_odds.abs() < 0.15)
    );

    let comparison = Compare::new().run(&data).unwrap();
    assert_eq!(comparison.recommendation.as_ref().unwrap().model, "additive");
    // A straight line cannot follow a bowl, which two splits show.
    let stopped = comparison.arm("logistic", "none").unwrap();
    assert_eq!(stopped.status, steelyard::experiment::Status::Stopped);
    assert_says(&comparison.to_string(), &["logistic: stopped", "plainly behind after 2 splits"]);
}

#[test]
fn splits_that_are_run_elsewhere_give_the_same_comparison() {
    let data = drawn(5100, 2, 3, bowl_and_wave);
    let mut spread = Compare::new();
    let mut rounds = 0;
    while let jobs @ [_, ..] = &spread.pending_jobs(&data).unwrap()[..] {
        rounds += 1;
        for job in jobs {
            spread = spread.finish_job(job.number, Compare::new().run_job(&data, job).unwrap());
        }
    }
    assert_eq!(
        (rounds, spread.run(&data).unwrap().to_json()),
        (2, Compare::new().run(&data).unwrap().to_json())
    );
}

#[test]
fn boost_deepens_where_columns_interact() {
    let parity = |cells: &[f64]| 3.0 * (cells[0] * cells[1] * cells[2]).signum();
    let (data, new) = (drawn(4000, 6, 1, parity), drawn(2000, 6, 2, parity));
    // The true log-odds have an AUC of 0.95.
    let [sized, fixed] =
        ["boost", "boost:trees=200"].map(|model| auc_on(&fitted(model, &data), &new));
    assert!(sized > 0.9 && sized > fixed, "{sized} {fixed}");
}

#[test]
fn boost_learns_from_pairs_of_levels_and_nothing_from_noise() {
    let table = |seed: u64, has_signal: bool| {
        let mut random: Random = Seed::new(seed).stream();
        let cells = Matrix::from_fn(6000, 2, |_, _| random.random_range(0..25).into());
        let is_risky = |row: usize| {
            has_signal
                && (cells.row(row)[0] * 7.0
                    + cells.row(row)[1].powi(2) * 3.0
                    + cells.row(row)[0] * cells.row(row)[1])
                    % 5.0
                    == 0.0
        };
        let labels = Labels::new(
            (0..6000)
                .map(|row| random.random_bool(if is_risky(row) { 0.7 } else { 0.05 }))
                .collect(),
        );
        let column = |name: &str| {
            Column::categorical(name, (0..25).map(|level| format!("l{level}")).collect())
        };
        Dataset::from_table(Table::new(vec![column("a"), column("b")], cells).unwrap(), labels)
    };
    assert!(auc_on(&fitted("boost", &table(1, true)), &table(2, true)) > 0.82);
    let risks =
        fitted("boost", &table(1, false)).predict(&table(2, false)).unwrap().probabilities.unwrap();
    assert!(risks.iter().all(|&risk| risk < 0.2));
}

#[test]
fn boost_finds_a_thin_tail() {
    let tail = |cells: &[f64]| if cells[0] > 1.988 { 3.0 } else { -9.0 };
    let (data, new) = (drawn(20_000, 3, 1, tail), drawn(20_000, 3, 2, tail));
    let scores =
        fitted("boost", &data.trusting(steelyard::Trust::All)).predict(&new).unwrap().scores;
    assert!(
        steelyard::metrics::average_precision(&scores, new.labels().is_positive()).unwrap() > 0.8
    );
}

#[test]
fn risk_follows_each_monotone_column_whatever_the_data_say() {
    // The first two columns go against their directions in part or wholly, and the third is close to the first.
    let truth = |cells: &[f64]| cells[0] * cells[0] + cells[1] + cells[1] * cells[3] - 2.0;
    for (seed, model) in (0..).zip(["logistic", "logistic:l2=auto", "additive", "boost", "blend"]) {
        let plain = drawn(1500, 4, seed, truth);
        let cells = plain.table().unwrap().cells();
        let cell = |row: usize, column: usize| match (column, row % 13) {
            (2, _) => cells.row(row)[0] + 0.3 * cells.row(row)[2],
            (1, 0) => f64::NAN,
            _ => (8.0 * cells.row(row)[column]).round() / 8.0,
        };
        let table = Table::numeric(Matrix::from_fn(1500, 4, cell)).unwrap();
        let data = Dataset::from_table(table.clone(), plain.labels().clone())
            .with_monotone("x1=+,x2=-".parse().unwrap());
        let model = Fit::new(model.parse().unwrap())
            .method(["none", "weight"][seed as usize % 2].parse().unwrap())
            .run(&data)
            .unwrap();
        for (row, (column, direction)) in
            (0..40).flat_map(|row| [(row, (0, 1.0)), (row, (1, -1.0))])
        {
            let swept = Matrix::from_fn(101, 4, |step, own| {
                if own == column { step as f64 / 16.0 - 3.0 } else { table.cell(row, own) }
            });
            let scores = model.predict_rows(&Table::numeric(swept).unwrap()).unwrap().scores;
            assert!(
                scores.is_sorted_by(|a, b| direction * (b - a) >= -1e-12),
                "{} in column {column}",
                model.model()
            );
        }
    }
}

#[test]
fn what_cannot_be_monotone_is_refused_or_not_run() {
    let desk = Desk::default();
    let fit = "steelyard fit --example haberman --out m.json --monotone";
    desk.refuses(&format!("{fit} age=+ --model forest"), &["forest cannot promise"]);
    desk.refuses(&format!("{fit} agee=+ --model boost"), &["'agee'", "did you mean 'age'"]);
    desk.refuses(&format!("{fit} age --model boost"), &["income=-,debt=+"]);
    let comparison = desk.json("steelyard compare --example haberman --monotone age=+ --repeats 1");
    let models: Vec<_> = comparison["verdicts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|verdict| verdict["model"].as_str().unwrap())
        .collect();
    assert_eq!(models, ["logistic", "logistic:l2=auto", "additive", "boost", "blend"]);
}

#[test]
fn knn_scores_a_row_alone_as_it_does_among_others() {
    for (seed, distance) in (0..).zip(["euclidean", "manhattan", "chebyshev"]) {
        // A coarse grid has many ties and copies.
        let mut random: Random = Seed::new(seed).stream();
        let cells =
            Matrix::from_fn(900, 1 + seed as usize, |_, _| random.random_range(0..14).into());
        let labels = Labels::new((0..900).map(|_| random.random_bool(0.1)).collect());
        let table = Table::numeric(cells).unwrap();
        let (training, new): (Vec<usize>, Vec<usize>) = (0..900).partition(|&row| row < 800);
        let data = Dataset::from_table(table.select(&training), labels.select(&training))
            .trusting(steelyard::Trust::All);
        let mut options = steelyard::Options::default();
        options.distance = distance.parse().unwrap();
        for method in ["none", "over"] {
            let fit = Fit::new("knn:k=5".parse().unwrap())
                .method(method.parse().unwrap())
                .options(options);
            let model = fit.run(&data).unwrap();
            let scores = |rows: &[usize]| model.predict_rows(&table.select(rows)).unwrap().scores;
            assert_eq!(
                Vec::from_iter(new.chunks(1).flat_map(scores)),
                scores(&new),
                "{distance} {method}"
            );
        }
    }
}

#[test]
fn logistic_regression_gives_the_same_fit_when_it_skips_zeros() {
    let mut random: Random = Seed::new(0).stream();
    let cells = Matrix::from_fn(1000, 1000, |_, _| {
        if random.random_bool(0.2) { random.random_range(1..4).into() } else { 0.0 }
    });
    let labels = Labels::new(
        (0..1000).map(|row| cells.row(row)[0] > 0.0 && random.random_bool(0.7)).collect(),
    );
    // A shift leaves no zeros, and changes no score.
    let [skipping, plain] = [0.0, 1.0].map(|shift| {
        let table = Table::numeric(Matrix::from_fn(1000, 1000, |row, column| {
            cells.row(row)[column] + shift
        }))
        .unwrap();
        let data = Dataset::from_table(table, labels.clone()).trusting(steelyard::Trust::All);
        fitted("logistic:l2=30", &data).predict(&data).unwrap().scores
    });
    approx::assert_abs_diff_eq!(skipping[..], plain[..], epsilon = 1e-5);
}
