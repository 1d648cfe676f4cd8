use faer::{MatMut, MatRef};
use rayon::prelude::*;

use crate::dense::{add_square, mirror_lower};
use crate::vector::vectorised;
use crate::{Error, Matrix, WeightedRows};

/// Rows centred at a time: few enough to stay in cache.
const BLOCK: usize = 192;
/// Rows given to one thread. It is fixed, so that rounding does not depend on thread count.
const TASK: usize = 128 * BLOCK;
/// Subtracting moments may cancel all but this share of a column's scatter: two digits.
const LEAST_REMAINDER: f64 = 0.01;

/// The total weight W, mean m and scatter Σ wᵢ (xᵢ − m)(xᵢ − m)ᵀ of some rows.
///
/// A constant column has a scatter of exactly zero, and a large offset costs no accuracy.
#[derive(Debug, Clone, PartialEq)]
pub struct Moments {
    weight: f64,
    mean: Vec<f64>,
    scatter: Matrix,
}

impl Moments {
    /// The moments of `rows`, on all threads if there are many.
    pub fn of(rows: WeightedRows<'_>) -> Self {
        if rows.indices().len() <= TASK {
            return Self::of_task(rows);
        }
        let tasks: Vec<_> = rows.chunks(TASK).collect();
        let parts: Vec<_> = tasks.into_par_iter().map(Self::of_task).collect();
        let none = Self::empty(rows.matrix().columns());
        parts.iter().fold(none, |sum, part| sum.combined(part, 1.0))
    }

    fn empty(columns: usize) -> Self {
        Self { weight: 0.0, mean: vec![0.0; columns], scatter: Matrix::zeros(columns, columns) }
    }

    fn of_task(rows: WeightedRows<'_>) -> Self {
        let columns = rows.matrix().columns();
        let mut moments = Self::empty(columns);
        if columns == 0 {
            return Self { weight: rows.total_weight(), ..moments };
        }
        let mut buffer = vec![0.0; (BLOCK.min(rows.indices().len()) + 1) * columns];
        for block in rows.chunks(BLOCK) {
            moments.absorb(block, &mut buffer[..(block.indices().len() + 1) * columns]);
        }
        mirror_lower(moments.scatter.values_mut(), columns);
        moments
    }

    /// Chan's update. The term for the gap between the two means rides along as one more row.
    fn absorb(&mut self, block: WeightedRows<'_>, buffer: &mut [f64]) {
        let (columns, weight) = (self.mean.len(), block.total_weight());
        if weight == 0.0 {
            return;
        }
        let mean = block.mean();
        let (gap, centred) = buffer.split_at_mut(columns);
        vectorised(
            #[inline(always)]
            || {
                for (out, (row, weight)) in centred.chunks_exact_mut(columns).zip(block.iter()) {
                    let root = if weight == 1.0 { 1.0 } else { weight.sqrt() };
                    for ((out, x), mean) in out.iter_mut().zip(row).zip(&mean) {
                        *out = root * (x - mean);
                    }
                }
            },
        );
        let share = weight / (self.weight + weight);
        let root = (self.weight * share).sqrt();
        for ((gap, old), new) in gap.iter_mut().zip(&mut self.mean).zip(mean) {
            *gap = root * (new - *old);
            *old += share * (new - *old);
        }
        self.weight += weight;
        add_square(
            MatMut::from_column_major_slice_mut(self.scatter.values_mut(), columns, columns),
            MatRef::from_column_major_slice(buffer, columns, buffer.len() / columns),
        );
    }

    /// Adds (`sign` 1) or removes (`sign` −1) the rows of `other`.
    fn combined(&self, other: &Self, sign: f64) -> Self {
        if other.weight == 0.0 {
            return self.clone();
        }
        let weight = self.weight + sign * other.weight;
        let share = sign * other.weight / weight;
        let gap: Vec<f64> = other.mean.iter().zip(&self.mean).map(|(b, a)| b - a).collect();
        let mean = self.mean.iter().zip(&gap).map(|(mean, gap)| mean + share * gap).collect();
        let scatter = Matrix::from_fn(gap.len(), gap.len(), |i, j| {
            let between = (self.weight * share * gap[i.min(j)]) * gap[i.max(j)];
            self.scatter.row(i)[j] + sign * other.scatter.row(i)[j] + between
        });
        Self { weight, mean, scatter }
    }

    /// Gives up the scatter.
    pub fn into_scatter(self) -> Matrix {
        self.scatter
    }

    /// The moments of these rows and `other`'s together.
    ///
    /// # Errors
    /// If the two differ in width.
    pub fn merged(&self, other: &Self) -> Result<Self, Error> {
        Error::check_length("columns", self.mean.len(), other.mean.len())?;
        Ok(self.combined(other, 1.0))
    }

    /// The moments of these rows less `part`, which must be among them.
    ///
    /// It is `None` where the subtraction would lose more than two digits, as when `part` holds
    /// an outlier or a column is constant without it; compute the rest afresh then.
    pub fn without(&self, part: &Self) -> Option<Self> {
        if part.mean.len() != self.mean.len() || part.weight > (1.0 - LEAST_REMAINDER) * self.weight
        {
            return None;
        }
        let rest = self.combined(part, -1.0);
        let accurate = |j: usize| {
            let whole = self.scatter.row(j)[j];
            // The means are rounded at the size of the offset, which the subtraction magnifies.
            let offset = self.weight * self.mean[j].powi(2) * 1e-8;
            whole == 0.0
                || (whole.is_finite()
                    && rest.scatter.row(j)[j] >= LEAST_REMAINDER * whole.max(offset))
        };
        (0..self.mean.len()).all(accurate).then_some(rest)
    }

    /// The moments with every weight multiplied by `factor`.
    #[must_use]
    pub fn reweighted(mut self, factor: f64) -> Self {
        self.weight *= factor;
        self.scatter.values_mut().iter_mut().for_each(|value| *value *= factor);
        self
    }

    /// The total weight.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The weighted mean.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The scatter; divided by the weight less one, it is the sample covariance.
    pub fn scatter(&self) -> &Matrix {
        &self.scatter
    }
}

/// [`Moments`] without the products of different columns, at a cost linear in the columns.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Variances {
    /// The total weight.
    pub weight: f64,
    /// The weighted mean.
    pub mean: Vec<f64>,
    /// Each column's weighted sum of squares about its mean.
    pub scatter: Vec<f64>,
}

impl Variances {
    /// The column-wise moments of `rows`.
    pub fn of(rows: WeightedRows<'_>) -> Self {
        let mean = rows.mean();
        let mut scatter = vec![0.0; mean.len()];
        vectorised(
            #[inline(always)]
            || {
                for (row, weight) in rows.iter() {
                    for ((sum, x), mean) in scatter.iter_mut().zip(row).zip(&mean) {
                        *sum += weight * (x - mean) * (x - mean);
                    }
                }
            },
        );
        Self { weight: rows.total_weight(), mean, scatter }
    }
}
