use approx::assert_relative_eq;
use proptest::prelude::*;
use steelyard_metrics::{Confusion, Undefined, best_cut};

use crate::{rows, score};

#[test]
fn rates_match_those_worked_by_hand() {
    let counts =
        Confusion { true_positives: 6, false_positives: 3, true_negatives: 9, false_negatives: 2 };
    for (ours, expected) in [
        (counts.error(), 0.25),
        (counts.tpr(), 0.75),
        (counts.precision(), 2.0 / 3.0),
        (counts.f1(), 12.0 / 17.0),
        (counts.mcc(), 48.0 / 9504f64.sqrt()),
        (counts.cost(10.0), 1.15),
    ] {
        assert_relative_eq!(ours.unwrap(), expected);
    }
    let counts = Confusion { true_negatives: 1, ..counts };
    assert_eq!(counts.tnr(), Ok(0.25));
    assert_eq!(counts.balanced_accuracy(), Ok(0.5));
    assert_relative_eq!(counts.gmean().unwrap(), 3f64.sqrt() / 4.0);
}

#[test]
fn constant_predictions_leave_some_rates_undefined() {
    let at = |cut| Confusion::at_cut(&[0.0, 1.0], &[false, true], cut);
    let (never, always) = (at(2.0).unwrap(), at(0.0).unwrap());
    assert_eq!(never.precision(), Err(Undefined::NoPredictedPositives));
    assert_eq!(never.mcc(), Err(Undefined::NoPredictedPositives));
    assert_eq!(never.f1(), Ok(0.0));
    assert_eq!(always.mcc(), Err(Undefined::NoPredictedNegatives));
    assert_eq!(Confusion::default().error(), Err(Undefined::NoRows));
    assert!(at(f64::NAN).is_err() && never.cost(-1.0).is_err());
}

#[test]
fn best_cut_takes_midpoints_extremes_and_the_middle_of_equals() {
    let scores = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let alternating = [false, true, false, true, false, true];
    assert_eq!(best_cut(&scores, &alternating, None), Ok(3.5));
    assert_eq!(best_cut(&scores, &alternating, Some(10.0)), Ok(1.5));
    let reversed = alternating.map(|label| !label);
    assert_eq!(best_cut(&scores, &reversed, Some(0.1)), Ok(f64::MAX));
    assert_eq!(best_cut(&scores, &reversed, Some(10.0)), Ok(f64::MIN));
    let next = 1f64.next_up();
    assert_eq!(best_cut(&[1.0, next], &[false, true], None), Ok(next));
    for constant in [f64::NEG_INFINITY, 0.0, f64::INFINITY] {
        assert!(best_cut(&[constant; 2], &[false, true], None).unwrap().is_finite());
    }
    assert!(best_cut(&scores, &reversed, Some(f64::NAN)).is_err());
}

proptest! {
    #[test]
    fn counts_match_a_plain_loop((scores, positive) in rows(score()), cut in score()) {
        let count = |predicted: bool, actual: bool| {
            let rows = scores.iter().zip(&positive);
            rows.filter(|(score, label)| (**score >= cut, **label) == (predicted, actual)).count()
        };
        let expected = Confusion {
            true_positives: count(true, true),
            false_positives: count(true, false),
            true_negatives: count(false, false),
            false_negatives: count(false, true),
        };
        prop_assert_eq!(Confusion::at_cut(&scores, &positive, cut), Ok(expected));
    }

    #[test]
    fn no_finite_cut_beats_the_best(
        (scores, positive) in rows(score()),
        miss_cost in prop::option::of(0.1..20.0),
    ) {
        let loss = |cut: f64| {
            let counts = Confusion::at_cut(&scores, &positive, cut).unwrap();
            miss_cost.map_or(-counts.balanced_accuracy().unwrap(), |r| counts.cost(r).unwrap())
        };
        let best = best_cut(&scores, &positive, miss_cost)?;
        prop_assert!(best.is_finite());
        for &cut in scores.iter().filter(|score| score.is_finite()).chain(&[f64::MAX]) {
            prop_assert!(loss(best) <= loss(cut) + 1e-14);
        }
    }
}
