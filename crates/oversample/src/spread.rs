//! A column's spread, by which noise and categories are scaled.

/// With divisor n. Missing values are left out.
pub(crate) fn standard_deviation(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let present = values.filter(|value| !value.is_nan());
    let count = present.clone().count() as f64;
    let mean = present.clone().sum::<f64>() / count;
    (present.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
}
