use std::collections::HashMap;

use approx::assert_relative_eq;
use steelyard_stats::{
    Method, Summary, Tail, corrected_t, friedman, holm, levene, mann_whitney, quantile,
    rank_methods, shapiro_wilk, wilcoxon_signed_rank,
};

#[derive(serde::Deserialize)]
struct Case {
    input: Vec<Vec<f64>>,
    expected: Vec<f64>,
}

/// Compares relatively, so that far tails are held to as many digits as the rest.
fn check_within(tolerance: f64, section: &str, ours: impl Fn(&[Vec<f64>]) -> Vec<f64>) {
    let sections: HashMap<String, Vec<Case>> =
        serde_json::from_str(include_str!("../fixtures/reference.json")).unwrap();
    for Case { input, expected } in &sections[section] {
        assert_relative_eq!(ours(input)[..], expected[..], epsilon = 0.0, max_relative = tolerance);
    }
}

fn check(section: &str, ours: impl Fn(&[Vec<f64>]) -> Vec<f64>) {
    check_within(1e-9, section, ours);
}

const TAILS: [Tail; 3] = [Tail::TwoSided, Tail::Greater, Tail::Less];
const METHODS: [(&str, Method); 2] = [("exact", Method::Exact), ("asymptotic", Method::Asymptotic)];

#[test]
fn signed_rank() {
    for (name, method) in METHODS {
        check(&format!("signed_rank_{name}"), |x| {
            let [both, greater, less] =
                TAILS.map(|tail| wilcoxon_signed_rank(&x[0], tail, method).unwrap());
            vec![both.statistic, both.p, greater.p, less.p]
        });
    }
}

#[test]
fn rank_sum() {
    for (name, method) in METHODS {
        check(&format!("mann_whitney_{name}"), |x| {
            let [both, greater, less] =
                TAILS.map(|tail| mann_whitney(&x[0], &x[1], tail, method).unwrap());
            vec![both.statistic, both.p, greater.p, less.p]
        });
    }
}

#[test]
fn normality() {
    check("shapiro_wilk", |x| shapiro_wilk(&x[0]).map(|t| vec![t.statistic, t.p]).unwrap());
}

#[test]
fn equal_variances() {
    check("levene", |x| {
        let test = levene(&x.iter().map(Vec::as_slice).collect::<Vec<_>>()).unwrap();
        vec![test.statistic, test.p]
    });
}

#[test]
fn resampled_t() {
    check("corrected_t", |x| {
        corrected_t(&x[0], x[1][0]).map(|t| vec![t.difference, t.low, t.high, t.p]).unwrap()
    });
}

#[test]
fn friedman_and_iman_davenport() {
    check("friedman", |rows| {
        let test = friedman(rows, true).unwrap();
        let f = test.iman_davenport.unwrap();
        vec![test.statistic, test.p, f.statistic, f.p]
    });
}

#[test]
fn critical_difference() {
    // R's ptukey is itself good to about eight digits.
    check_within(1e-7, "nemenyi", |x| {
        let rows = vec![vec![0.0; x[0][0] as usize]; x[0][1] as usize];
        vec![rank_methods(&rows, true).unwrap().critical_difference]
    });
}

#[test]
fn holm_adjustment() {
    check("holm", |x| holm(&x[0]));
}

#[test]
fn summaries() {
    check("summary", |x| {
        let summary = Summary::of(&x[0]).unwrap();
        let quantiles = [0.0, 0.1, 0.75, 1.0].map(|share| quantile(&x[0], share).unwrap());
        [&[summary.mean, summary.median, summary.sd.unwrap()][..], &quantiles].concat()
    });
}
