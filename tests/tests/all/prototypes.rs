//! Few prototypes, and the whole job on a matrix.

use approx::assert_abs_diff_eq;
use serde_json::Value;
use steelyard_tests::{Desk, arm, assert_says, column, numbers};

/// Wine's matrix with names, and the labels of every third object apart from the others'.
fn with_study() -> Desk {
    let desk = Desk::default();
    let rows = desk.run("steelyard resample --example wine --multiclass --method none");
    let named = |(number, line): (usize, &str)| {
        format!("{},{line}\n", if number == 0 { "id".into() } else { format!("w{number}") })
    };
    desk.write("wine.csv", String::from_iter(rows.lines().enumerate().map(named)));
    desk.run("steelyard distances wine.csv --id id --out all.csv");
    desk.run("awk -F, 'NR == 1 || NR % 3 { print $1 \",\" $NF }' wine.csv > old.csv");
    desk.run("awk -F, 'NR == 1 || NR % 3 == 0 { print $1 \",\" $NF }' wine.csv > new.csv");
    desk.run("awk 'NR == 1 || NR % 3 == 0' all.csv > new-rows.csv");
    desk
}

const OLD: &str = "--matrix all.csv --labels old.csv";

fn recommended(found: &Value) -> &Value {
    let [model, method] =
        ["model", "method"].map(|key| found["recommendation"][key].as_str().unwrap());
    arm(found, model, method)
}

#[test]
fn forward_keeps_so_many_in_all_and_each_size_holds_the_smaller() {
    let desk = with_study();
    let prototypes = |classes: &str, n: &str| {
        desk.run(&format!("steelyard fit {OLD} {classes} --model fisher --method forward:n={n}+weight --prune columns --out m.json"));
        numbers(&desk.run("steelyard predict m.json --prototypes"), "index")
    };
    for classes in ["--positive 3", "--multiclass"] {
        let (few, more, enough) =
            (prototypes(classes, "3"), prototypes(classes, "40"), prototypes(classes, "auto"));
        assert_eq!((few.len(), more.len()), (3, 40));
        assert!(enough.len() < 20);
        assert!(few.iter().chain(&enough).all(|index| more.contains(index)));
    }
    let kept = desk.run("steelyard resample wine.csv --id id --positive 3 --method forward:n=4 --prune columns --indices");
    assert_eq!(kept.lines().count(), 4);
    desk.refuses(
        &format!("steelyard fit {OLD} --positive 3 --model fisher --method forward --out m.json"),
        &["--prune columns"],
    );
}

#[test]
fn results_count_what_is_kept_and_a_near_tie_goes_to_fewer_prototypes() {
    let desk = with_study();
    let compare = format!(
        "steelyard compare {OLD} --positive 3 --models fisher:ridge=auto --methods weight,forward:n=1+weight,forward:n=8+weight --repeats 2 --prune columns"
    );
    let found = desk.json(&compare);
    let all = arm(&found, "fisher:ridge=auto", "weight");
    // Four fifths of 119 objects.
    assert_abs_diff_eq!(all["rows"].as_f64().unwrap(), 95.2, epsilon = 1e-9);
    assert_eq!(all["prototypes"], all["rows"]);
    assert_eq!(recommended(&found)["prototypes"], 8.0);
    assert_eq!(found["verdicts"][0]["recommended"], "forward:n=8+weight");
    assert_says(
        &desk.run(&format!("{compare} --report page.html")),
        &["with 8 prototypes", "rows prototypes"],
    );
    assert_says(&desk.read("page.html"), &["AUC against the number of prototypes"]);

    let found =
        desk.json("steelyard compare --example haberman --models lda --methods under --repeats 1");
    assert_abs_diff_eq!(
        found["results"][0]["rows"].as_f64().unwrap(),
        2.0 * 0.8 * 81.0,
        epsilon = 1e-9
    );
    assert!(found["results"][0]["prototypes"].is_null());
}

