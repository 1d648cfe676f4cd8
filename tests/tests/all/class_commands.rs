//! The commands on many classes.

use approx::assert_abs_diff_eq;
use steelyard_tests::{Desk, arm, assert_says, column, numbers};

/// The classes have means 0, 4 and 8, a pooled variance of 4/3, and shares 1/6, 1/3 and 1/2.
fn with_three_classes() -> Desk {
    let desk = Desk::default();
    let rows =
        "-1,low\n1,low\n".to_owned() + &"3,mid\n5,mid\n".repeat(2) + &"7,top\n9,top\n".repeat(3);
    desk.write("rows.csv", format!("x,class\n{rows}"));
    desk
}

fn predictions(desk: &Desk, flags: &str, new: &str) -> String {
    desk.write("new.csv", new);
    desk.run(&format!("steelyard fit rows.csv {flags} --out model.json"));
    desk.run("steelyard predict model.json new.csv")
}

#[test]
fn predict_writes_the_class_and_each_probability_or_score() {
    let desk = with_three_classes();
    let found = predictions(&desk, "--multiclass --model lda", "x\n1.9\n2\n");
    assert!(found.starts_with("class,probability_low,probability_mid,probability_top\n"));
    // At 2 the densities of low and mid are equal, and that of top is e⁻¹² times theirs.
    assert_abs_diff_eq!(
        numbers(&found, "probability_mid")[1],
        2.0 / (3.0 + 3.0 * (-12_f64).exp()),
        epsilon = 1e-12
    );
    assert_eq!(column(&found, "class"), ["mid", "mid"]);
    let moved =
        predictions(&desk, "--multiclass --model lda --method threshold", "x\n1.99\n2.01\n");
    assert_eq!(column(&moved, "class"), ["low", "mid"]);
    let nearest = predictions(&desk, "--multiclass --model knn --scale none", "x\n1.5\n");
    assert_eq!(nearest, "class,score_low,score_mid,score_top\nlow,1,-1,-5\n");
}

#[test]
fn explain_sets_each_class_against_the_commonest() {
    let desk = with_three_classes();
    desk.run("steelyard fit rows.csv --multiclass --model lda --out model.json");
    let found = desk.json("steelyard explain model.json rows.csv");
    assert_eq!(
        (&found["reference"], &found["classes"][0]["positive"]),
        (&"top".into(), &"low".into())
    );
    // The means differ by −8, over a variance of 4/3.
    assert_abs_diff_eq!(
        found["classes"][0]["terms"][0]["coefficient"].as_f64().unwrap(),
        -6.0,
        epsilon = 1e-9
    );
    assert!(found["importance"][0]["drop"].as_f64().unwrap() > 0.2);
}

#[test]
fn costs_choose_the_class_of_least_expected_cost_in_any_order_and_spelling() {
    let desk = with_three_classes();
    // Missing low costs 20 where missing mid costs 1, so the boundary lies at 2 + ln(10) / 3 = 2.768.
    for costs in [
        "true,low,mid,top\nlow,0,20,20\nmid,1,0,1\ntop,1,1,0\n",
        ";Top;LOW;mid\nmid;1;1;\ntop;;1;1\nLow;20;;20\n",
    ] {
        desk.write("costs.csv", costs);
        let found = predictions(&desk, "--costs costs.csv --model lda", "x\n2.76\n2.78\n");
        assert_eq!(column(&found, "class"), ["low", "mid"]);
    }
    desk.write("test.csv", "x,class\n4,low\n4,mid\n0,top\n8,top\n");
    let found = desk.json("steelyard evaluate model.json test.csv");
    assert_eq!(
        (found["cost"].as_f64(), found["balanced_accuracy"].as_f64()),
        (Some(21.0 / 4.0), Some(0.5))
    );
    assert_eq!(
        found["confusion"],
        serde_json::json!([[0.0, 1.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 1.0]])
    );

    desk.write("costs.csv", "true,low,mid\nlow,0,1\nmid,1,0\n");
    desk.refuses("steelyard compare rows.csv --costs costs.csv", &["costs.csv", "'top'"]);
    desk.write("test.csv", "x,class\n4,other\n4,mid\n");
    desk.refuses("steelyard evaluate model.json test.csv", &["'other'", "'low'"]);
}

