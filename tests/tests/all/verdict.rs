//! The claims of the verdict, where the truth is known.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};
use steelyard::experiment::{Finding, Method, Model, Problem, Splitting, Study};
use steelyard::simulate::{Normal, Population};
use steelyard_tests::{Desk, arm, assert_says, noise};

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

#[test]
fn repeats_of_the_same_few_groups_are_not_counted_again() {
    let mut study = Study::new(Model::list("lda").unwrap(), Method::list("none,weight").unwrap());
    let sites = Vec::from_iter((0..150).map(|row| row % 3));
    let mut run = |seed: u64, repeats: usize| {
        let dataset = noise(30, 120, seed);
        study.splitting = Splitting::Folds { folds: 3, repeats };
        study.run(&Problem::dataset(&dataset).unwrap().with_groups(&sites).unwrap()).unwrap()
    };
    let [once, often] = [1, 10].map(|repeats| {
        let arm = run(0, repeats).results.remove(1);
        arm.versus_none[&steelyard::experiment::Metric::Auc].high.unwrap()
    });
    assert_abs_diff_eq!(once, often, epsilon = 1e-9);

    let claims = (0..100).filter(|&seed| run(seed, 3).verdicts[0].ranks_better != Some(vec![]));
    assert!(claims.count() <= 5);
}

#[test]
fn a_dominant_group_is_noticed() {
    let (dataset, sites) =
        (noise(50, 150, 0), Vec::from_iter((0..200).map(|row| (row % 10).max(7))));
    let mut study = Study::new(Model::list("lda").unwrap(), Method::list("none").unwrap());
    study.splitting = Splitting::Folds { folds: 3, repeats: 1 };
    let found =
        study.run(&Problem::dataset(&dataset).unwrap().with_groups(&sites).unwrap()).unwrap();
    assert!(
        matches!(found.notices[..], [Finding::DominantGroup(0.79..0.81)]),
        "{:?}",
        found.notices
    );
}

#[test]
fn a_harm_is_called_a_harm_and_none_is_not_offered_when_it_catches_nothing() {
    let desk = Desk::default();
    let found = desk
        .json("steelyard compare --example ecoli --models lda --methods none,threshold,nearmiss");
    assert_eq!(found["verdicts"][0]["ranks_worse"], json!(["nearmiss"]));
    assert_says(found["verdicts"][0]["text"].as_str().unwrap(), &["AUC is lower with nearmiss"]);

    // One row in 1,000 is positive, and lies a little higher.
    let row = |row: usize| {
        format!("{},{}\n", (row as f64).sin() + 0.3 * f64::from(row < 10), u8::from(row < 10))
    };
    desk.write("rare.csv", format!("x,class\n{}", String::from_iter((0..10_000).map(row))));
    let found = desk.json("steelyard compare rare.csv --models logistic --methods none,threshold");
    assert_eq!(arm(&found, "logistic", "none")["metrics"]["tpr"]["mean"], 0.0);
    let text = found["verdicts"][0]["text"].as_str().unwrap();
    assert!(!text.contains("choose none") && text.contains("error rate from 0.0010 to"), "{text}");
}

#[test]
fn a_forest_is_set_against_the_tuned_cut_and_has_no_exact_correction() {
    let found = Desk::default()
        .json("steelyard compare --example ecoli --models forest:trees=20 --repeats 1");
    let of = |method: &str| arm(&found, "forest:trees=20", method);
    let mean = |method: &str| of(method)["metrics"]["balanced_accuracy"]["mean"].as_f64().unwrap();
    let difference = of("under")["versus_cut"]["balanced_accuracy"]["difference"].as_f64().unwrap();
    assert_abs_diff_eq!(difference, mean("under") - mean("tuned"), epsilon = 1e-12);
    assert_eq!(of("under")["exact_correction"], false);
}

#[test]
fn an_auc_far_below_a_half_is_noticed() {
    let desk = Desk::default();
    // Each row has a copy with the other label.
    let row = |row: usize| format!("{},{}\n", (row / 2 * 37) % 101, row % 2);
    desk.write("rows.csv", format!("x,class\n{}", String::from_iter((0..200).map(row))));
    let (_, notices) = desk.expect(0, "steelyard compare rows.csv --models knn --methods none");
    assert_says(&notices, &["far below", "opposite labels"]);
}
