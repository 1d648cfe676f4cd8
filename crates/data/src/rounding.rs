//! Numbers that a model may hold in place of a training row's own.

/// The number with the fewest digits from `low` to `high`; of several, the nearest to the middle.
///
/// ```
/// assert_eq!(steelyard_data::roundest_between(1.2345, 1.2679), 1.25);
/// ```
pub fn roundest_between(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    if (low..=high).contains(&0.0) {
        return 0.0;
    }
    let with_digits = |decimals: usize| format!("{middle:.decimals$e}").parse().ok();
    (0..16).filter_map(with_digits).find(|rounded| (low..=high).contains(rounded)).unwrap_or(middle)
}

/// A round number near the value at `index` of the `sorted` ones, which tells of no single row: it
/// lies between values that have `min_rows` rows from one to the other.
pub fn rounded_quantile(sorted: &[f64], index: usize, min_rows: usize) -> f64 {
    let reach = min_rows / 2;
    let index = index.max(min_rows - 1).min(sorted.len().saturating_sub(min_rows));
    roundest_between(
        sorted[index.saturating_sub(reach)],
        sorted[(index + reach).min(sorted.len() - 1)],
    )
}