#[test]
fn what_is_for_two_classes_is_refused_with_what_is_not() {
    let (desk, fit) = (with_three_classes(), "steelyard fit rows.csv --out model.json");
    desk.refuses(&format!("{fit} --model lda"), &["--positive", "--multiclass"]);
    desk.refuses(&format!("{fit} --multiclass --model best-linear"), &["for two classes"]);
    desk.refuses(&format!("{fit} --multiclass --model lda:prior=0.5"), &["prior", "threshold"]);
    desk.refuses(
        &format!("{fit} --multiclass --model lda --aim recall=0.9"),
        &["balanced-accuracy", "--costs"],
    );
    desk.refuses(&format!("{fit} --multiclass --model lda --prevalence 0.1"), &["--prevalence"]);
}

#[test]
fn repeating_positive_pools_classes_and_the_model_remembers_them() {
    let desk = with_three_classes();
    let found = predictions(&desk, "--positive low --positive top --model knn", "x\n0\n4\n8\n");
    assert_eq!(column(&found, "class"), ["low or top", "mid", "low or top"]);
    assert_eq!(desk.json("steelyard evaluate model.json rows.csv")["tp"], 8);
    desk.refuses("steelyard compare rows.csv --positive low --positive tpo", &["'tpo'"]);
}

#[test]
fn resampling_evens_out_every_class() {
    let desk = with_three_classes();
    for (method, size) in [("over", 6), ("smote", 6), ("under", 2), ("nearmiss", 2)] {
        let rows = desk.run(&format!("steelyard resample rows.csv --multiclass --method {method}"));
        for (class, range) in [("low", -1.0..=1.0), ("mid", 3.0..=5.0), ("top", 7.0..=9.0)] {
            let of_class = numbers(&rows, "x")
                .into_iter()
                .zip(column(&rows, "class"))
                .filter(|(_, own)| *own == class);
            assert_eq!(of_class.filter(|(x, _)| range.contains(x)).count(), size, "{method}");
        }
    }
}

#[test]
fn compare_names_untested_classes_and_those_that_are_hardly_caught() {
    let desk = Desk::default();
    let command = "steelyard compare --multiclass --models lda --repeats 2";
    let found = desk.json(&format!("{command} --example ecoli"));
    assert_says(&found["notices"].to_string(), &["no split tests", "'imL' (2)", "'imS' (2)"]);
    let none = arm(&found, "lda", "none");
    let tested: f64 = none["confusion"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|row| row.as_array().unwrap())
        .flat_map(|cell| cell.as_f64())
        .sum();
    assert_eq!(tested, 2.0 * 332.0);

    let text = desk.run(&format!("{command} --example yeast --aim error --report report.html"));
    assert_says(&text, &["hardly ever catches", "'VAC'", "most taken for"]);
    assert_says(&desk.read("report.html"), &["Confusion matrix", "hardly ever catches"]);
}

#[test]
fn a_matrix_goes_from_compare_to_evaluate() {
    let desk = Desk::default();
    desk.run("steelyard distances --example wine --out matrix.csv");
    let rows = desk.run("steelyard resample --example wine --multiclass --method none");
    desk.write("labels.csv", format!("class\n{}\n", column(&rows, "class").join("\n")));
    let data = "--matrix matrix.csv --labels labels.csv";
    desk.run(&format!("steelyard compare {data} --multiclass --models fisher:ridge=auto,knn --repeats 1 --save model.json"));
    let found = desk.json(&format!("steelyard evaluate model.json {data} --report report.html"));
    assert!(found["balanced_accuracy"].as_f64().unwrap() > 0.95);
}

#[test]
fn a_class_that_appears_late_counts_as_much_as_the_others() {
    let desk = Desk::default();
    // The first three classes lie apart. The fourth comes in the last span alone, so it is missed.
    let class = |time: usize| if time >= 110 { 3 } else { time % 3 };
    let row = |time: usize| format!("{time},{},c{}\n", 100 * class(time) + time % 7, class(time));
    desk.write("rows.csv", format!("t,x,class\n{}", String::from_iter((0..120).map(row))));
    let found =
        desk.json("steelyard compare rows.csv --multiclass --time t --models lda --methods none");
    let none = arm(&found, "lda", "none");
    assert_eq!(none["classes"][0]["rows"], 10);
    assert_abs_diff_eq!(
        none["metrics"]["balanced_accuracy"]["mean"].as_f64().unwrap(),
        0.75,
        epsilon = 1e-12
    );
}
