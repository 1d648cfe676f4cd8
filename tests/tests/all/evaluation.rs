//! `evaluate`, `metrics`, `predict --keep`, the warnings about new rows, and `inspect`.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};
use steelyard::experiment::ScoredRows;
use steelyard_tests::{Desk, assert_says, column, root, shifted};

#[track_caller]
pub(crate) fn assert_near(found: &Value, expected: &[(&str, f64)], epsilon: f64) {
    for (pointer, value) in expected {
        let found = found.pointer(pointer).and_then(Value::as_f64).expect(pointer);
        assert!((found - value).abs() < epsilon, "{pointer} is {found}, not {value}");
    }
}

#[test]
fn the_figures_of_two_risk_groups_are_those_worked_by_hand() {
    let desk = Desk::default();
    // Of 10 rows at a risk of 0.2, 1 is positive; of 10 at 0.5, 5 are.
    let rows =
        ["0.2,1\n".to_owned(), "0.2,0\n".repeat(9), "0.5,1\n".repeat(5), "0.5,0\n".repeat(5)];
    desk.write("rows.csv", format!("risk,y\n{}", rows.concat()));
    let found = desk.json("steelyard metrics rows.csv --score risk --cut 0.3");
    assert_eq!(["tp", "fp", "fn", "tn"].map(|key| found[key].as_u64().unwrap()), [5, 5, 1, 9]);
    // With u = exp(intercept), u/(4 + u) + u/(1 + u) = 0.6, so 1.4u² + 2u − 2.4 = 0.
    let intercept = ((17.44_f64.sqrt() - 2.0) / 2.8).ln();
    let by_hand = [
        ("/calibration_slope", 9_f64.ln() / 4_f64.ln()),
        ("/calibration_intercept", intercept),
        ("/observed_over_expected", 6.0 / 7.0),
        ("/net_benefit/5/threshold", 0.3),
        ("/net_benefit/5/value", (5.0 - 5.0 * 3.0 / 7.0) / 20.0),
        ("/net_benefit/5/treat_all", (6.0 - 14.0 * 3.0 / 7.0) / 20.0),
        // Wilson's interval for 5 of 10 is 0.5 ± z/(2 √(10 + z²)).
        ("/precision_low", 0.236_593),
        ("/precision_high", 0.763_407),
        ("/cuts/0/tpr", 5.0 / 6.0),
    ];
    assert_near(&found, &by_hand, 1e-6);
}

#[test]
fn equal_weights_give_delongs_interval_and_grouped_copies_do_not_narrow_it() {
    let dataset = shifted(&[1.0]).sample(200, 600, 0).unwrap();
    let (scores, truth) = (dataset.table().cells().values(), dataset.labels().is_positive());
    let intervals = |mut rows: ScoredRows<'_>| {
        rows.cut = Some(0.5);
        let evaluation = rows.evaluate().unwrap();
        ["auc", "average_precision", "tpr", "precision"]
            .map(|name| evaluation.interval(name).unwrap())
            .concat()
    };
    let plain = intervals(ScoredRows::new(scores, truth));
    let (mut weighted, weights) = (ScoredRows::new(scores, truth), [3.0; 800]);
    weighted.weights = Some(&weights);
    assert_abs_diff_eq!(intervals(weighted)[..], plain[..], epsilon = 5e-4);

    let (scores, truth, groups) =
        (scores.repeat(3), truth.repeat(3), Vec::from_iter(0..800).repeat(3));
    let mut grouped = ScoredRows::new(&scores, &truth);
    grouped.groups = Some(&groups);
    assert_abs_diff_eq!(intervals(grouped)[..], plain[..], epsilon = 5e-4);
}

/// Patients whose creatinine is multiplied by `unit`, and is missing in every `gap`-th row.
fn patients(unit: f64, gap: usize) -> String {
    let row = |row: usize| {
        let creatinine = 0.6 + (row * 37 % 100) as f64 / 50.0;
        let cell =
            if row.is_multiple_of(gap) { String::new() } else { (unit * creatinine).to_string() };
        format!(
            "{},{cell},{},ward {}\n",
            u8::from(creatinine + (row % 7) as f64 / 5.0 > 3.0),
            40 + row * 11 % 47,
            row % 3
        )
    };
    format!("died,creatinine,age,ward\n{}", String::from_iter((0..300).map(row)))
}

fn with_model() -> Desk {
    let desk = Desk::default();
    desk.write("rows.csv", patients(1.0, 30));
    desk.run("steelyard fit rows.csv --label died --drop ward --model logistic --method threshold --out model.json");
    desk
}

#[test]
fn evaluate_gives_what_metrics_gives_on_the_kept_labels() {
    let desk = with_model();
    let predicted = desk.run("steelyard predict model.json rows.csv --keep ward,died");
    assert!(predicted.starts_with("ward,died,score,probability,class\nward 0,0,"), "{predicted}");
    assert_eq!(column(&predicted, "died"), column(&desk.read("rows.csv"), "died"));
    desk.write("predicted.csv", &predicted);
    let by_metrics = desk.json("steelyard metrics predicted.csv --score probability --label died");
    // The label is neither last nor named like one, so the model must remember it.
    let evaluated = desk.json("steelyard evaluate model.json rows.csv --report page.html");
    let keys = ["/auc", "/auc_low", "/brier", "/calibration_slope", "/net_benefit/3/value"];
    assert_near(
        &evaluated,
        &keys.map(|key| (key, by_metrics.pointer(key).unwrap().as_f64().unwrap())),
        1e-9,
    );
    assert_says(
        &desk.read("page.html"),
        &["<h1>It catches", "'died'", "a decision curve", "creatinine"],
    );
    desk.refuses("steelyard metrics predicted.csv --score probability", &["--label"]);
}

