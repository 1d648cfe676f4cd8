//! The claims of the verdict, where the truth is known.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};
use steelyard::experiment::{Method, Model, Problem, Study};
use steelyard::simulate::{Normal, Population};
use steelyard_tests::{Desk, arm};

/// Pooling by class size hides the positives' spread, so `weight` turns LDA for the better.
fn unequal_spreads() -> Value {
    let positives = Normal::diagonal(&[2.0, 1.5], &[36.0, 1.0]).unwrap();
    let negatives = Normal::diagonal(&[0.0, 0.0], &[0.25, 1.0]).unwrap();
    let dataset = Population::new(positives, negatives).unwrap().sample(1000, 19_000, 0).unwrap();
    let methods = Method::list("none,threshold,weight").unwrap();
    let study = Study::new(Model::list("lda").unwrap(), methods);
    serde_json::to_value(study.run(&Problem::dataset(&dataset).unwrap()).unwrap()).unwrap()
}

#[test]
fn a_real_gain_is_found_in_ranking_and_in_deciding() {
    let verdict = &unequal_spreads()["verdicts"][0];
    assert_eq!(verdict["ranks_better"], json!(["weight"]));
    assert_eq!(verdict["decides_better"], json!(["weight"]));
    assert_eq!(verdict["recommended"], "weight");
}

#[test]
fn versus_cut_is_the_difference_from_moving_the_cut() {
    let found = Desk::default().json("steelyard compare --example ecoli --models lda --repeats 2");
    let mean = |method: &str| {
        arm(&found, "lda", method)["metrics"]["balanced_accuracy"]["mean"].as_f64().unwrap()
    };
    let contrast = &arm(&found, "lda", "under")["versus_cut"]["balanced_accuracy"];
    let difference = contrast["difference"].as_f64().unwrap();
    assert_abs_diff_eq!(difference, mean("under") - mean("threshold"), epsilon = 1e-12);
    for baseline in ["none", "threshold"] {
        assert!(arm(&found, "lda", baseline).get("versus_cut").is_none());
    }
}

#[test]
fn uncorrected_losses_are_those_of_the_rebalanced_odds() {
    let command = "steelyard compare --example ecoli --repeats 2 --models lda";
    let desk = Desk::default();
    let found = desk.json(command);
    // At a prevalence of one half there is nothing to correct.
    let even = desk.json(&format!("{command} --methods weight --prevalence 0.5"));
    let even = arm(&even, "lda", "weight");
    let after = even["metrics"]["brier"]["mean"].as_f64().unwrap();
    let before = even["uncorrected"]["brier"]["mean"].as_f64().unwrap_or(after);
    assert_abs_diff_eq!(before, after, epsilon = 1e-12);

    let weight = arm(&found, "lda", "weight");
    for loss in ["brier", "log_loss"] {
        let [before, after] =
            ["uncorrected", "metrics"].map(|key| weight[key][loss]["mean"].as_f64().unwrap());
        assert!(before > 1.3 * after, "{loss}: {before} and {after}");
    }
    assert_eq!(weight["exact_correction"], true);
    assert_eq!(arm(&found, "lda", "smote")["exact_correction"], false);
    assert!(arm(&found, "lda", "none").get("uncorrected").is_none());
}