#[test]
fn every_default_model_is_recommended_with_probabilities() {
    let desk = with_study();
    for flags in ["--positive 3", "--positive 2 --aim recall=0.9 --prune columns", "--multiclass"] {
        let found = desk.json(&format!("steelyard compare {OLD} {flags} --folds 3 --repeats 1"));
        for verdict in found["verdicts"].as_array().unwrap() {
            let [model, method] =
                ["model", "recommended"].map(|key| verdict[key].as_str().unwrap());
            assert!(
                arm(&found, model, method)["metrics"]["brier"]["mean"].as_f64() < Some(0.2),
                "{flags}"
            );
            assert!(arm(&found, model, method)["metrics"]["brier"].is_object(), "{model} {method}");
        }
    }
}

#[test]
fn test_objects_give_the_figures_that_evaluate_does() {
    let desk = with_study();
    for classes in ["--positive 2", "--multiclass"] {
        let arms = "--model fisher:ridge=auto --method forward:n=2+weight --prune columns";
        desk.run(&format!("steelyard fit {OLD} {classes} {arms} --out m.json"));
        let evaluated =
            desk.json("steelyard evaluate m.json --matrix new-rows.csv --labels new.csv");
        assert_eq!(
            column(&desk.run("steelyard predict m.json --matrix new-rows.csv"), "class").len(),
            59
        );
        for test in ["--test new-rows.csv --test-labels new.csv", "--test-labels new.csv"] {
            let found = desk.json(&format!("steelyard compare {OLD} {classes} {arms} {test}"));
            assert_eq!(
                (&found["validation"], &found["data"]["features"]),
                (&"test_set".into(), &119.into())
            );
            for metric in ["auc", "balanced_accuracy"] {
                let compared = found["results"][0]["metrics"][metric]["mean"].as_f64().unwrap();
                assert_abs_diff_eq!(compared, evaluated[metric].as_f64().unwrap(), epsilon = 1e-12);
            }
        }
    }
    desk.refuses(
        &format!("steelyard compare {OLD} --positive 2 --test all.csv"),
        &["'w1'", "training object"],
    );
    desk.refuses(
        &format!("steelyard compare {OLD} --positive 2 --test new-rows.csv"),
        &["--test-labels"],
    );
}

#[test]
fn abundances_are_not_scaled_and_must_not_be_negative() {
    let desk = Desk::default();
    desk.write("counts.csv", "a,b,c,class\n6,0,2,p\n2,4,0,p\n0,0,0,n\n0,0,0,n\n1,1,1,n\n");
    let first_row = |distance: &str| {
        let matrix = desk.run(&format!("steelyard distances counts.csv --distance {distance}"));
        Vec::from_iter(
            matrix.lines().next().unwrap().split(',').map(|cell| cell.parse::<f64>().unwrap()),
        )
    };
    assert_eq!(first_row("braycurtis"), [0.0, 10.0 / 14.0, 1.0, 1.0, 7.0 / 11.0]);
    assert_eq!(first_row("jaccard"), [0.0, 2.0 / 3.0, 1.0, 1.0, 1.0 / 3.0]);
    desk.refuses("steelyard distances counts.csv --distance jaccard --scale zscore", &["--scale"]);

    desk.write("odd.csv", "a,b,c,class\n1,-2,0,p\n1,2,0,n\n");
    for model in ["knn", "fisher --space dissimilarity"] {
        desk.run(&format!(
            "steelyard fit counts.csv --model {model} --distance braycurtis --out m.json"
        ));
        assert_eq!(
            column(&desk.run("steelyard predict m.json counts.csv"), "class"),
            ["p", "p", "n", "n", "n"]
        );
        desk.refuses("steelyard predict m.json odd.csv", &["'b'", "negative"]);
    }
    desk.refuses(
        "steelyard fit odd.csv --positive p --model knn --distance jaccard --out m.json",
        &["'b'", "-2"],
    );
}
