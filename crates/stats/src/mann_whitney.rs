use serde::Serialize;

use crate::error::{all_finite, at_least};
use crate::ranks::{Rounded, doubled_ranks, rank_scatter};
use crate::{Error, Method, Tail};

/// The work grows as n⁴.
const EXACT_LIMIT: usize = 200;

/// The result of [`mann_whitney`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MannWhitney {
    /// U, the number of pairs in which the first sample's value is higher, a tie counting half.
    pub statistic: f64,
    /// The p-value.
    pub p: f64,
    /// Whether `p` is exact rather than asymptotic.
    pub exact: bool,
}

/// The Mann–Whitney test that two independent samples have one distribution.
///
/// U = R₁ − n₁(n₁ + 1)/2, where R₁ sums the first sample's ranks in the pooled values. Only equal
/// values are tied, so U/(n₁n₂) is exactly the AUC.
///
/// # Errors
/// If a sample is empty, a value is not finite, or [`Method::Exact`] is asked of more than 200
/// values in all.
pub fn mann_whitney(
    first: &[f64],
    second: &[f64],
    tail: Tail,
    method: Method,
) -> Result<MannWhitney, Error> {
    at_least(1, "value in each sample", first.len().min(second.len()))?;
    all_finite(first).and(all_finite(second))?;
    let pooled: Vec<_> =
        first.iter().chain(second).map(|&value| Rounded { value, noise: 0.0 }).collect();
    let ranks = doubled_ranks(&pooled);
    let (first_ranks, second_ranks) = ranks.split_at(first.len());
    let (n1, n2) = (first.len() as f64, second.len() as f64);
    let statistic = (first_ranks.iter().sum::<usize>() as f64 - n1 * (n1 + 1.0)) / 2.0;

    let exact = method.is_exact(ranks.len(), EXACT_LIMIT)?;
    let p = if !exact {
        let variance = n1 * n2 * rank_scatter(&ranks) / ((n1 + n2) * (n1 + n2 - 1.0));
        tail.asymptotic_p(statistic - n1 * n2 / 2.0, variance)
    } else if first.len() <= second.len() {
        let (at_most, at_least) = rank_sum_tails(first_ranks, &ranks);
        tail.p(at_most, at_least)
    } else {
        // The smaller sample is the cheaper to count, and its tails are the other's exchanged.
        let (at_most, at_least) = rank_sum_tails(second_ranks, &ranks);
        tail.p(at_least, at_most)
    };
    Ok(MannWhitney { statistic, p, exact })
}

/// The chances that as many ranks drawn from `all` sum to at most, and at least, the sample's sum.
fn rank_sum_tails(sample: &[usize], all: &[usize]) -> (f64, f64) {
    let (size, observed) = (sample.len(), sample.iter().sum::<usize>());
    // ways[k][s] counts the sets of k ranks whose sum is s.
    let mut ways: Vec<Vec<f64>> = (0..=size).map(|k| vec![0.0; 2 * all.len() * k + 1]).collect();
    ways[0][0] = 1.0;
    for &rank in all {
        for k in (1..=size).rev() {
            let (fewer, these) = ways.split_at_mut(k);
            these[0][rank..].iter_mut().zip(&fewer[k - 1]).for_each(|(to, from)| *to += from);
        }
    }
    let ways = &ways[size];
    let share = |part: &[f64]| part.iter().sum::<f64>() / ways.iter().sum::<f64>();
    (share(&ways[..=observed]), share(&ways[observed..]))
}
