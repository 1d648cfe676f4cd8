use serde::Serialize;

/// The centre and spread of some values.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub median: f64,
    /// The standard deviation with divisor n − 1; `None` for a single value.
    pub sd: Option<f64>,
    /// The number of values.
    pub count: usize,
}

impl Summary {
    /// Summarises the values; `None` if there are none, or one is not finite.
    pub fn of(values: &[f64]) -> Option<Self> {
        let median = median(values)?;
        let (mean, sd) = mean_and_sd(values);
        Some(Self { mean, median, sd: (values.len() > 1).then_some(sd), count: values.len() })
    }
}

/// The middle value, or the mean of the middle two; `None` if there are no values, or one is not
/// finite.
pub fn median(values: &[f64]) -> Option<f64> {
    quantile(values, 0.5)
}

/// The value at place (n − 1) × `share` among the sorted values, counted from 0 and interpolated
/// linearly, as R and NumPy do by default.
///
/// `None` if there are no values, one is not finite, or `share` is not in [0, 1].
pub fn quantile(values: &[f64], share: f64) -> Option<f64> {
    if !(0.0..=1.0).contains(&share) || !values.iter().all(|value| value.is_finite()) {
        return None;
    }
    let place = values.len().checked_sub(1)? as f64 * share;
    let mut values = values.to_vec();
    let (_, &mut low, higher) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let high = higher.iter().copied().reduce(f64::min).unwrap_or(low);
    let between = (1.0 - place.fract()) * low + place.fract() * high;
    Some(between.max(low).min(high))
}

pub(crate) fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The mean of at least one value, exact when all are equal.
pub(crate) fn mean(values: &[f64]) -> f64 {
    values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / values.len() as f64
}

pub(crate) fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let unit = unit_of(values);
    let scaled: Vec<f64> = values.iter().map(|value| value / unit).collect();
    let centre = mean(&scaled);
    let squares: f64 = scaled.iter().map(|value| (value - centre).powi(2)).sum();
    (centre * unit, (squares / (values.len() - 1) as f64).sqrt() * unit)
}

/// A power of two near the largest value: dividing by it is exact, and keeps squares in range.
pub(crate) fn unit_of(values: &[f64]) -> f64 {
    let largest = values.iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    libm::scalbn(1.0, libm::ilogb(largest))
}
