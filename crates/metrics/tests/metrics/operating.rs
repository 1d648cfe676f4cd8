//! Weighted curves against the same rows written out, and Platt's line against hand values.

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use steelyard_metrics::{
    Confusion, LogisticLine, OperatingCurve, auc, average_precision, probability,
};

use crate::rows;

proptest! {
    #[test]
    fn whole_weights_equal_repeated_rows(
        (scores, positive) in rows((-4..5).prop_map(f64::from)),
        counts in prop::collection::vec(1..4_usize, 150),
    ) {
        let weights = Vec::from_iter(counts[..scores.len()].iter().map(|&count| count as f64));
        let curve = OperatingCurve::new(&scores, &positive, Some(&weights)).unwrap();
        let copies = (0..scores.len()).flat_map(|row| vec![(scores[row], positive[row]); counts[row]]);
        let (scores, positive): (Vec<f64>, Vec<bool>) = copies.unzip();
        assert_abs_diff_eq!(curve.auc().unwrap(), auc(&scores, &positive).unwrap(), epsilon = 1e-12);
        let plain = average_precision(&scores, &positive).unwrap();
        assert_abs_diff_eq!(curve.average_precision().unwrap(), plain, epsilon = 1e-12);
        for (cut, decisions) in curve.cuts() {
            prop_assert_eq!(decisions, Confusion::at_cut(&scores, &positive, cut).unwrap().weighted());
            prop_assert_eq!(decisions, curve.at_cut(cut));
        }
    }
}

#[test]
fn matched_points_lie_on_the_curve() {
    // From the top: a positive, a negative, a tied pair of one each, and two negatives.
    let positive = [true, false, true, false, false, false];
    let curve = OperatingCurve::new(&[5.0, 4.0, 3.0, 3.0, 2.0, 1.0], &positive, None).unwrap();
    assert_eq!(curve.at_recall(0.5).unwrap().false_positives, 0.0);
    assert_eq!(curve.at_recall(0.75).unwrap().false_positives, 1.5);
    assert_eq!(curve.at_share_flagged(0.5).unwrap().tpr(), Ok(0.75));
    assert_eq!(curve.recall_at_precision(0.5), Ok(1.0));
    assert_eq!(curve.recall_at_precision(0.6), Ok(0.5));

    // TPR 1 and FPR 1/2, where a tenth are positive: 0.1 true alarms and 0.45 false ones.
    let population = curve.at_prevalence(0.1).unwrap().at_cut(3.0);
    assert_abs_diff_eq!(population.precision().unwrap(), 0.1 / 0.55, epsilon = 1e-12);
    assert_abs_diff_eq!(population.net_benefit(0.1).unwrap(), 0.1 - 0.45 / 9.0, epsilon = 1e-12);
}

#[test]
fn platts_line_meets_its_targets_and_never_reverses_a_ranking() {
    // Two distinct scores can be fitted exactly: 3/4 for two positives, 1/5 for three negatives.
    let positive = [true, true, false, false, false];
    let line = LogisticLine::platt(&[7.0, 7.0, 2.0, 2.0, 2.0], &positive, None).unwrap();
    assert_abs_diff_eq!(probability(line.log_odds(7.0)), 0.75, epsilon = 1e-6);
    assert_abs_diff_eq!(probability(line.log_odds(2.0)), 0.2, epsilon = 1e-6);

    let line = LogisticLine::platt(&[2.0, 2.0, 7.0, 7.0, 7.0], &positive, None).unwrap();
    assert!(line.slope > 0.0);
    assert_abs_diff_eq!(probability(line.log_odds(5.0)), (1.5 + 0.6) / 5.0, epsilon = 1e-6);
}
