//! Small inputs whose answers were worked by hand.

use approx::assert_abs_diff_eq;
use steelyard_tests::{Desk, arm, assert_says, column, numbers, one_feature};

const NEGATIVES: [f64; 6] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
const POSITIVES: [f64; 3] = [6.0, 7.0, 8.0];

fn with_rows(negatives: &[f64], positives: &[f64]) -> Desk {
    let desk = Desk::default();
    desk.write("rows.csv", one_feature(negatives, positives));
    desk
}

fn predictions(desk: &Desk, flags: &str, new: &str) -> String {
    desk.write("new.csv", new);
    desk.run(&format!("steelyard fit rows.csv --positive p {flags} --out model.json"));
    desk.run("steelyard predict model.json new.csv")
}

#[test]
fn constant_collinear_and_tiny_columns_give_the_plain_posteriors() {
    let forms: [fn(f64) -> String; 3] =
        [|x| format!("{x},0.1"), |x| format!("{x},{}", 2.0 * x + 1.0), |x| format!("{x}e-9,0")];
    for form in forms {
        let desk = Desk::default();
        let row = |x: u8| format!("{},{}\n", form(x.into()), if x < 6 { "n" } else { "p" });
        desk.write("rows.csv", format!("x,z,class\n{}", String::from_iter((0..9).map(row))));
        let new = format!("x,z\n{}\n{}\n", form(4.75), form(6.0));
        let found = numbers(&predictions(&desk, "--model lda", &new), "probability");
        assert_abs_diff_eq!(found[..], [1.0 / 3.0, 0.790192][..], epsilon = 1e-6);
        let notices = desk.expect(0, "steelyard fit rows.csv --model lda --out model.json").1;
        assert_says(&notices, &["rank 1"]);
    }
}

#[test]
fn no_spread_and_a_class_of_one_are_named() {
    let fit = |model: &str| format!("steelyard fit rows.csv --model {model} --out model.json");
    with_rows(&[2.0; 3], &[5.0; 2]).refuses(&fit("lda"), &["var"]);
    let desk = with_rows(&[0.0, 2.0, 4.0], &[8.0]);
    desk.refuses(&fit("qda"), &["'p'"]);
    let found = numbers(&predictions(&desk, "--model lda", "x\n5\n"), "probability");
    assert_abs_diff_eq!(found[0], 0.25, epsilon = 1e-12);
}

#[test]
fn a_singular_class_is_named_with_its_column() {
    let desk = Desk::default();
    desk.write("rows.csv", "x,flat,class\n0,1,n\n1,5,n\n2,2,n\n3,7,n\n6,3,p\n7,3,p\n9,3,p\n");
    desk.refuses(
        "steelyard fit rows.csv --model qda --out model.json",
        &["'p'", "'flat'", "ridge"],
    );
    let found = predictions(&desk, "--model qda:ridge=0.01", "x,flat\n7,3\n");
    assert_eq!(column(&found, "class"), ["p"]);
}

#[test]
fn an_even_prior_or_threshold_puts_the_boundary_midway() {
    let desk = with_rows(&NEGATIVES, &POSITIVES);
    for flags in ["--model lda:prior=0.5", "--model lda --method threshold"] {
        let found = predictions(&desk, flags, "x\n4.749\n4.751\n-1e6\n1e6\n");
        assert_eq!(column(&found, "class"), ["n", "p", "n", "p"]);
        let scores = numbers(&found, "score");
        assert_abs_diff_eq!((scores[1] - scores[0]) / 0.002, 21.0 / 13.0, epsilon = 1e-9);
        assert_eq!(numbers(&found, "probability")[2..], [0.0, 1.0]);
    }
}

