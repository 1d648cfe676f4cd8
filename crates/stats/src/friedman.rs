use serde::Serialize;

use crate::error::{all_finite, at_least};
use crate::ranks::{ROUNDING, Rounded, doubled_ranks, rank_scatter};
use crate::tails::chi_squared_above;
use crate::{Error, FTest};

/// The result of [`friedman`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Friedman {
    /// Each method's mean rank; 1 is the best.
    pub average_ranks: Vec<f64>,
    /// χ², corrected for ties.
    pub statistic: f64,
    /// Its upper tail on k − 1 degrees of freedom.
    pub p: f64,
    /// Iman and Davenport's less conservative F = (N − 1)χ² / (N(k − 1) − χ²). `None` when every
    /// data set ranks the methods alike, which makes it infinite.
    pub iman_davenport: Option<FTest>,
}

/// Friedman's test that k methods do equally well on N data sets, given one row for each data set.
///
/// χ² = (k − 1) Σⱼ (Rⱼ − N(k + 1)/2)² / Σᵢⱼ (rᵢⱼ − (k + 1)/2)², where rᵢⱼ is method j's rank in
/// row i and Rⱼ its sum. Values that agree to 13 digits are tied. If all are tied, p is 1.
///
/// # Errors
/// If there are fewer than two rows or methods, rows differ in length, or a value is not finite.
pub fn friedman(rows: &[Vec<f64>], higher_is_better: bool) -> Result<Friedman, Error> {
    at_least(2, "data sets", rows.len())?;
    let (sets, methods) = (rows.len(), rows[0].len());
    at_least(2, "methods", methods)?;

    let sign = if higher_is_better { -1.0 } else { 1.0 };
    let (mut rank_sums, mut scatter) = (vec![0.0; methods], 0.0);
    for (row, values) in rows.iter().enumerate() {
        if values.len() != methods {
            return Err(Error::Ragged { row, expected: methods, found: values.len() });
        }
        all_finite(values)?;
        let badness = |&value: &f64| Rounded { value: sign * value, noise: ROUNDING * value.abs() };
        let ranks = doubled_ranks(&values.iter().map(badness).collect::<Vec<_>>());
        scatter += rank_scatter(&ranks);
        rank_sums.iter_mut().zip(ranks).for_each(|(sum, rank)| *sum += rank as f64 / 2.0);
    }

    let (n, k) = (sets as f64, methods as f64);
    let between: f64 = rank_sums.iter().map(|sum| (sum - n * (k + 1.0) / 2.0).powi(2)).sum();
    let ratio = |bottom: f64| if between == 0.0 { 0.0 } else { between / bottom };
    let statistic = (k - 1.0) * ratio(scatter);
    // Both sums are exact, so full agreement leaves exactly 0 to divide by.
    let f = (n - 1.0) * ratio(n * scatter - between);
    Ok(Friedman {
        average_ranks: rank_sums.iter().map(|sum| sum / n).collect(),
        statistic,
        p: chi_squared_above(statistic, methods - 1),
        iman_davenport: f
            .is_finite()
            .then(|| FTest::new(f, methods - 1, (methods - 1) * (sets - 1))),
    })
}
