//! Upper tails of the reference distributions.

use serde::Serialize;
use statrs::function::beta::checked_beta_reg;
use statrs::function::gamma::gamma_ur;

/// An F statistic and its upper tail.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FTest {
    /// The statistic.
    pub statistic: f64,
    /// Degrees of freedom of the numerator.
    pub numerator_df: usize,
    /// Degrees of freedom of the denominator.
    pub denominator_df: usize,
    /// The chance of a statistic at least as large.
    pub p: f64,
}

impl FTest {
    /// The statistic may be infinite, but not negative or NaN; both degrees must be above 0.
    pub(crate) fn new(statistic: f64, numerator_df: usize, denominator_df: usize) -> Self {
        let (top, bottom) = (numerator_df as f64, denominator_df as f64);
        let p = checked_beta_reg(bottom / 2.0, top / 2.0, bottom / (bottom + top * statistic));
        Self { statistic, numerator_df, denominator_df, p: p.unwrap_or(f64::NAN) }
    }
}

pub(crate) fn normal_above(z: f64) -> f64 {
    libm::erfc(z / std::f64::consts::SQRT_2) / 2.0
}

pub(crate) fn chi_squared_above(statistic: f64, df: usize) -> f64 {
    if statistic > 0.0 { gamma_ur(df as f64 / 2.0, statistic / 2.0) } else { 1.0 }
}

/// The x ≥ 0 at which a falling tail reaches `level`, by bisection.
pub(crate) fn critical_value(level: f64, tail: impl Fn(f64) -> f64) -> f64 {
    // Student's t on one degree of freedom, the widest here, has its 5% point at 12.7.
    let (mut low, mut high) = (0.0, 16.0);
    for _ in 0..54 {
        let middle = f64::midpoint(low, high);
        if tail(middle) > level { low = middle } else { high = middle }
    }
    high
}