#[test]
fn probabilities_return_to_the_prevalence_and_the_class_keeps_the_rebalanced_cut() {
    let desk = with_rows(&NEGATIVES, &POSITIVES);
    // Midway between the means the likelihoods are equal, so the posterior is the prior.
    let cases =
        [("weight", 1.0 / 3.0), ("weight --prevalence 0.01", 0.01), ("threshold", 1.0 / 3.0)];
    for (method, prior) in cases {
        let found = predictions(&desk, &format!("--model lda --method {method}"), "x\n4.75\n4.8\n");
        assert_abs_diff_eq!(numbers(&found, "probability")[0], prior, epsilon = 1e-12);
        assert_eq!(column(&found, "class")[1], "p");
    }
}

#[test]
fn a_cost_puts_the_cut_where_the_odds_are_its_inverse() {
    // The odds are 1/2 at 4.75, and 1/10 at 4.75 − ln(5) × 13/21 = 3.7537.
    let desk = with_rows(&NEGATIVES, &POSITIVES);
    let found = predictions(&desk, "--model lda --method threshold --cost 10", "x\n3.75\n3.76\n");
    assert_eq!(column(&found, "class"), ["n", "p"]);
}

#[test]
fn editing_counts_a_duplicate_and_tomek_removes_one_end() {
    let kept = |desk: Desk, method: &str| {
        desk.run(&format!("steelyard resample rows.csv --method {method} --indices"))
    };
    assert_eq!(kept(with_rows(&[0.0, 10.0, 11.0], &[0.0]), "wilson:k=1"), "1\n2\n3\n");
    assert_eq!(kept(with_rows(&[0.0, 1.0, 5.0], &[5.5, 9.0]), "tomek"), "0\n1\n3\n4\n");
}

#[test]
fn smote_lowers_k_and_adasyn_spreads_evenly() {
    let desk = with_rows(&NEGATIVES, &POSITIVES);
    let (rows, notices) = desk.expect(0, "steelyard resample rows.csv --method smote");
    assert_says(&notices, &["k = 2"]);
    assert!(rows.starts_with(&desk.read("rows.csv")));
    assert_eq!(column(&rows, "class")[9..], ["p"; 3]);

    let count = |range: std::ops::Range<u8>| Vec::from_iter(range.map(f64::from));
    let desk = with_rows(&count(0..12), &count(100..106));
    let new = numbers(&desk.run("steelyard resample rows.csv --method adasyn"), "x").split_off(18);
    assert_eq!(new.len(), 6);
    assert!(new.iter().all(|x| (100.0..=105.0).contains(x)));
}

#[test]
fn tied_scores_count_half_and_one_class_is_refused() {
    let desk = with_rows(&[2.0, 1.0, 3.0], &[2.0, 3.0]);
    let auc = desk.json("steelyard metrics rows.csv --score x")["auc"].as_f64().unwrap();
    assert_abs_diff_eq!(auc, 2.0 / 3.0, epsilon = 1e-15);
    with_rows(&NEGATIVES, &[]).refuses("steelyard metrics rows.csv --score x", &["class"]);
}

#[test]
fn fewer_positives_than_folds_is_refused_with_a_remedy() {
    let desk = with_rows(&NEGATIVES, &POSITIVES);
    desk.refuses("steelyard compare rows.csv", &["3", "5 folds", "--folds"]);
    let found = desk.json("steelyard compare rows.csv --folds 3 --models lda --methods none");
    assert_eq!(arm(&found, "lda", "none")["metrics"]["auc"]["splits"], 30);
}

#[test]
fn a_file_sorted_by_class_favours_neither() {
    // Every distance is a tie. A random neighbour is positive a fifth of the time; the first in the
    // file would be so always or never.
    for classes in [["p", "n", "n", "n", "n"], ["n", "n", "n", "n", "p"]] {
        let desk = Desk::default();
        let rows = classes.map(|class| format!("1,{class}\n").repeat(20)).concat();
        desk.write("rows.csv", format!("x,class\n{rows}"));
        let found =
            desk.json("steelyard compare rows.csv --models knn --methods none --repeats 80");
        let tpr = arm(&found, "knn", "none")["metrics"]["tpr"]["mean"].as_f64().unwrap();
        // Four standard errors of a share of 400 splits.
        assert_abs_diff_eq!(tpr, 0.2, epsilon = 0.08);
    }
}
