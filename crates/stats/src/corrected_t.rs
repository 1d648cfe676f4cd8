use serde::Serialize;

use crate::error::{all_finite, at_least};
use crate::ranks::noise_in;
use crate::summary::mean_and_sd;
use crate::tails::critical_value;
use crate::{Error, FTest};

/// A mean difference with its 95% interval and two-sided p-value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CorrectedT {
    /// The mean of the differences.
    pub difference: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
    /// The two-sided p-value.
    pub p: f64,
}

/// Nadeau and Bengio's (2003) t-test for differences between two methods on overlapping splits.
///
/// The mean of J differences with sample variance s² is given the variance
/// s²(1/J + `test_over_train`), on J − 1 degrees of freedom. `test_over_train` is the ratio of
/// test rows to training rows; 0 gives the ordinary paired t-test.
///
/// A difference within 10⁻¹³ × max(1, the largest) of zero is rounding noise, and counts as zero.
/// If all are zero, p is 1. If all are some other one value, p is 0 and the interval has no width.
///
/// # Errors
/// If there are fewer than two differences, one is not finite, or the ratio is negative.
pub fn corrected_t(differences: &[f64], test_over_train: f64) -> Result<CorrectedT, Error> {
    at_least(2, "splits", differences.len())?;
    all_finite(differences)?;
    if !(test_over_train >= 0.0 && test_over_train.is_finite()) {
        return Err(Error::Ratio(test_over_train));
    }
    let noise = noise_in(differences);
    let cleaned: Vec<f64> =
        differences.iter().map(|&value| if value.abs() > noise { value } else { 0.0 }).collect();
    let (difference, sd) = mean_and_sd(&cleaned);
    let standard_error = sd * (1.0 / cleaned.len() as f64 + test_over_train).sqrt();
    Ok(CorrectedT::of_estimate(difference, standard_error, cleaned.len() - 1))
}

impl CorrectedT {
    /// Student's t-test of a difference whose standard error was found in some other way, on
    /// `degrees` of freedom, or on 1 if that is 0.
    pub fn of_estimate(difference: f64, standard_error: f64, degrees: usize) -> Self {
        let two_sided = |t: f64| FTest::new(t * t, 1, degrees.max(1)).p;
        let p = if difference == 0.0 { 1.0 } else { two_sided(difference / standard_error) };
        let margin = critical_value(0.05, two_sided) * standard_error;
        Self { difference, low: difference - margin, high: difference + margin, p }
    }
}
