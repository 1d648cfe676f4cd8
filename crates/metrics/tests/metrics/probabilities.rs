use approx::assert_relative_eq;
use proptest::prelude::*;
use steelyard_metrics::{ProbabilityLoss, Undefined, calibration, log_odds, probability};

use crate::rows;

/// The Brier score and log loss, a row at a time with the standard library's functions.
fn plain_losses(log_odds: &[f64], positive: &[bool], prevalence: Option<f64>) -> [f64; 2] {
    let positives = positive.iter().filter(|&&label| label).count() as f64;
    let negatives = positive.len() as f64 - positives;
    let share = prevalence.unwrap_or(positives / (positives + negatives));
    let mut losses = [0.0; 2];
    for (&x, &label) in log_odds.iter().zip(positive) {
        let (own, weight) =
            if label { (x, share / positives) } else { (-x, (1.0 - share) / negatives) };
        losses[0] += weight / (1.0 + own.exp()).powi(2);
        losses[1] += weight * if own < -40.0 { -own } else { (-own).exp().ln_1p() };
    }
    losses
}

proptest! {
    #[test]
    fn losses_match_the_plain_version(
        (scores, positive) in rows(prop_oneof![-3.0..3.0, -800.0..800.0, Just(0.0), Just(1.0)]),
        copies in 1..70usize,
        prevalence in prop::option::of(0.01..0.99),
    ) {
        let ours = ProbabilityLoss::from_log_odds(&scores.repeat(copies), &positive.repeat(copies))?;
        let ours = [ours.brier(prevalence)?, ours.log_loss(prevalence)?];
        let plain = plain_losses(&scores, &positive, prevalence);
        assert_relative_eq!(ours[..], plain[..], epsilon = 1e-300, max_relative = 1e-13);
    }

    #[test]
    fn tiny_losses_keep_their_digits(x in prop_oneof![0.0..5.0f64, 0.0..700.0f64]) {
        let ours = ProbabilityLoss::from_log_odds(&[x], &[true])?.log_loss(None)?;
        assert_relative_eq!(ours, (-x).exp().ln_1p(), epsilon = 0.0, max_relative = 5e-16);
    }

    #[test]
    fn log_odds_undoes_probability(x in -700.0..5.0) {
        assert_relative_eq!(log_odds(probability(x)), x, epsilon = 1e-12);
    }
}

#[test]
fn a_long_run_of_coin_tosses_does_not_overflow() {
    let loss = ProbabilityLoss::from_log_odds(&vec![0.0; 50_000], &vec![true; 50_000]).unwrap();
    assert_relative_eq!(loss.log_loss(None).unwrap(), std::f64::consts::LN_2, epsilon = 1e-15);
    assert_eq!(loss.brier(None), Ok(0.25));
    assert_eq!(loss.brier(Some(0.1)), Err(Undefined::NoNegatives));
}

#[test]
fn far_out_rows_stay_exact() {
    assert_eq!([probability(1e6), probability(-1e6)], [1.0, 0.0]);
    let loss = ProbabilityLoss::from_log_odds(&[1e6, 1e6], &[true, false]).unwrap();
    assert_eq!([loss.brier(None), loss.log_loss(None)], [Ok(0.5), Ok(5e5)]);
    assert_eq!(loss.brier(Some(0.25)), Ok(0.75));
    assert!(loss.brier(Some(1.0)).is_err());

    let certain = |label| ProbabilityLoss::from_log_odds(&[f64::INFINITY], &[label]).unwrap();
    assert_eq!(certain(true).log_loss(None), Ok(0.0));
    assert_eq!(certain(false).log_loss(None), Err(Undefined::InfiniteLoss));
    assert_eq!(certain(false).brier(None), Ok(1.0));
}

#[test]
fn calibration_bins_are_equal_but_keep_ties_together() {
    let bins = |probabilities: &[f64], count| -> Vec<_> {
        let bins = calibration(probabilities, &[true, false, true, false], count).unwrap();
        bins.iter().map(|bin| (bin.predicted, bin.observed, bin.rows)).collect()
    };
    assert_eq!(bins(&[1.0, 0.0, 0.5, 0.25], 2), [(0.125, 0.0, 2), (0.75, 1.0, 2)]);
    assert_eq!(bins(&[0.25; 4], 2), [(0.25, 0.5, 4)]);
    assert_eq!(bins(&[1.0, 0.0, 0.5, 0.25], usize::MAX).len(), 4);
    assert!(calibration(&[1.5], &[true], 1).is_err() && calibration(&[0.5], &[true], 0).is_err());
}
