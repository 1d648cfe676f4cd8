//! `explain`.

use approx::assert_abs_diff_eq;
use steelyard::experiment::{Problem, Settings, importance};
use steelyard::metrics::log_odds;
use steelyard_tests::{Desk, assert_says, shifted};

use crate::evaluation::assert_near;
use crate::leaks::{example, pipelines};

/// Rows of one column, with so many positives and negatives at each value.
fn counted(cells: &[(&str, usize, usize)]) -> String {
    let rows = |&(value, positives, negatives): &(&str, usize, usize)| {
        format!("{value},1\n").repeat(positives) + &format!("{value},0\n").repeat(negatives)
    };
    format!("x,y\n{}", String::from_iter(cells.iter().map(rows)))
}

fn explained(rows: String, flags: &str) -> serde_json::Value {
    let desk = Desk::default();
    desk.write("rows.csv", rows).run(&format!("steelyard fit rows.csv {flags} --out model.json"));
    desk.json("steelyard explain model.json")
}

/// With one column, logistic regression gives a table's odds ratio, and Woolf's standard error.
#[test]
fn coefficients_and_standard_errors_are_those_of_a_two_by_two_table() {
    let se = (1.0_f64 / 10.0 + 1.0 / 90.0 + 1.0 / 20.0 + 1.0 / 30.0).sqrt();
    let found = explained(counted(&[("small", 10, 90), ("large", 20, 30)]), "--model logistic");
    assert_eq!(
        (&found["terms"][0]["level"], &found["terms"][0]["reference"]),
        (&"large".into(), &"small".into())
    );
    let of_intercept = [("/intercept", log_odds(0.1)), ("/intercept_se", (1.0_f64 / 9.0).sqrt())];
    assert_near(&found, &[("/terms/0/odds_ratio", 6.0), ("/terms/0/se", se)], 1e-3);
    assert_near(&found, &of_intercept, 1e-3);

    let found = explained(counted(&[("0", 10, 90), ("50", 20, 30)]), "--model logistic");
    assert_near(
        &found,
        &[("/terms/0/coefficient", 6_f64.ln() / 50.0), ("/terms/0/se", se / 50.0)],
        1e-6,
    );
    assert_near(&found, &of_intercept, 1e-3);
}

#[test]
fn the_terms_add_up_to_the_reported_log_odds_in_the_users_units() {
    let dataset = example("breast");
    let table = dataset.table();
    let models = "lda:shrink=auto,logistic,logistic:l2=auto";
    for pipeline in pipelines(models, "weight,under+bag:n=2,smote+calibrate", &Settings::default())
    {
        let fitted = pipeline.fit(&Problem::dataset(&dataset).unwrap()).unwrap();
        let (explanation, chances) =
            (fitted.explain().unwrap(), fitted.predict(table).unwrap().probabilities.unwrap());
        for row in (0..table.rows())
            .filter(|&row| table.cells().row(row).iter().all(|cell| !cell.is_nan()))
        {
            let effects = explanation.terms.iter().map(|term| {
                let place =
                    table.columns().iter().position(|column| column.name() == term.column).unwrap();
                let cell = table.cells().row(row)[place];
                let value = table.columns()[place].levels().map_or(cell, |levels| {
                    f64::from(Some(&levels[cell as usize]) == term.level.as_ref())
                });
                term.coefficient * value
            });
            let sum = explanation.intercept.unwrap() + effects.sum::<f64>();
            assert_abs_diff_eq!(steelyard::metrics::probability(sum), chances[row], epsilon = 1e-9);
        }
    }
}

#[test]
fn missing_standard_errors_and_separated_classes_are_told() {
    let notes = |cells: &[(&str, usize, usize)], flags: &str| {
        explained(counted(cells), flags)["notes"].to_string()
    };
    let overlapping = [("a", 10, 90), ("b", 20, 30)];
    assert_says(&notes(&overlapping, "--model lda"), &["no standard errors", "plain logistic"]);
    assert_says(
        &notes(&overlapping, "--model logistic --method weight"),
        &["no standard errors", "rebalancing"],
    );
    assert_says(
        &notes(&[("1", 0, 20), ("2", 10, 0)], "--model logistic --trust x"),
        &["classes are separated"],
    );

    let found =
        explained(counted(&[("a", 10, 90), ("b", 20, 30), ("c", 0, 9)]), "--model logistic");
    assert_says(&found["notes"].to_string(), &["partly separated"]);
    assert!(found["terms"][0]["se"].is_f64() && found["terms"][1]["se"].is_null());
}

#[test]
fn a_gap_can_be_the_signal() {
    let found =
        explained(counted(&[("1", 5, 45), ("3", 5, 45), ("NA", 20, 30)]), "--model logistic:gaps");
    assert_eq!(found["terms"][1]["level"], "(missing)");
    assert_near(&found, &[("/terms/1/odds_ratio", 6.0)], 1e-3);
}

#[test]
fn shuffling_the_only_signal_takes_the_auc_to_a_half() {
    let population = shifted(&[0.0, 1.5, 0.0]);
    let [old, new] = [0, 1].map(|seed| population.sample(300, 900, seed).unwrap());
    let true_drop = population.auc(&[0.0, 1.0, 0.0]).unwrap() - 0.5;
    for pipeline in pipelines("lda,boost:trees=30", "none", &Settings::default()) {
        let fitted = pipeline.fit(&Problem::dataset(&old).unwrap()).unwrap();
        let found = importance(&fitted, &Problem::dataset(&new).unwrap(), 0).unwrap();
        assert_eq!(found[0].column, old.table().columns()[1].name());
        assert_abs_diff_eq!(found[0].drop, true_drop, epsilon = 0.05);
        assert!(
            found[0].low > 0.25 && found[1..].iter().all(|one| one.drop.abs() < 0.01),
            "{found:?}"
        );
    }
}
