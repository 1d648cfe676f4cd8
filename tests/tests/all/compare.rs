//! `compare` and its verdict.

use std::sync::LazyLock;

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};
use steelyard::pipeline::{Method, Model, SpecHelp};
use steelyard_tests::{Desk, arm, assert_says};

/// Every model of the registry, as its examples have it.
pub(crate) static MODELS: LazyLock<String> = LazyLock::new(|| examples(Model::catalogue()));
/// Every method of the registry, likewise.
pub(crate) static METHODS: LazyLock<String> = LazyLock::new(|| examples(Method::catalogue()));

fn examples(catalogue: impl Iterator<Item = SpecHelp>) -> String {
    let of_entry = |entry: SpecHelp| {
        assert!(entry.examples.iter().any(|example| example.contains(entry.name)), "{entry:?}");
        entry.examples.join(",")
    };
    Vec::from_iter(catalogue.map(of_entry)).join(",")
}

#[test]
fn an_arm_depends_on_neither_threads_nor_the_other_arms() {
    let desk = Desk::default();
    let run = |rest: &str| {
        desk.json(&format!("steelyard compare --example ecoli --repeats 1 --folds 3 {rest}"))
    };
    let every_arm = format!("--models {} --methods {}", *MODELS, *METHODS);
    let all = run(&format!("{every_arm} --threads 1"));
    assert_eq!(all, run(&format!("{every_arm} --threads 3")));
    for found in all["results"].as_array().unwrap() {
        assert_ne!(found["status"], "failed", "{found}");
    }
    for (model, method) in
        [("lda", "under"), ("knn:k=3", "hart"), ("fisher", "smote"), ("blend", "under")]
    {
        let alone = run(&format!("--models {model} --methods {method}"));
        assert_eq!(arm(&alone, model, method)["metrics"], arm(&all, model, method)["metrics"]);
    }
    let reseeded = run("--models lda --methods under --seed 1");
    assert_ne!(arm(&reseeded, "lda", "under")["metrics"], arm(&all, "lda", "under")["metrics"]);
}

#[test]
fn the_json_keeps_its_keys() {
    let found = Desk::default().json("steelyard compare --example glass");
    assert_eq!(found["format"], 1);
    let data =
        json!({"rows": 214, "features": 9, "positive": "3", "positives": 17, "negatives": 197});
    assert_eq!(found["data"], data);
    let over = arm(&found, "lda", "over");
    let metrics = "auc average_precision error balanced_accuracy tpr tnr f1 gmean brier log_loss";
    for metric in metrics.split(' ') {
        assert_eq!(over["metrics"][metric]["splits"], 50, "{metric}");
        assert!(["mean", "median", "sd"].iter().all(|key| over["metrics"][metric][key].is_f64()));
    }
    let keys = ["difference", "low", "high", "p", "p_holm"];
    assert!(keys.iter().all(|key| over["versus_none"]["auc"][key].is_f64()));
    let verdict = &found["verdicts"][0];
    assert!(verdict["ranks_better"].is_array() && verdict["decides_better"].is_array());
    assert_eq!(verdict["too_few_positives"], true);
}

#[test]
fn the_interval_is_nadeau_and_bengios() {
    use steelyard::experiment::{Metric, Problem, Study};
    let dataset = crate::leaks::example("haberman");
    let study = Study::new(Model::list("lda").unwrap(), Method::list("none,under").unwrap());
    let found = study.run(&Problem::dataset(&dataset).unwrap()).unwrap();
    let values = |arm: usize| found.results[arm].metrics[&Metric::Auc].values.iter().flatten();
    let differences: Vec<f64> = values(1).zip(values(0)).map(|(a, b)| a - b).collect();
    let mean = differences.iter().sum::<f64>() / 50.0;
    let variance = differences.iter().map(|d| (d - mean).powi(2)).sum::<f64>() / 49.0;
    // R: qt(0.975, 49)
    let half = 2.009_575_237 * (variance * (1.0 / 50.0 + 0.25)).sqrt();
    let found = &serde_json::to_value(&found).unwrap()["results"][1]["versus_none"]["auc"];
    assert_abs_diff_eq!(found["low"].as_f64().unwrap(), mean - half, epsilon = 1e-6);
    assert_abs_diff_eq!(found["high"].as_f64().unwrap(), mean + half, epsilon = 1e-6);
}

