//! `--time`, `--test` and `--weight`.

use std::sync::Arc;

use approx::assert_abs_diff_eq;
use rand::RngExt;
use steelyard::data::{Labels, Matrix, MatrixView, Seed, Table};
use steelyard::experiment::{
    Learner, Method, Metric, Model, Problem, Settings, Splitting, Study, TrainingSet,
};
use steelyard_tests::{Desk, arm, assert_says, shifted};

use crate::leaks::{example, pipelines};

/// Scores by the first column or, when the classes are weighted, by the second.
struct FixedScorers;

impl Learner for FixedScorers {
    fn has_probabilities(&self) -> bool {
        false
    }

    fn takes_weights(&self) -> bool {
        true
    }

    fn fit_and_score(
        &self,
        training: TrainingSet<'_>,
        new: MatrixView<'_>,
    ) -> Result<Vec<f64>, String> {
        Ok((0..new.rows())
            .map(|row| new.row(row)[usize::from(training.weights.is_some())])
            .collect())
    }
}

/// How many of `tables` tell the two scorers' AUCs apart, by a test set and by time.
fn told_apart(shift: [f64; 2], tables: u64) -> [u64; 2] {
    let study = Study::new(
        vec![Model::custom("fixed", Arc::new(FixedScorers))],
        Method::list("none,weight").unwrap(),
    );
    let mut counts = [0; 2];
    for seed in 0..tables {
        let sample = shifted(&shift).sample(70, 280, seed).unwrap();
        // Every fifth row is positive, so both classes occur at all times.
        let [positives, negatives]: [Vec<usize>; 2] = [true, false].map(|class| {
            (0..350).filter(|&row| sample.labels().is_positive()[row] == class).collect()
        });
        let order = Vec::from_iter(
            positives
                .iter()
                .zip(negatives.chunks(4))
                .flat_map(|(positive, rest)| [positive].into_iter().chain(rest).copied()),
        );
        let table = Table::numeric(sample.table().cells().select(&order)).unwrap();
        let (labels, times) = (
            Labels::new((0..350).map(|row| row % 5 == 0).collect()),
            Vec::from_iter((0..350).map(|row| f64::from(row / 10))),
        );
        let problem = Problem::table(&table, &labels).unwrap();
        for (count, problem) in
            counts.iter_mut().zip([problem.with_test_rows(300), problem.with_times(&times)])
        {
            *count += u64::from(
                study.run(&problem.unwrap()).unwrap().results[1].versus_none[&Metric::Auc]
                    .is_clear(),
            );
        }
    }
    counts
}

#[test]
fn fixed_scorers_of_equal_worth_are_seldom_told_apart() {
    let (wrong, right) = (told_apart([1.0, 1.0], 400), told_apart([0.5, 1.5], 20));
    println!("told apart: {wrong:?} of 400 equal pairs, and {right:?} of 20 unequal ones");
    assert!(wrong.iter().all(|&count| count <= 20) && right.iter().all(|&count| count >= 16));
}

#[test]
fn a_signal_that_lives_within_each_month_scores_a_half_under_time() {
    let (desk, mut random) = (Desk::default(), Seed::new(0).stream());
    // Each month's positives share a column that means nothing in any other month.
    let row = |row: usize| {
        let (month, is_positive) = (row / 200, row.is_multiple_of(5));
        let cells = (0..12).map(|column| {
            format!("{:.3},", random.random::<f64>() + f64::from(is_positive && column == month))
        });
        format!("2024-{:02}-01,{}{}\n", month + 1, String::from_iter(cells), u8::from(is_positive))
    };
    let header = String::from_iter((0..12).map(|column| format!("x{column},")));
    desk.write(
        "rows.csv",
        format!("month,{header}class\n{}", String::from_iter((0..2400).map(row))),
    );
    let aucs = |flags: &str| {
        let found = desk.json(&format!("steelyard compare rows.csv --models lda,boost:trees=50 --methods tuned --repeats 1 {flags}"));
        ["lda", "boost:trees=50"]
            .map(|model| arm(&found, model, "tuned")["metrics"]["auc"]["mean"].as_f64().unwrap())
    };
    assert!(aucs("--drop month").iter().all(|&auc| auc > 0.65));
    // The standard error is 0.016.
    assert_abs_diff_eq!(aucs("--time month")[..], [0.5; 2][..], epsilon = 0.05);
    assert_says(&desk.expect(0, "steelyard inspect rows.csv").1, &["--time"]);
}

