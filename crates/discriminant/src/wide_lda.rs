//! LDA's direction where the columns outnumber the rows, in time linear in the columns.

use steelyard_linalg::{Matrix, Variances, dot};

use crate::components::Components;
use crate::lda::Direction;
use crate::training::{difference, midpoint};
use crate::{Error, Shrink, Training};

/// An eigenvalue of the correlation matrix below this is rounding, as it is to a `Whitener`.
const LEAST_EIGENVALUE: f64 = 1e-10;

/// With Z the weighted, standardised residuals, the correlation matrix is ZᵀZ.
pub(crate) fn direction(
    training: &Training<'_>,
    shrink: Option<Shrink>,
) -> Result<Direction, Error> {
    let classes = [training.positives, training.negatives];
    let [positives, negatives] = classes.map(Variances::of);
    let scatter = positives.scatter.iter().zip(&negatives.scatter).map(|(a, b)| a + b);
    let scatter: Vec<f64> = scatter.collect();
    let standardising: Vec<f64> = scatter
        .iter()
        .map(|&scatter| if scatter > 0.0 { scatter.sqrt().recip() } else { 0.0 })
        .collect();
    if scatter.iter().any(|value| !value.is_finite()) {
        return Err(steelyard_linalg::Error::NotFinite.into());
    }
    let (mut residuals, mut weights) = (Matrix::zeros(training.rows(), scatter.len()), Vec::new());
    for (rows, mean) in classes.into_iter().zip([&positives.mean, &negatives.mean]) {
        for (row, weight) in rows.iter() {
            let (out, root) = (residuals.row_mut(weights.len()), weight.sqrt());
            for (((out, x), mean), factor) in out.iter_mut().zip(row).zip(mean).zip(&standardising)
            {
                *out = root * (x - mean) * factor;
            }
            weights.push(weight);
        }
    }
    let components = Components::of(residuals)?;
    let varies: Vec<bool> = scatter.iter().map(|&scatter| scatter > 0.0).collect();
    let varying = varies.iter().filter(|&&varies| varies).count();
    let share = match shrink {
        None => 0.0,
        Some(Shrink::By(share)) => share,
        Some(Shrink::Auto) => ledoit_wolf(&components.products, &weights, varying),
    };

    let gap = difference(&positives.mean, &negatives.mean);
    let standardised =
        |x: &[f64]| Vec::from_iter(x.iter().zip(&standardising).map(|(x, by)| x * by));
    let (solved, rank) = if share > LEAST_EIGENVALUE {
        (solve_shrunk(&components, &standardised(&gap), share)?, varying)
    } else {
        solve_shortest(&components, &standardised(&gap))?
    };
    let centre = midpoint(&positives.mean, &negatives.mean);
    Ok(Direction { solved: standardised(&solved), rank, centre, gap, varies })
}

/// The shortest x that minimises ‖ZᵀZ x − `right`‖, and the rank of Z.
fn solve_shortest(components: &Components, right: &[f64]) -> Result<(Vec<f64>, usize), Error> {
    let values = &components.eigen.values;
    let factor = |(along, &value): (f64, &f64)| {
        if value > LEAST_EIGENVALUE { along / (value * value) } else { 0.0 }
    };
    let factors: Vec<f64> = components.project(right).into_iter().zip(values).map(factor).collect();
    let rank = values.iter().filter(|&&value| value > LEAST_EIGENVALUE).count();
    Ok((components.combine(&factors)?, rank))
}

/// Solves ((1 − λ) ZᵀZ + λ I) x = `right`, by Woodbury's identity.
fn solve_shrunk(components: &Components, right: &[f64], share: f64) -> Result<Vec<f64>, Error> {
    let factor =
        |(along, value): (f64, &f64)| along * (1.0 - share) / (share + (1.0 - share) * value);
    let along = components.project(right).into_iter();
    let factors: Vec<f64> = along.zip(&components.eigen.values).map(factor).collect();
    let explained = components.combine(&factors)?;
    Ok(right.iter().zip(explained).map(|(right, explained)| (right - explained) / share).collect())
}

/// The share of `shrinkage::ledoit_wolf`, from the rows' `products` Z Zᵀ.
fn ledoit_wolf(products: &Matrix, weights: &[f64], varying: usize) -> f64 {
    let (squared_norm, total) =
        (dot(products.values(), products.values()), weights.iter().sum::<f64>());
    let noise_of = |(place, weight): (usize, &f64)| {
        let (row, share) = (products.row(place), weight / total);
        row[place] * row[place] + share * share * squared_norm - 2.0 * share * dot(row, row)
    };
    let noise: f64 = weights.iter().enumerate().map(noise_of).sum();
    let off_diagonal = squared_norm - varying as f64;
    if off_diagonal > 0.0 { (noise / off_diagonal).clamp(0.0, 1.0) } else { 0.0 }
}