#[test]
fn moving_the_cut_is_recommended_and_its_command_runs() {
    let desk = Desk::default();
    desk.run("steelyard simulate normal-equ --positives 100 --negatives 1900 --out 'my data.csv'");
    let found = desk.json("steelyard compare 'my data.csv' --models lda");
    assert_eq!(found["verdicts"][0]["recommended"], "threshold");
    assert_eq!(found["verdicts"][0]["ranks_better"], json!([]));
    let of = |method: &str| &arm(&found, "lda", method)["metrics"];
    assert_eq!(of("none")["auc"], of("threshold")["auc"]);
    assert_eq!(of("none")["brier"], of("threshold")["brier"]);

    let text = desk.run("steelyard compare 'my data.csv' --repeats 1");
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    assert!(text.lines().count() <= 40, "{text}");
    assert!(text.starts_with("Of 1,000 new rows") && text.contains("\nRebalance? No."), "{text}");
    desk.run(text.lines().find(|line| line.trim().starts_with("steelyard fit")).unwrap());
    assert!(desk.path("model.json").exists());
}

#[test]
fn rebalancing_that_was_not_run_gets_no_answer() {
    let text = Desk::default()
        .run("steelyard compare --example ecoli --models lda --methods none,threshold");
    assert!(text.contains("\nRebalance? Not tested."), "{text}");
}

#[test]
fn a_question_without_its_baseline_is_left_open() {
    let found =
        Desk::default().json("steelyard compare --example ecoli --models lda --methods over,under");
    assert!(arm(&found, "lda", "over").get("versus_none").is_none());
    assert_eq!(found["verdicts"][0]["ranks_better"], Value::Null);
    assert_eq!(found["verdicts"][0]["decides_better"], Value::Null);
}

#[test]
fn senseless_pairs_are_skipped_by_compare_and_refused_by_fit() {
    let desk = Desk::default();
    let found =
        desk.json("steelyard compare --example ecoli --models knn --methods none,threshold");
    assert_eq!(arm(&found, "knn", "none")["status"], "ok");
    assert_eq!(arm(&found, "knn", "threshold")["status"], "skipped");
    desk.refuses(
        "steelyard fit absent.csv --model knn --method threshold --out m.json",
        &["tuned"],
    );
}

#[test]
fn an_arm_that_empties_a_class_fails_alone() {
    let desk = Desk::default();
    let row = |x: usize| format!("{x},{}\n", if x % 10 == 5 { "rare" } else { "common" });
    desk.write("rows.csv", format!("x,class\n{}", String::from_iter((0..100).map(row))));
    let found = desk.json("steelyard compare rows.csv --models lda --methods wilson:hard,wilson");
    assert_eq!(arm(&found, "lda", "wilson")["status"], "ok");
    assert_eq!(arm(&found, "lda", "wilson:hard")["status"], "failed");
    assert_says(arm(&found, "lda", "wilson:hard")["reason"].as_str().unwrap(), &["'rare'"]);
}

#[test]
fn a_mistyped_name_gets_the_nearest_one() {
    let desk = Desk::default();
    let typos = [
        ("--models logistik", "logistic"),
        ("--methods wilsen", "wilson"),
        ("--methods over:ration=1", "ratio"),
        ("--label clas", "class"),
        ("--positive imu2", "imU"),
        ("--distance manhatan", "manhattan"),
    ];
    for (flags, meant) in typos {
        desk.refuses(&format!("steelyard compare --example ecoli {flags}"), &[meant]);
    }
}
