use std::f64::consts::TAU;

use crate::tails::{critical_value, normal_above};

/// The least gap in average rank that is significant at 0.05: q √(k(k + 1)/(12N)), where q is the
/// 5% point of the range of k standard normals.
pub(crate) fn critical_difference(methods: usize, data_sets: usize) -> f64 {
    let k = methods as f64;
    let q = critical_value(0.05, |range| range_above(range, k));
    q * (k * (k + 1.0) / (12.0 * data_sets as f64)).sqrt()
}

/// The chance that k standard normals span more than `range`, integrated over the least of them.
fn range_above(range: f64, k: f64) -> f64 {
    // The integrand is smooth and vanishes at both ends, where equal steps converge very fast.
    const STEP: f64 = 0.05;
    let integrand = |least: f64| {
        let above = normal_above(least);
        let within = above - normal_above(least + range);
        k * (-least * least / 2.0).exp() / TAU.sqrt() * (above.powf(k - 1.0) - within.powf(k - 1.0))
    };
    (-200..=200).map(|step| STEP * integrand(f64::from(step) * STEP)).sum()
}
