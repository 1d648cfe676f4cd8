use std::cmp::Ordering;

use serde::Serialize;

use crate::nemenyi::critical_difference;
use crate::ranks::{ROUNDING, Rounded};
use crate::wilcoxon::{EXACT_LIMIT, signed_rank};
use crate::{Error, Friedman, Method, Tail, friedman, holm};

/// The result of [`rank_methods`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MethodRanking {
    /// The average ranks, and the test of whether any methods differ.
    pub friedman: Friedman,
    /// Every pair of methods, in the order (0, 1), (0, 2), …, (1, 2), ….
    pub pairs: Vec<MethodPair>,
    /// Nemenyi's critical difference: the least gap in average rank that is significant at 0.05.
    pub critical_difference: f64,
}

/// Two methods, named by their columns from 0, compared by the signed-rank test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MethodPair {
    /// The earlier method.
    pub a: usize,
    /// The later method.
    pub b: usize,
    /// The one whose wins have the larger rank sum, significant or not; `None` for equal sums.
    pub winner: Option<usize>,
    /// The two-sided p-value.
    pub p: f64,
    /// `p` after Holm's adjustment over all pairs.
    pub p_holm: f64,
}

/// Ranks methods over data sets, as Demšar (2006) advises, given one row for each data set.
///
/// Each pair gets Wilcoxon's signed-rank test, which is exact for up to 1000 data sets and
/// asymptotic beyond. Values that agree to 13 digits are equal, whatever their units.
///
/// # Errors
/// As for [`friedman`].
pub fn rank_methods(rows: &[Vec<f64>], higher_is_better: bool) -> Result<MethodRanking, Error> {
    let friedman = friedman(rows, higher_is_better)?;
    let methods = friedman.average_ranks.len();
    let method = if rows.len() <= EXACT_LIMIT { Method::Exact } else { Method::Asymptotic };
    let sign = if higher_is_better { 1.0 } else { -1.0 };

    let mut pairs = Vec::new();
    for a in 0..methods {
        for b in a + 1..methods {
            let gains = rows.iter().map(|row| Rounded {
                value: sign * (row[a] - row[b]),
                noise: ROUNDING * row[a].abs().max(row[b].abs()),
            });
            let test = signed_rank(gains, Tail::TwoSided, method)?;
            let winner = match test.statistic.total_cmp(&test.negative_ranks) {
                Ordering::Greater => Some(a),
                Ordering::Less => Some(b),
                Ordering::Equal => None,
            };
            pairs.push(MethodPair { a, b, winner, p: test.p, p_holm: test.p });
        }
    }
    let adjusted = holm(&pairs.iter().map(|pair| pair.p).collect::<Vec<_>>());
    pairs.iter_mut().zip(adjusted).for_each(|(pair, p_holm)| pair.p_holm = p_holm);
    let critical_difference = critical_difference(methods, rows.len());
    Ok(MethodRanking { friedman, pairs, critical_difference })
}
