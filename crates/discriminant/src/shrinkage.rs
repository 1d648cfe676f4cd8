//! Ledoit and Wolf's choice of how far to shrink a covariance toward its diagonal.

use steelyard_linalg::{Matrix, Moments, WeightedRows};

use crate::Error;

/// How far the pooled covariance S moves toward its own diagonal: (1 − λ) S + λ diag S.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Shrink {
    /// A given λ, from 0 to 1.
    By(f64),
    /// Ledoit and Wolf's λ, for the standardised within-class residuals. A weighted row counts as
    /// one observation, since its copies tell nothing more about the noise.
    Auto,
}

/// The estimated noise in the correlations, as a share of their distance from the identity.
///
/// With standardised residuals zᵢ, weights wᵢ that sum to W, and R = Σ wᵢ zᵢzᵢᵀ / W, the noise is
/// Σ wᵢ² ‖zᵢzᵢᵀ − R‖² / W²: the variance of a weighted mean of independent terms.
pub(crate) fn ledoit_wolf(
    classes: &[WeightedRows<'_>],
    moments: &[Moments],
    scatter: &Matrix,
) -> Result<f64, Error> {
    let total_weight: f64 = moments.iter().map(Moments::weight).sum();
    let varying: Vec<usize> = (0..scatter.rows()).filter(|&j| scatter.row(j)[j] > 0.0).collect();
    let diagonal = |j: usize| scatter.row(j)[j];
    // The sum over all entries of R times `other`, once that is standardised as R is.
    let product_with_correlations = |other: &dyn Fn(usize, usize) -> f64| -> f64 {
        let pairs = varying.iter().flat_map(|&i| varying.iter().map(move |&j| (i, j)));
        pairs.map(|(i, j)| (scatter.row(i)[j] / diagonal(i)) * (other(i, j) / diagonal(j))).sum()
    };
    let off_diagonal =
        product_with_correlations(&|i, j| if i == j { 0.0 } else { scatter.row(i)[j] });
    let squared_norm = off_diagonal + varying.len() as f64;

    let mut noise = 0.0;
    for (rows, class) in classes.iter().zip(moments) {
        for (row, weight) in rows.iter() {
            let square = |&j: &usize| (row[j] - class.mean()[j]).powi(2) / diagonal(j);
            let length = total_weight * varying.iter().map(square).sum::<f64>();
            noise += (weight / total_weight).powi(2) * (length * length + squared_norm);
        }
        // The cross term of the square needs Σ wᵢ² zᵢzᵢᵀ, about the class's own mean.
        let squared_weights: Vec<f64> = rows.iter().map(|(_, weight)| weight * weight).collect();
        let squared =
            Moments::of(WeightedRows::new(rows.matrix(), rows.indices(), Some(&squared_weights))?);
        let gap = |j: usize| squared.mean()[j] - class.mean()[j];
        let about_mean =
            |i: usize, j: usize| squared.scatter().row(i)[j] + squared.weight() * gap(i) * gap(j);
        noise -= 2.0 * product_with_correlations(&about_mean) / total_weight;
    }
    Ok(if off_diagonal > 0.0 { (noise / off_diagonal).clamp(0.0, 1.0) } else { 0.0 })
}