#[test]
fn under_time_nothing_later_reaches_a_fit() {
    let dataset = example("haberman");
    let times = Vec::from_iter((0..306).map(|row| f64::from(row / 6)));
    let mut study = Study::new(
        Model::list("lda,logistic:l2=auto").unwrap(),
        Method::list("none,tuned").unwrap(),
    );
    study.splitting = Splitting::Folds { folds: 3, repeats: 1 };
    let first_split = |spoil: fn(usize) -> f64| {
        let cells = Matrix::from_fn(306, 3, |row, column| {
            dataset.table().cells().row(row)[column] + spoil(row)
        });
        let table = Table::numeric(cells).unwrap();
        let problem = Problem::table(&table, dataset.labels()).unwrap().with_times(&times).unwrap();
        for split in study.splitting.splits(&problem, 0).unwrap() {
            assert!(times[*split.training.last().unwrap()] < times[split.test[0]]);
        }
        let arms = study.run(&problem).unwrap().results;
        assert_eq!(arms.iter().find_map(|arm| arm.reason.as_ref()), None);
        Vec::from_iter(arms.iter().map(|arm| {
            [Metric::Brier, Metric::Flagged].map(|metric| arm.metrics[&metric].values[0])
        }))
    };
    assert_eq!(first_split(|_| 0.0), first_split(|row| if row >= 280 { 500.0 } else { 0.0 }));
}

#[test]
fn a_test_file_gives_what_fit_and_evaluate_give() {
    let desk = Desk::default();
    let rows = |range: std::ops::Range<usize>, colours: [&str; 3]| {
        let row = |row: usize| {
            format!(
                "{},{},{}\n",
                colours[row % 3],
                row * 7 % 23,
                u8::from(row * 7 % 23 + row * 5 % 11 + row % 3 * 2 > 25)
            )
        };
        format!("colour,x,ill\n{}", String::from_iter(range.map(row)))
    };
    desk.write("old.csv", rows(0..200, ["red", "green", "blue"]))
        .write("new.csv", rows(200..330, ["amber", "red", "green"]));
    let command = "steelyard compare old.csv --test new.csv --models logistic --methods none,threshold,weight";
    let found = desk.json(&format!("{command} --save model.json"));
    let compared = arm(&found, "logistic", found["recommendation"]["method"].as_str().unwrap());
    let evaluated = desk.json("steelyard evaluate model.json new.csv");
    for metric in ["auc", "tpr", "tnr", "brier"] {
        assert_abs_diff_eq!(
            compared["metrics"][metric]["mean"].as_f64().unwrap(),
            evaluated[metric].as_f64().unwrap(),
            epsilon = 1e-9
        );
    }
    assert_eq!((&found["validation"], &found["data"]["rows"]), (&"test_set".into(), &200.into()));
    assert_says(&desk.run(command), &["about these fitted models"]);
    desk.refuses(&format!("{command} --save new.csv"), &["new.csv"]);
}

#[test]
fn a_whole_weight_is_that_many_copies() {
    let dataset = example("haberman");
    let weights = Vec::from_iter((0..306).map(|row| f64::from(row % 4)));
    let copies = Vec::from_iter((0..306).flat_map(|row| std::iter::repeat_n(row, row % 4)));
    let table =
        Table::new(dataset.table().columns().to_vec(), dataset.table().cells().select(&copies))
            .unwrap();
    let labels =
        Labels::new(copies.iter().map(|&row| dataset.labels().is_positive()[row]).collect());
    let problems = [
        Problem::dataset(&dataset).unwrap().with_weights(&weights).unwrap(),
        Problem::table(&table, &labels).unwrap(),
    ];
    let models = "lda,diagonal-lda,qda,logistic,logistic:l2=3,fisher,fisher:ridge=1,knn:k=3";
    for pipeline in pipelines(models, "none,weight,threshold", &Settings::default()) {
        let [weighted, copied] = problems
            .each_ref()
            .map(|problem| pipeline.fit(problem).unwrap().predict(dataset.table()).unwrap());
        let gap = weighted
            .scores
            .iter()
            .zip(&copied.scores)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f64::max);
        assert!(gap < 1e-7, "{pipeline:?}: {gap}");
    }
}

#[test]
fn weights_count_in_judging_too() {
    let desk = Desk::default();
    let row = |row: usize| format!("{},{}", row * 7 % 23, u8::from(row * 7 % 23 + row % 9 > 21));
    desk.write(
        "weighted.csv",
        format!(
            "x,y,n\n{}",
            String::from_iter((0..90).map(|at| format!("{},{}\n", row(at), at % 4)))
        ),
    );
    desk.write(
        "copied.csv",
        format!("x,y\n{}", String::from_iter((0..90).map(|at| (row(at) + "\n").repeat(at % 4)))),
    );
    desk.run(
        "steelyard fit weighted.csv --weight n --model lda --method threshold --out model.json",
    );
    let copied = desk.json("steelyard evaluate model.json copied.csv");
    let weighted = desk.json("steelyard evaluate model.json weighted.csv --weight n");
    let compared = desk.json(
        "steelyard compare weighted.csv --weight n --test weighted.csv --models lda --trust all",
    );
    for metric in ["auc", "average_precision", "precision", "brier", "log_loss"] {
        let found =
            [&weighted[metric], &arm(&compared, "lda", "threshold")["metrics"][metric]["mean"]];
        assert_abs_diff_eq!(
            found.map(|value| value.as_f64().unwrap())[..],
            [copied[metric].as_f64().unwrap(); 2][..],
            epsilon = 1e-9
        );
    }
    assert_eq!(weighted["tp"], copied["tp"]);
}
