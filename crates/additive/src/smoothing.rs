//! One penalised Newton step for one column's values, and the update of its penalty by Fellner and
//! Schall's rule: the effective degrees of freedom over the roughness.

use steelyard_data::Matrix;
use steelyard_linalg::{Eigen, dot};

use crate::Error;

/// The range of a penalty. Where one class has no rows at a level or along a stretch, the rule alone would
/// go on lowering it, and the odds there would run to zero.
const LEAST_OF_LEVELS: f64 = 0.3;
const LEAST_OF_CURVE: f64 = 1.0;
const MOST_PENALTY: f64 = 1e5;

/// The sums over the rows of the log-likelihood's derivatives by a column's values.
pub(crate) struct Sums {
    pub(crate) gradient: Vec<f64>,
    /// The information's diagonal, and its entries between each value and the next.
    pub(crate) diagonal: Vec<f64>,
    pub(crate) beside: Vec<f64>,
}

impl Sums {
    pub(crate) fn zeros(count: usize) -> Self {
        Self { gradient: vec![0.0; count], diagonal: vec![0.0; count], beside: vec![0.0; count] }
    }

    /// The weight of the rows at each value.
    pub(crate) fn weights(&self) -> Vec<f64> {
        let before = |index: usize| index.checked_sub(1).map_or(0.0, |before| self.beside[before]);
        (0..self.diagonal.len())
            .map(|index| self.diagonal[index] + self.beside[index] + before(index))
            .collect()
    }
}

fn next_penalty(degrees: f64, roughness: f64, least: f64) -> f64 {
    (degrees.max(1e-9) / roughness.max(1e-14)).clamp(least, MOST_PENALTY)
}

/// The new values of a category's levels, each drawn towards 0.
pub(crate) fn of_levels(values: &[f64], sums: &Sums, penalty: &mut f64) -> Vec<f64> {
    let step = |index: usize| {
        (sums.gradient[index] + sums.diagonal[index] * values[index])
            / (sums.diagonal[index] + *penalty)
    };
    let new: Vec<f64> = (0..values.len()).map(step).collect();
    let shares: Vec<f64> =
        sums.diagonal.iter().map(|information| information / (information + *penalty)).collect();
    // The intercept takes about one degree of freedom from the levels.
    let degrees = shares.iter().sum::<f64>() - shares.iter().copied().fold(0.0, f64::max);
    *penalty = next_penalty(degrees, dot(&new, &new), LEAST_OF_LEVELS);
    new
}

/// The roughness of a curve with so many knots, as a quadratic form: its squared bends, and a little of its
/// squared steps, so that a column without any effect becomes flat.
pub(crate) fn roughness(knots: usize) -> Matrix {
    const STEP_SHARE: f64 = 0.2;

    let mut form = Matrix::zeros(knots, knots);
    for (difference, weight) in [(&[1.0, -2.0, 1.0][..], 1.0), (&[-1.0, 1.0], STEP_SHARE)] {
        for first in 0..(knots + 1).saturating_sub(difference.len()) {
            for (row, a) in difference.iter().enumerate() {
                for (column, b) in difference.iter().enumerate() {
                    form.row_mut(first + row)[first + column] += weight * a * b;
                }
            }
        }
    }
    form
}

/// The new values of a curve at its knots, and then that of its gap.
pub(crate) fn of_curve(
    values: &[f64],
    sums: &Sums,
    roughness: &Matrix,
    penalty: &mut f64,
) -> Result<Vec<f64>, Error> {
    /// The penalty on a gap's value.
    const OF_GAP: f64 = 2.0;

    let knots = roughness.rows();
    let information = |row: usize, column: usize| match row.abs_diff(column) {
        0 => sums.diagonal[row] + 1e-9,
        1 => sums.beside[row.min(column)],
        _ => 0.0,
    };
    let mut new = vec![0.0; knots];
    if knots > 1 {
        let target = |row: usize| {
            sums.gradient[row]
                + (0..knots).map(|column| information(row, column) * values[column]).sum::<f64>()
        };
        let targets: Vec<f64> = (0..knots).map(target).collect();
        let system = Eigen::of(&Matrix::from_fn(knots, knots, |row, column| {
            information(row, column) + *penalty * roughness.row(row)[column]
        }))?;
        let rough = |curve: &[f64]| {
            (0..knots).map(|row| curve[row] * dot(roughness.row(row), curve)).sum::<f64>()
        };
        let mut degrees = (knots - 1) as f64;
        for (index, value) in system.values.iter().enumerate() {
            let (axis, value) = (system.vectors.row(index), value.max(1e-9));
            let length = dot(axis, &targets) / value;
            new.iter_mut().zip(axis).for_each(|(new, along)| *new += length * along);
            degrees -= *penalty * rough(axis) / value;
        }
        *penalty = next_penalty(degrees, rough(&new), LEAST_OF_CURVE);
    }
    new.push(
        (sums.gradient[knots] + sums.diagonal[knots] * values[knots])
            / (sums.diagonal[knots] + OF_GAP),
    );
    Ok(new)
}

/// Replaces values by the nearest that never fall or, if `direction` is −1, never rise, by pooling
/// adjacent ones that do.
pub(crate) fn make_monotone(values: &mut [f64], weights: &[f64], direction: f64) {
    // Each pool's mean, weight and number of values.
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    for (&value, &weight) in values.iter().zip(weights) {
        let mut pool = (value, weight + 1e-9, 1);
        while let Some((mean, weight, count)) =
            pools.pop_if(|(mean, ..)| direction * (*mean - pool.0) > 0.0)
        {
            pool = (
                (mean * weight + pool.0 * pool.1) / (weight + pool.1),
                weight + pool.1,
                count + pool.2,
            );
        }
        pools.push(pool);
    }
    let pooled = pools.into_iter().flat_map(|(mean, _, count)| std::iter::repeat_n(mean, count));
    values.iter_mut().zip(pooled).for_each(|(value, mean)| *value = mean);
}
