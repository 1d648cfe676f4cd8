//! Sums over sparse rows.

use rayon::prelude::*;

use super::SparseMatrix;
use crate::{Affine, Error, Variances, dot};

/// A scatter below this share of the sum of squares is rounding.
const ROUNDING: f64 = 1e-12;
/// The fewest entries given to one thread. It is fixed, so that rounding is too.
const TASK_ENTRIES: usize = 1 << 18;

impl SparseMatrix {
    pub(super) fn check(&self, rows: &[usize], factors: &[f64]) -> Result<(), Error> {
        Error::check_length("weights", rows.len(), factors.len())?;
        self.check_rows(rows)
    }

    fn check_rows(&self, rows: &[usize]) -> Result<(), Error> {
        match rows.iter().find(|&&row| row >= self.rows()) {
            Some(&row) => Err(Error::NoSuchRow { row, rows: self.rows() }),
            None => Ok(()),
        }
    }

    /// A function's value on each of `rows`. A row's value does not depend on the other rows.
    ///
    /// # Errors
    /// If the widths differ or a row is out of range.
    pub fn values_of(&self, function: &Affine, rows: &[usize]) -> Result<Vec<f64>, Error> {
        let Affine { centre, slopes, intercept } = function;
        Error::check_length("columns", slopes.len(), self.columns())?;
        Error::check_length("columns", centre.len(), self.columns())?;
        self.check_rows(rows)?;
        let to_base: Vec<f64> = self.base.iter().zip(centre).map(|(to, from)| to - from).collect();
        let at_base = intercept + dot(slopes, &to_base);
        let rows = rows.par_iter().with_min_len(self.rows_per_task());
        Ok(rows.map(|&row| at_base + self.product(row, slopes)).collect())
    }

    /// Σ `factors[i]` (xᵢ − base) over `rows`.
    ///
    /// # Errors
    /// If the lengths differ or a row is out of range.
    pub fn combination(&self, rows: &[usize], factors: &[f64]) -> Result<Vec<f64>, Error> {
        self.check(rows, factors)?;
        Ok(self.sum_of_rows(rows, |place| factors[place]))
    }

    /// The column-wise moments of weighted `rows`.
    ///
    /// # Errors
    /// If the lengths differ or a row is out of range.
    pub fn variances(&self, rows: &[usize], weights: &[f64]) -> Result<Variances, Error> {
        let (sums, weight) = (self.combination(rows, weights)?, weights.iter().sum::<f64>());
        let mut squares = vec![0.0; self.columns()];
        for (&row, weight) in rows.iter().zip(weights) {
            self.row(row).for_each(|(column, x)| squares[column] += weight * x * x);
        }
        let scatter = |(square, sum): (&f64, &f64)| {
            let about_mean = square - sum * sum / weight;
            // What is left of a constant column is rounding.
            if about_mean <= ROUNDING * square { 0.0 } else { about_mean }
        };
        Ok(Variances {
            weight,
            mean: self.base.iter().zip(&sums).map(|(base, sum)| base + sum / weight).collect(),
            scatter: squares.iter().zip(&sums).map(scatter).collect(),
        })
    }

    /// The weighted scatter of `rows` about their `mean`, times `direction`, in one pass. The mean
    /// is measured from the base.
    ///
    /// # Errors
    /// If the lengths differ or a row is out of range.
    pub fn scatter_times(
        &self,
        rows: &[usize],
        weights: &[f64],
        mean: &[f64],
        direction: &[f64],
    ) -> Result<Vec<f64>, Error> {
        self.check(rows, weights)?;
        Error::check_length("columns", self.columns(), direction.len())?;
        let at_mean = dot(mean, direction);
        // These factors sum to zero, so the rows that they multiply need no centring.
        let factor =
            |place: usize| weights[place] * (self.product(rows[place], direction) - at_mean);
        Ok(self.sum_of_rows(rows, factor))
    }

    /// The product of a row's differences with `vector`.
    #[inline]
    fn product(&self, row: usize, vector: &[f64]) -> f64 {
        let (columns, values) = self.parts(row);
        let ((columns, last_columns), (values, last_values)) =
            (columns.as_chunks::<4>(), values.as_chunks::<4>());
        // Four sums, so that one addition need not wait for the last.
        let mut sums = [0.0; 4];
        for (columns, values) in columns.iter().zip(values) {
            for lane in 0..4 {
                sums[lane] += vector[columns[lane] as usize] * values[lane];
            }
        }
        let last = last_columns.iter().zip(last_values);
        last.fold(sums.iter().sum(), |sum: f64, (&column, x)| sum + vector[column as usize] * x)
    }

    /// Σ `factor(i)` (xᵢ − base), where i is a place in `rows`.
    fn sum_of_rows(&self, rows: &[usize], factor: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
        let size = self.rows_per_task();
        let of_task = |(task, rows): (usize, &[usize])| {
            let mut sum = vec![0.0; self.columns()];
            for (place, &row) in (task * size..).zip(rows) {
                let factor = factor(place);
                self.row(row).for_each(|(column, x)| sum[column] += factor * x);
            }
            sum
        };
        let parts: Vec<Vec<f64>> = rows.par_chunks(size).enumerate().map(of_task).collect();
        let mut sum = vec![0.0; self.columns()];
        for part in parts {
            sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
        sum
    }

    /// Enough rows to outweigh the sum for each column that a task keeps.
    fn rows_per_task(&self) -> usize {
        let entries_per_row = (self.entries() / self.rows().max(1)).max(1);
        TASK_ENTRIES.max(8 * self.columns()).div_ceil(entries_per_row)
    }
}
