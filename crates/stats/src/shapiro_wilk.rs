use std::f64::consts::{FRAC_1_SQRT_2, PI, SQRT_2};

use serde::Serialize;
use statrs::function::erf::erfc_inv;

use crate::Error;
use crate::error::{all_finite, at_least};
use crate::summary::{mean, sorted, unit_of};
use crate::tails::normal_above;

/// The result of [`shapiro_wilk`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ShapiroWilk {
    /// W, which is near 1 for normal data.
    pub statistic: f64,
    /// The chance of so small a W from normal data.
    pub p: f64,
    /// Whether there were more than 5000 values, so that `p` is only a guide.
    pub extrapolated: bool,
}

/// The Shapiro–Wilk test of normality, by Royston's (1995) approximation.
///
/// W = (Σ aᵢx₍ᵢ₎)² / Σ (xᵢ − x̄)², where x₍ᵢ₎ are the sorted values and a the normalised weights of
/// normal order statistics. The approximation was fitted up to n = 5000. Larger samples are used
/// whole, with the same formulas, as SciPy does (R refuses them), and are marked `extrapolated`.
///
/// # Errors
/// If there are fewer than three values, all are equal, or one is not finite.
pub fn shapiro_wilk(values: &[f64]) -> Result<ShapiroWilk, Error> {
    at_least(3, "values", values.len())?;
    all_finite(values)?;
    let (n, unit) = (values.len(), unit_of(values));
    let mut x = sorted(values);
    if x[0] == x[n - 1] {
        return Err(Error::NoSpread);
    }
    // Taking off a value of the sample first is exact, however large the offset.
    let middle = x[n / 2] / unit;
    x.iter_mut().for_each(|x| *x = *x / unit - middle);
    let centre = mean(&x);
    x.iter_mut().for_each(|x| *x -= centre);

    let weights = weights(n);
    let slope: f64 = weights.iter().zip(&x).map(|(a, x)| a * x).sum();
    // 1 − W, from the residuals, since W is close to 1.
    let residual: f64 = weights.iter().zip(&x).map(|(a, x)| (x - slope * a).powi(2)).sum();
    let shortfall = residual / x.iter().map(|x| x * x).sum::<f64>();
    let p = p_value(shortfall, n);
    Ok(ShapiroWilk { statistic: 1.0 - shortfall, p, extrapolated: n > 5000 })
}

/// Royston's corrections to the largest and second largest weight, as polynomials in 1/√n.
const END_CORRECTIONS: [[f64; 6]; 2] = [
    [0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
    [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
];

/// Weights for the sorted values: antisymmetric, with squares that sum to 1.
fn weights(n: usize) -> Vec<f64> {
    if n == 3 {
        return vec![-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    }
    let blom_score = |i: usize| SQRT_2 * erfc_inv(2.0 * (i as f64 + 0.625) / (n as f64 + 0.25));
    let mut upper: Vec<f64> = (0..n / 2).map(blom_score).collect();
    let both_halves = |half: &[f64]| 2.0 * half.iter().map(|a| a * a).sum::<f64>();

    let length = both_halves(&upper).sqrt();
    let (ends, inner) = upper.split_at_mut(if n > 5 { 2 } else { 1 });
    for (end, correction) in ends.iter_mut().zip(&END_CORRECTIONS) {
        *end = *end / length + polynomial(correction, (n as f64).sqrt().recip());
    }
    let factor = ((1.0 - both_halves(ends)) / both_halves(inner)).sqrt();
    inner.iter_mut().for_each(|a| *a *= factor);

    let middle = (n % 2 == 1).then_some(0.0);
    upper.iter().map(|a| -a).chain(middle).chain(upper.iter().rev().copied()).collect()
}

fn p_value(shortfall: f64, count: usize) -> f64 {
    let n = count as f64;
    if count == 3 {
        // The distribution is known exactly. W is at least 3/4, where p is 0 up to rounding.
        let p = 1.0 - 6.0 / PI * shortfall.sqrt().asin();
        return if p < 1e-14 { 0.0 } else { p };
    }
    let (transformed, mean, log_sd) = if count <= 11 {
        (
            -(polynomial(&[-2.273, 0.459], n) - shortfall.ln()).ln(),
            polynomial(&[0.544, -0.39978, 0.025054, -0.0006714], n),
            polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], n),
        )
    } else {
        (
            shortfall.ln(),
            polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], n.ln()),
            polynomial(&[-0.4803, -0.082676, 0.0030302], n.ln()),
        )
    };
    normal_above((transformed - mean) / log_sd.exp())
}

/// Coefficients come constant term first.
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    statrs::function::evaluate::polynomial(x, coefficients)
}
