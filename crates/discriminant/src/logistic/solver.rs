//! One set of rows, fitted under one penalty after another.

use steelyard_linalg::{
    Affine, Matrix, MatrixView, RowSpan, Variances, WeightedRows, own_products,
};

use super::cases::Cases;
use super::newton::minimise;
use crate::Error;
use crate::design::Design;

/// In the rows' products, a column with this many times the median scatter would swamp the others.
const SWAMPING: f64 = 1e8;
/// Past this many columns the Hessian is so large that a few more digits are given up to avoid it.
const VERY_WIDE: usize = 2000;
const SWAMPING_IF_VERY_WIDE: f64 = 1e12;

pub(super) struct Solver<'a> {
    cases: Cases<'a>,
    /// Each column's penalty, at a strength of 1.
    penalties: Vec<f64>,
    reduced: Option<Reduced>,
    /// The last solution, from which the next starts. It is in terms of `reduced`, if there is one.
    current: Affine,
}

/// Rows that are fewer than their columns, in a basis of their span. The penalised slopes lie in
/// that span, so fitting on these gives the same function.
pub(super) struct Reduced {
    /// The rows, centred and multiplied by `factors`.
    scaled: Matrix,
    pub(super) span: RowSpan,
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
        let reduced = Reduced::if_wide(cases.design, &cases.indices, variances, &penalties)?;
        let current = match &reduced {
            Some(reduced) => cases.flat(&vec![0.0; reduced.span.coordinates().columns()]),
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
        let coordinates = reduced.span.coordinates();
        let (design, indices) = (Design::Dense(coordinates), (0..coordinates.rows()).collect());
        let cases = Cases { design, indices, ..self.cases.clone() };
        let penalties = vec![strength; coordinates.columns()];
        self.current = minimise(self.current.clone(), &cases, &penalties)?;
        reduced.on_columns(&self.current)
    }
}

fn are_of_like_size(variances: &Variances, penalties: &[f64]) -> bool {
    let sizes = variances.scatter.iter().zip(penalties).map(|(scatter, penalty)| scatter / penalty);
    let mut sizes: Vec<f64> = sizes.filter(|&size| size > 0.0).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    let swamping = if penalties.len() > VERY_WIDE { SWAMPING_IF_VERY_WIDE } else { SWAMPING };
    sizes.last().is_some_and(|&largest| largest <= swamping * sizes[sizes.len() / 2])
}

impl Reduced {
    /// `None` unless the rows are dense, fewer than their columns, and lose nothing by it.
    pub(super) fn if_wide(
        design: Design<'_>,
        rows: &[usize],
        variances: &Variances,
        penalties: &[f64],
    ) -> Result<Option<Self>, Error> {
        match design {
            Design::Dense(matrix)
                if rows.len() < matrix.columns() && are_of_like_size(variances, penalties) =>
            {
                Self::new(matrix, rows, &variances.mean, penalties).map(Some)
            }
            _ => Ok(None),
        }
    }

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
        let span = RowSpan::of(own_products(scaled.view()))?;
        Ok(Self { scaled, span, mean: mean.to_vec(), factors })
    }

    /// A function of the coordinates, as one of the columns.
    pub(super) fn on_columns(&self, function: &Affine) -> Result<Affine, Error> {
        let (all, origin) = (Vec::from_iter(0..self.scaled.rows()), vec![0.0; self.mean.len()]);
        let rows = WeightedRows::new(self.scaled.view(), &all, None)?;
        let mut slopes = rows.combination(&origin, &self.span.row_factors(&function.slopes)?);
        slopes.iter_mut().zip(&self.factors).for_each(|(slope, factor)| *slope *= factor);
        Ok(Affine { centre: self.mean.clone(), slopes, intercept: function.intercept })
    }
}
