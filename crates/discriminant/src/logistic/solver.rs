//! One set of rows, fitted under one penalty after another.

use steelyard_linalg::{Affine, Matrix, MatrixView, Variances};

use super::cases::{Cases, Design};
use super::newton::minimise;
use crate::Error;
use crate::components::Components;

/// An eigenvalue below this share of the largest is rounding.
const LEAST_SHARE: f64 = 1e-13;
/// In the rows' products, a column with this many times the median scatter would swamp the others.
const SWAMPING: f64 = 1e8;

pub(super) struct Solver<'a> {
    cases: Cases<'a>,
    /// Each column's penalty, at a strength of 1.
    penalties: Vec<f64>,
    reduced: Option<Reduced>,
    /// The last solution, from which the next starts. It is in terms of `reduced`, if there is one.
    current: Affine,
}

/// Rows that are fewer than their columns, by their principal components. The penalised slopes
/// lie in the span of the rows, so fitting on these gives the same function.
struct Reduced {
    components: Components,
    /// A column for each component, and zeros for those that are rounding.
    scores: Matrix,
    /// The length of each of those columns.
    lengths: Vec<f64>,
    mean: Vec<f64>,
    /// What each column was multiplied by, to make its penalty 1.
    factors: Vec<f64>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        cases: Cases<'a>,
        variances: &Variances,
        penalties: Vec<f64>,
    ) -> Result<Self, Error> {
        let reduced = match cases.design {
            Design::Dense(matrix)
                if cases.indices.len() < matrix.columns()
                    && are_of_like_size(variances, &penalties) =>
            {
                Some(Reduced::new(matrix, &cases.indices, &variances.mean, &penalties)?)
            }
            _ => None,
        };
        let current = match reduced {
            Some(_) => cases.flat(&vec![0.0; cases.indices.len()]),
            None => cases.flat(&variances.mean),
        };
        Ok(Self { cases, penalties, reduced, current })
    }

    /// The function of least loss, with every penalty multiplied by `strength`.
    pub(super) fn solve(&mut self, strength: f64) -> Result<Affine, Error> {
        let Some(reduced) = &self.reduced else {
            let penalties = Vec::from_iter(self.penalties.iter().map(|penalty| strength * penalty));
            self.current = minimise(self.current.clone(), &self.cases, &penalties)?;
            return Ok(self.current.clone());
        };
        let count = self.cases.indices.len();
        let (design, indices) = (Design::Dense(reduced.scores.view()), (0..count).collect());
        let cases = Cases { design, indices, ..self.cases.clone() };
        self.current = minimise(self.current.clone(), &cases, &vec![strength; count])?;
        reduced.on_columns(&self.current)
    }
}

fn are_of_like_size(variances: &Variances, penalties: &[f64]) -> bool {
    let sizes = variances.scatter.iter().zip(penalties).map(|(scatter, penalty)| scatter / penalty);
    let mut sizes: Vec<f64> = sizes.filter(|&size| size > 0.0).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    sizes.last().is_none_or(|&largest| largest <= SWAMPING * sizes[sizes.len() / 2])
}

impl Reduced {
    fn new(
        matrix: MatrixView<'_>,
        rows: &[usize],
        mean: &[f64],
        penalties: &[f64],
    ) -> Result<Self, Error> {
        let factors: Vec<f64> = penalties.iter().map(|penalty| penalty.sqrt().recip()).collect();
        let mut scaled = matrix.select(rows);
        for row in scaled.values_mut().chunks_exact_mut(factors.len()) {
            for ((x, mean), factor) in row.iter_mut().zip(mean).zip(&factors) {
                *x = (*x - mean) * factor;
            }
        }
        let components = Components::of(scaled)?;
        let (values, vectors) = (&components.eigen.values, &components.eigen.vectors);
        let least = LEAST_SHARE * values.last().copied().unwrap_or(0.0);
        let lengths: Vec<f64> =
            values.iter().map(|&value| if value > least { value.sqrt() } else { 0.0 }).collect();
        let scores =
            Matrix::from_fn(rows.len(), rows.len(), |row, k| vectors.row(k)[row] * lengths[k]);
        Ok(Self { components, scores, lengths, mean: mean.to_vec(), factors })
    }

    /// A function of the components, as one of the columns.
    fn on_columns(&self, function: &Affine) -> Result<Affine, Error> {
        let per_length =
            |(slope, &length): (&f64, &f64)| if length > 0.0 { slope / length } else { 0.0 };
        let along: Vec<f64> = function.slopes.iter().zip(&self.lengths).map(per_length).collect();
        let mut slopes = self.components.combine(&along)?;
        slopes.iter_mut().zip(&self.factors).for_each(|(slope, factor)| *slope *= factor);
        Ok(Affine { centre: self.mean.clone(), slopes, intercept: function.intercept })
    }
}
