//! The metrics against pROC, values worked by hand, and plain slow versions.

mod decisions;
mod operating;
mod probabilities;
mod ranking;

use proptest::prelude::*;

/// Scores with many ties, near-ties, outliers and infinities.
fn score() -> impl Strategy<Value = f64> {
    let awkward = vec![0.0, -0.0, 5e-324, 1e-300, 1e300, -1e308, 1e308, f64::INFINITY];
    prop_oneof![
        20 => (-4..5).prop_map(f64::from),
        20 => -5.0..5.0,
        3 => (0..4).prop_map(|steps| 1.0 + f64::from(steps) * f64::EPSILON),
        1 => prop::sample::select(awkward),
        1 => Just(f64::NEG_INFINITY),
    ]
}

/// Rows of both classes, either of which may be the rarer.
fn rows(score: impl Strategy<Value = f64>) -> impl Strategy<Value = (Vec<f64>, Vec<bool>)> {
    (prop::collection::vec((score, 0.0..1.0), 2..150), 0.0..1.0).prop_map(|(rows, share)| {
        let (scores, mut positive): (Vec<f64>, Vec<bool>) =
            rows.into_iter().map(|(score, draw)| (score, draw < share)).unzip();
        (positive[0], positive[1]) = (true, false);
        (scores, positive)
    })
}

fn class(scores: &[f64], positive: &[bool], wanted: bool) -> Vec<f64> {
    let rows = scores.iter().zip(positive);
    rows.filter(|(_, label)| **label == wanted).map(|(score, _)| *score).collect()
}
