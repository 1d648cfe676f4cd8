//! `--aim`, `--cost` and `--prevalence`: where the cut lands.

use approx::assert_abs_diff_eq;
use serde_json::Value;
use steelyard::experiment::{Aim, Metric, Model, Pipeline, Problem, Settings, Splitting, Study};
use steelyard_tests::{Desk, arm, assert_says, column, numbers, shifted};

/// The mean recall and share flagged on new rows, over training sets with 150 positives.
fn achieved(model: &str, aim: Aim) -> [f64; 2] {
    const SETS: u64 = 30;
    let (population, model) = (shifted(&[0.8; 4]), model.parse::<Model>().unwrap());
    let new = population.sample(1000, 9000, SETS).unwrap();
    let mut settings = Settings::default();
    settings.aim = aim;
    let pipeline = Pipeline::new(model.clone(), model.cut_for(aim), settings);
    let (mut caught, mut flagged) = (0, 0);
    for seed in 0..SETS {
        let training = population.sample(150, 1350, seed).unwrap();
        let called = pipeline
            .fit(&Problem::dataset(&training).unwrap())
            .unwrap()
            .predict(new.table())
            .unwrap()
            .is_positive;
        flagged += called.iter().filter(|&&is| is).count();
        caught += called
            .iter()
            .zip(new.labels().is_positive())
            .filter(|(called, truth)| **called && **truth)
            .count();
    }
    [caught as f64 / 1000.0, flagged as f64 / 10_000.0].map(|sum| sum / SETS as f64)
}

#[test]
fn a_recall_and_a_share_flagged_are_met_on_new_rows() {
    for model in ["logistic", "boost"] {
        let ([recall, _], [_, flagged]) =
            (achieved(model, Aim::Recall(0.9)), achieved(model, Aim::Flag(0.1)));
        println!("{model}: recall {recall:.4}, flagged {flagged:.4}");
        assert_abs_diff_eq!(recall, 0.9, epsilon = 0.02);
        assert_abs_diff_eq!(flagged, 0.1, epsilon = 0.02);
    }
}

#[test]
fn arms_are_judged_at_the_matched_point_of_the_test_curve() {
    let dataset = shifted(&[1.0; 2]).sample(40, 160, 0).unwrap();
    let mut study = Study::new(Model::list("lda").unwrap(), Vec::new());
    (study.splitting, study.keep_scores) = (Splitting::Holdout { holdout: 0.5, repeats: 1 }, true);
    study.settings.aim = Aim::Recall(0.9);
    let found = study.run(&Problem::dataset(&dataset).unwrap()).unwrap();
    let (arm, rows) = (found.arm("lda", "tuned").unwrap(), 0..100);
    let held = arm.held_out.as_ref().unwrap();
    let mut positives = Vec::from_iter(
        rows.clone().filter(|&row| held.is_positive[row]).map(|row| held.scores[row]),
    );
    positives.sort_by(f64::total_cmp);
    // 18 of the 20 positives reach the third lowest.
    let false_alarms =
        rows.filter(|&row| !held.is_positive[row] && held.scores[row] >= positives[2]).count();
    assert_abs_diff_eq!(
        arm.mean(Metric::FalseAlarmsAtRecall).unwrap(),
        false_alarms as f64 / 80.0,
        epsilon = 1e-12
    );
    assert!(found.recommendation.unwrap().method.ends_with("tuned"));
}

#[test]
fn every_aim_gets_an_answer_and_a_model() {
    let desk = Desk::default();
    let aims = "balanced-accuracy error f1 mcc recall=0.9 precision=0.5 flag=0.2 probability=0.1 auc average-precision brier";
    for aim in aims.split(' ') {
        let found = desk.json(&format!("steelyard compare --example ecoli --models lda,knn:k=5 --repeats 1 --aim {aim} --save model.json"));
        let chosen = &found["recommendation"];
        let expected = &chosen["expected"][chosen["aim"].as_str().unwrap()];
        assert!(
            ["low", "estimate", "high"].map(|end| expected[end].as_f64().unwrap()).is_sorted(),
            "{aim}"
        );
        assert_eq!(
            (&found["aim"], &chosen["cut_follows_aim"]),
            (&aim.into(), &true.into()),
            "{chosen}"
        );
        let saved: Value = serde_json::from_str(&desk.read("model.json")).unwrap();
        assert_eq!(saved["pipeline"]["method"], chosen["method"]);
    }
    desk.refuses("steelyard compare --example ecoli --aim recall=90", &["--aim", "0.9"]);
    desk.refuses("steelyard compare --example ecoli --aim recal=0.9", &["recall"]);
}

#[test]
fn an_aim_out_of_reach_says_what_can_be_reached() {
    let (desk, rest) = (Desk::default(), "--example haberman --model lda --aim precision=0.99");
    assert_says(
        &desk.run(&format!("steelyard compare {rest} --repeats 2")),
        &["cannot be reached", "The nearest gives 0."],
    );
    let (_, notices) = desk.expect(0, &format!("steelyard fit {rest} --out model.json"));
    assert_says(&notices, &["no cut gives a precision of 0.99", "the nearest gives"]);
}

#[test]
fn cut_and_cost_are_the_populations() {
    let desk = Desk::default();
    desk.run("steelyard simulate normal-equ --positives 500 --negatives 500 --out rows.csv");
    let predict = |flags: &str| {
        desk.run(&format!(
            "steelyard fit rows.csv --model lda --method threshold {flags} --out model.json"
        ));
        desk.run("steelyard predict model.json rows.csv")
    };
    let costly = predict("--cost 10 --prevalence 0.01");
    let (classes, chances) = (column(&costly, "class"), numbers(&costly, "probability"));
    let highest = (0..1000).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap();
    for (class, chance) in classes.iter().zip(&chances) {
        assert_eq!(*class == classes[highest], *chance >= 1.0 / 11.0);
    }
    assert_eq!(column(&predict("--prevalence 0.01"), "class"), column(&predict(""), "class"));

    let found = desk.json(
        "steelyard compare rows.csv --models lda --methods threshold --cost 10 --prevalence 0.01",
    );
    let mean =
        |metric: &str| arm(&found, "lda", "threshold")["metrics"][metric]["mean"].as_f64().unwrap();
    let by_hand = 10.0 * 0.01 * (1.0 - mean("tpr")) + 0.99 * (1.0 - mean("tnr"));
    assert_abs_diff_eq!(mean("cost"), by_hand, epsilon = 1e-12);
    // Never alarming costs 10 × 0.01.
    assert!(mean("cost") < 0.1);
}

#[test]
fn under_a_cost_methods_are_judged_with_the_cut_moved_and_against_flagging_all() {
    let (desk, command) =
        (Desk::default(), "steelyard compare --example haberman --models lda --cost 10");
    let found = desk.json(command);
    for method in ["weight", "over", "under", "smote"] {
        assert_eq!(arm(&found, "lda", &format!("{method}+threshold"))["status"], "ok");
    }
    assert_eq!(found["verdicts"][0]["decides_worse"], serde_json::json!([]));
    let chosen = &found["recommendation"];
    assert_abs_diff_eq!(chosen["guess"]["value"].as_f64().unwrap(), 225.0 / 306.0, epsilon = 1e-4);
    assert_eq!(chosen["beats_guessing"], false);
    let text = desk.run(command);
    assert_says(&text, &["not shown to beat flagging every row"]);
    assert!(!text.contains("choose none") && text.matches('*').count() == 1, "{text}");
}
