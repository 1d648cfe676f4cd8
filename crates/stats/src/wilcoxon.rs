use serde::Serialize;

use crate::error::{all_finite, at_least};
use crate::ranks::{Rounded, doubled_ranks, noise_in};
use crate::{Error, Method, Tail};

/// The work grows as n³, and 2⁻ⁿ underflows soon after this.
pub(crate) const EXACT_LIMIT: usize = 1000;

/// The result of [`wilcoxon_signed_rank`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Wilcoxon {
    /// W⁺, the sum of the ranks of the positive differences.
    pub statistic: f64,
    /// W⁻, the sum of the ranks of the negative differences.
    pub negative_ranks: f64,
    /// The number of differences that are not zero.
    pub count: usize,
    /// The p-value.
    pub p: f64,
    /// Whether `p` is exact rather than asymptotic.
    pub exact: bool,
}

/// Wilcoxon's signed-rank test that paired differences are symmetric about zero.
///
/// Zeros are dropped, and if nothing is left p is 1. The rest are ranked by size, ties sharing
/// their mean rank. Rounding noise, 10⁻¹³ × max(1, the largest difference), neither makes a
/// difference nor breaks a tie, so rescale differences whose units are as small as that.
///
/// # Errors
/// If there are no differences, one is not finite, or [`Method::Exact`] is asked of more than 1000.
pub fn wilcoxon_signed_rank(
    differences: &[f64],
    tail: Tail,
    method: Method,
) -> Result<Wilcoxon, Error> {
    at_least(1, "difference", differences.len())?;
    all_finite(differences)?;
    let noise = noise_in(differences);
    signed_rank(differences.iter().map(|&value| Rounded { value, noise }), tail, method)
}

pub(crate) fn signed_rank(
    differences: impl Iterator<Item = Rounded>,
    tail: Tail,
    method: Method,
) -> Result<Wilcoxon, Error> {
    let (sizes, is_positive): (Vec<Rounded>, Vec<bool>) = differences
        .filter(|difference| difference.value.abs() > difference.noise)
        .map(|Rounded { value, noise }| (Rounded { value: value.abs(), noise }, value > 0.0))
        .unzip();
    let ranks = doubled_ranks(&sizes);
    let sum = |sign: bool| -> usize {
        ranks.iter().zip(&is_positive).filter(|(_, is)| **is == sign).map(|(rank, _)| rank).sum()
    };
    let (above, below) = (sum(true), sum(false));

    let exact = method.is_exact(ranks.len(), EXACT_LIMIT)?;
    let p = if exact {
        // By symmetry, W⁺ is at least w as often as it is at most the observed W⁻.
        match tail {
            Tail::TwoSided => (2.0 * chance_of_at_most(above.min(below), &ranks)).min(1.0),
            Tail::Greater => chance_of_at_most(below, &ranks),
            Tail::Less => chance_of_at_most(above, &ranks),
        }
    } else {
        let variance = ranks.iter().fold(0.0, |sum, &rank| sum + (rank as f64).powi(2) / 16.0);
        tail.asymptotic_p((above as f64 - below as f64) / 4.0, variance)
    };
    let (statistic, negative_ranks) = (above as f64 / 2.0, below as f64 / 2.0);
    Ok(Wilcoxon { statistic, negative_ranks, count: ranks.len(), p, exact })
}

/// The chance that the ranks, each kept on the toss of a coin, sum to at most `limit`.
fn chance_of_at_most(limit: usize, ranks: &[usize]) -> f64 {
    let mut ways = vec![0.0; limit + 1];
    ways[0] = 1.0;
    for &rank in ranks {
        for sum in (rank..=limit).rev() {
            ways[sum] += ways[sum - rank];
        }
    }
    (ways.iter().sum::<f64>() / 2f64.powi(ranks.len() as i32)).min(1.0)
}
