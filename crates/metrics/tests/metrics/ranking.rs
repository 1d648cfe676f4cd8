use approx::assert_relative_eq;
use proptest::prelude::*;
use steelyard_metrics::{
    Ranking, Undefined, auc, average_precision, delong, precision_recall_curve, roc_curve,
};

use crate::{class, rows, score};

fn share_of_ordered_pairs(scores: &[f64], positive: &[bool]) -> f64 {
    let (positives, negatives) = (class(scores, positive, true), class(scores, positive, false));
    let credit = |p: f64, n: f64| f64::from(p > n) + f64::from(p == n) / 2.0;
    let pairs = positives.iter().flat_map(|&p| negatives.iter().map(move |&n| credit(p, n)));
    pairs.sum::<f64>() / (positives.len() * negatives.len()) as f64
}

fn mean_precision_at_each_positive(scores: &[f64], positive: &[bool]) -> f64 {
    let positives = class(scores, positive, true);
    let reaching = |values: &[f64], cut: f64| values.iter().filter(|&&v| v >= cut).count() as f64;
    let precisions = positives.iter().map(|&cut| reaching(&positives, cut) / reaching(scores, cut));
    precisions.sum::<f64>() / positives.len() as f64
}

fn trapezoid(scores: &[f64], positive: &[bool]) -> f64 {
    let curve = roc_curve(scores, positive).unwrap();
    curve.windows(2).map(|w| (w[1].fpr - w[0].fpr) * (w[0].tpr + w[1].tpr) / 2.0).sum()
}

proptest! {
    #[test]
    fn auc_is_the_share_of_ordered_pairs_and_the_area((scores, positive) in rows(score())) {
        let expected = share_of_ordered_pairs(&scores, &positive);
        prop_assert_eq!(auc(&scores, &positive), Ok(expected));
        prop_assert_eq!(Ranking::new(&scores, &positive)?.auc(), Ok(expected));
        assert_relative_eq!(trapezoid(&scores, &positive), expected, epsilon = 1e-14);
    }

    #[test]
    fn auc_is_the_scaled_mann_whitney_rank_sum((scores, positive) in rows(score())) {
        let midrank = |x: f64| {
            scores.iter().map(|&y| f64::from(y < x) + f64::from(y == x) / 2.0).sum::<f64>() + 0.5
        };
        let positives = class(&scores, &positive, true);
        let (n1, n2) = (positives.len() as f64, (scores.len() - positives.len()) as f64);
        let u = positives.into_iter().map(midrank).sum::<f64>() - n1 * (n1 + 1.0) / 2.0;
        prop_assert_eq!(auc(&scores, &positive), Ok(u / (n1 * n2)));
    }

    #[test]
    fn auc_ignores_increasing_maps_and_repeating_a_class(
        (scores, positive) in rows((-30..30).prop_map(f64::from)),
        repeated: bool,
    ) {
        let expected = auc(&scores, &positive);
        let mapped: Vec<f64> = scores.iter().map(|score| score.exp()).collect();
        prop_assert_eq!(auc(&mapped, &positive), expected);
        let copies = class(&scores, &positive, repeated).repeat(2);
        let labels = [positive, vec![repeated; copies.len()]].concat();
        prop_assert_eq!(auc(&[scores, copies].concat(), &labels), expected);
    }

    #[test]
    fn average_precision_matches_its_definition_and_curve((scores, positive) in rows(score())) {
        let expected = mean_precision_at_each_positive(&scores, &positive);
        assert_relative_eq!(average_precision(&scores, &positive)?, expected, epsilon = 1e-14);
        let (mut recall, mut area) = (0.0, 0.0);
        for point in precision_recall_curve(&scores, &positive)? {
            area += (point.recall - recall) * point.precision;
            recall = point.recall;
        }
        assert_relative_eq!(area, expected, epsilon = 1e-14);
    }
}

#[test]
fn tied_scores_count_half() {
    let (scores, positive) = ([2.0, 3.0, 2.0, 1.0, 3.0], [true, true, false, false, false]);
    assert_eq!(auc(&scores, &positive), Ok(2.0 / 3.0));
    let curve = roc_curve(&scores, &positive).unwrap();
    let points: Vec<_> = curve.iter().map(|p| (p.threshold, p.fpr * 3.0, p.tpr)).collect();
    let expected = [(f64::INFINITY, 0.0, 0.0), (3.0, 1.0, 0.5), (2.0, 2.0, 1.0), (1.0, 3.0, 1.0)];
    assert_eq!(points, expected);
}

#[test]
fn large_inputs_give_the_same_answer_on_any_number_of_threads() {
    let positive: Vec<bool> = (0..200_003).map(|row| row % 5 < 2).collect();
    let score = |(row, &label): (usize, &bool)| {
        ((row * 7919) % 30_011) as f64 + if label { 4000.0 } else { 0.0 }
    };
    let scores: Vec<f64> = positive.iter().enumerate().map(score).collect();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Ranking::new(&scores, &positive).unwrap())
    });
    assert_eq!(one, three);
    assert_relative_eq!(one.auc().unwrap(), trapezoid(&scores, &positive), epsilon = 1e-12);
}

#[test]
fn undefined_values_carry_their_reason() {
    assert_eq!(auc(&[1.0, 2.0], &[false, false]), Err(Undefined::NoPositives));
    assert_eq!(auc(&[1.0, 2.0], &[true, true]), Err(Undefined::NoNegatives));
    assert_eq!(auc(&[], &[]), Err(Undefined::NoRows));
    assert_eq!(auc(&[1.0], &[true, false]), Err(Undefined::Length { scores: 1, labels: 2 }));
    assert_eq!(auc(&[1.0, f64::NAN], &[true, false]), Err(Undefined::NotANumber { row: 1 }));
    assert_eq!(average_precision(&[1.0], &[false]), Err(Undefined::NoPositives));
    assert_eq!(average_precision(&[1.0], &[true]), Ok(1.0));
    assert_eq!(delong(&[1.0; 3], &[true, false, false]), Err(Undefined::TooFewForInterval));
}

#[test]
fn delong_matches_proc() {
    #[derive(serde::Deserialize)]
    struct Case {
        positives: Vec<f64>,
        negatives: Vec<f64>,
        interval: [f64; 3],
    }
    let cases: Vec<Case> = serde_json::from_str(include_str!("../fixtures/delong.json")).unwrap();
    for Case { positives, negatives, interval } in cases {
        let positive = [vec![true; positives.len()], vec![false; negatives.len()]].concat();
        let ours = delong(&[positives, negatives].concat(), &positive).unwrap();
        assert_relative_eq!([ours.low, ours.auc, ours.high][..], interval[..], epsilon = 1e-13);
    }
}