#[test]
fn rows_unlike_the_training_rows_get_a_warning() {
    let desk = with_model();
    for command in ["predict", "evaluate"] {
        let notices = |rows: String| {
            desk.write("new.csv", rows)
                .expect(0, &format!("steelyard {command} model.json new.csv"))
                .1
        };
        assert!(notices(patients(1.1, 20)).lines().all(|note| note.contains("the label is")));
        for unit in [88.4, 1.0 / 88.4] {
            assert_says(&notices(patients(unit, 30)), &["'creatinine'", "range", "units"]);
        }
        assert_says(&notices(patients(1.0, 2)), &["'creatinine' is missing in 150 of 300"]);
    }
    desk.write("one.csv", "creatinine,age\n97,60\n");
    assert_says(
        &desk.expect(0, "steelyard predict model.json one.csv").1,
        &["'creatinine'", "units"],
    );
}

#[test]
fn the_first_releases_models_are_evaluated_and_explained() {
    let (desk, folder) = (Desk::default(), root().join("tests/fixtures/models"));
    for name in ["logistic.json", "knn-matrix.json", "new.csv", "new-matrix.csv"] {
        desk.write(name, std::fs::read(folder.join(name)).unwrap());
    }
    assert_eq!(desk.json("steelyard evaluate logistic.json new.csv")["data"]["positives"], 2);
    assert_eq!(desk.json("steelyard explain logistic.json")["terms"][0]["column"], "x");
    let on_matrix = "knn-matrix.json --matrix new-matrix.csv --labels new.csv";
    assert_eq!(desk.json(&format!("steelyard evaluate {on_matrix}"))["data"]["rows"], 8);
    let explained = desk.json(&format!("steelyard explain {on_matrix}"));
    assert!(explained["prototypes"][0].as_str().unwrap().starts_with('r'));
    assert_eq!(explained["importance"].as_array().unwrap().len(), 8);
    desk.refuses("steelyard evaluate knn-matrix.json new.csv", &["--matrix"]);
}

#[test]
fn inspect_shows_ranges_aucs_repeats_and_codes_for_any_classes() {
    let desk = Desk::default();
    let row = |row: usize| {
        format!(
            "{},{},{}\n",
            row.min(97),
            row % 4,
            ["a", "b", "c"][usize::from(row >= 50) + usize::from(row >= 90)]
        )
    };
    desk.write(
        "rows.csv",
        format!("x,code,class\n{}97,3,c\n", String::from_iter((0..100).map(row))),
    );
    let found = desk.json("steelyard inspect rows.csv");
    assert_eq!(
        (&found["classes"], &found["repeated_rows"]),
        (&json!({"a": 50, "b": 40, "c": 11}), &json!(1))
    );
    assert_near(
        &found["columns"][0],
        &[("/min", 0.0), ("/median", 50.0), ("/max", 97.0), ("/auc", 1.0)],
        1e-12,
    );
    assert_eq!([0, 1].map(|place| found["columns"][place]["may_be_codes"] == true), [false, true]);
    desk.write("one.csv", "x,class\n1,a\n2,a\n4,a\n");
    assert_eq!(desk.json("steelyard inspect one.csv")["columns"][0]["auc"], Value::Null);
}

#[test]
fn new_rows_are_read_with_the_missing_values_of_training() {
    let desk = Desk::default();
    desk.write("train.csv", "x,class\n1,a\n2,a\n3,a\n9,a\n4,b\n6,b\n");
    desk.write("new.csv", "x,other\n9,1\n,1\n");
    desk.run("steelyard fit train.csv --na 9 --model lda --out model.json");
    let scores =
        steelyard_tests::numbers(&desk.run("steelyard predict model.json new.csv"), "score");
    assert_eq!(scores[0], scores[1]);
}

#[test]
fn smaller_units_and_rescaled_matrices_get_a_warning_in_every_command() {
    let desk = Desk::default();
    let table = |unit: f64| {
        let row =
            |at: u32| format!("{},{}\n", f64::from(at % 50) * unit, u8::from(at.is_multiple_of(7)));
        format!("x,class\n{}", String::from_iter((0..200).map(row)))
    };
    desk.write("train.csv", table(1.0)).write("small.csv", table(0.001));
    desk.run("steelyard fit train.csv --model lda --out model.json");
    for name in ["train", "small"] {
        desk.run(&format!("steelyard distances {name}.csv --scale none --out {name}.npy"));
    }
    desk.run("steelyard fit --matrix train.npy --labels train.csv --model knn --out matrix.json");
    for command in [
        "evaluate model.json FILE.csv",
        "explain model.json FILE.csv",
        "compare train.csv --models lda --test FILE.csv --trust all",
        "predict matrix.json --matrix FILE.npy",
    ] {
        let warns = |file: &str| {
            let line = format!("steelyard {}", command.replace("FILE", file));
            desk.expect(0, &line).1.contains("check its units")
        };
        assert!(warns("small") && !warns("train"), "{command}");
    }
}

#[test]
fn evaluate_weights_the_classes_to_a_prevalence() {
    let desk = Desk::default();
    desk.run("steelyard fit --example haberman --model lda --method threshold --out model.json");
    let command = "steelyard evaluate model.json --example haberman";
    let (plain, rare) = (desk.json(command), desk.json(&format!("{command} --prevalence 0.01")));
    let [tpr, tnr] = ["tpr", "tnr"].map(|name| plain[name].as_f64().unwrap());
    let by_bayes = 0.01 * tpr / (0.01 * tpr + 0.99 * (1.0 - tnr));
    assert!((rare["precision"].as_f64().unwrap() - by_bayes).abs() < 1e-12);
    desk.refuses(&format!("{command} --positive 1"), &["negative class"]);
}
