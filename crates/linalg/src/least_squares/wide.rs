//! No more rows than columns: the slopes are a combination of the rows.

use super::{LeastSquares, REFINEMENTS, largest};
use crate::dense::Cholesky;
use crate::{Affine, Error, Gram, Matrix};

/// The residual, relative to the targets, at which the equations count as met.
const TOLERANCE: f64 = 1e-10;

impl LeastSquares<'_> {
    /// Solves (G + ridge W⁻¹) α + b 1 = y with Σ α = 0, or gives `None` if G is too near singular.
    pub(super) fn solve_wide(&self, gram: &Gram, ridge: f64) -> Result<Option<Affine>, Error> {
        let rows = self.distinct()?;
        let count = self.rows.len();
        let places = self.places(gram);
        // Centred rows leave G singular. As Σ α = 0, a constant can be added to every entry.
        let lift = places.iter().map(|&at| gram.at(at)[at]).sum::<f64>() / (count * count) as f64;
        let mut system = Matrix::zeros(count, count);
        for (i, &place) in places.iter().enumerate() {
            let products = gram.at(place);
            for (entry, &other) in system.row_mut(i)[i..].iter_mut().zip(&places[i..]) {
                *entry = products[other] + lift;
            }
            system.row_mut(i)[i] += ridge / self.weights[i];
        }
        let Some(factor) = Cholesky::new(system) else { return Ok(None) };
        let for_ones = factor.solve(vec![1.0; count]);

        let centre = gram.centre().to_vec();
        let mut function = Affine { slopes: vec![0.0; centre.len()], centre, intercept: 0.0 };
        let mut unmet = self.targets.clone();
        let mut residuals = unmet.clone();
        for _ in 0..REFINEMENTS {
            let mut shares = factor.solve(residuals);
            let intercept = shares.iter().sum::<f64>() / for_ones.iter().sum::<f64>();
            shares.iter_mut().zip(&for_ones).for_each(|(share, one)| *share -= intercept * one);
            let step = rows.combination(&function.centre, &shares);
            function.slopes.iter_mut().zip(step).for_each(|(slope, step)| *slope += step);
            function.intercept += intercept;
            for ((unmet, share), weight) in unmet.iter_mut().zip(shares).zip(&self.weights) {
                *unmet -= ridge * share / weight;
            }
            residuals = unmet.iter().zip(function.on(rows)).map(|(y, fitted)| y - fitted).collect();
            if largest(&residuals) <= TOLERANCE * largest(&self.targets) {
                return Ok(Some(function));
            }
        }
        Ok(None)
    }

    pub(super) fn places(&self, gram: &Gram) -> Vec<usize> {
        self.rows.iter().flat_map(|&row| gram.place(row)).collect()
    }
}
