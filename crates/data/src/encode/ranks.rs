//! Scaling a column by its ranks, so that neither its skew nor a wild value matters.

use crate::rounded_quantile;

/// The quantiles between which a value's score is interpolated.
const KNOTS: usize = 17;
/// They are taken from at most this many rows, evenly spaced.
const MOST_ROWS: usize = 8192;

/// Ascending values, each with its normal score. The scores of `values` have mean 0 and spread 1.
pub(super) fn knots(values: impl ExactSizeIterator<Item = f64>, min_rows: usize) -> Vec<[f64; 2]> {
    let step = values.len().div_ceil(MOST_ROWS).max(1);
    let (gaps, mut sorted): (Vec<f64>, Vec<f64>) =
        values.step_by(step).partition(|value| value.is_nan());
    if sorted.is_empty() {
        return Vec::new();
    }
    sorted.sort_unstable_by(f64::total_cmp);
    let count = sorted.len();
    let quantile =
        |knot: usize| rounded_quantile(&sorted, knot * (count - 1) / (KNOTS - 1), min_rows);
    let mut values: Vec<f64> = (0..KNOTS).map(quantile).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let with_score = |value: f64| {
        let twice_rank = sorted.partition_point(|&other| other < value)
            + sorted.partition_point(|&other| other <= value);
        [value, normal_score((twice_rank as f64 + 1.0) / (2.0 * count as f64 + 2.0))]
    };
    let mut knots: Vec<[f64; 2]> = values.into_iter().map(with_score).collect();

    let scores: Vec<f64> = sorted.iter().map(|&value| interpolated(&knots, value)).collect();
    let mean = scores.iter().sum::<f64>() / count as f64;
    let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    let spread = (squares / (count + gaps.len()) as f64).sqrt();
    for [_, score] in &mut knots {
        *score = if spread > 1e-9 { (*score - mean) / spread } else { 0.0 };
    }
    knots
}

/// The standard normal quantile, by Tukey's lambda approximation.
fn normal_score(share: f64) -> f64 {
    4.91 * (share.powf(0.14) - (1.0 - share).powf(0.14))
}

/// The score of a value. Beyond the knots it is that of the nearer end, and for a gap it is 0.
#[inline]
pub(super) fn interpolated(knots: &[[f64; 2]], value: f64) -> f64 {
    let above = knots.partition_point(|[knot, _]| *knot <= value);
    match (above.checked_sub(1).map(|below| knots[below]), knots.get(above)) {
        _ if value.is_nan() => 0.0,
        (Some([low, from]), Some([high, to])) => {
            from + (to - from) * (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0)
        }
        (Some([_, end]), None) | (None, Some(&[_, end])) => end,
        (None, None) => 0.0,
    }
}
