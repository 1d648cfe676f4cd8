//! Rows that differ from a common one in few columns, as rows of indicators do.

use std::ops::Range;

use faer::{MatMut, MatRef};

use crate::dense::{Cholesky, add_square};
use crate::{Affine, Error, Matrix, Variances, dot};

/// Raises each diagonal entry by this share, which keeps collinear columns definite.
const INFLATION: f64 = 1e-12;

/// A matrix that stores only each row's differences from a base row.
///
/// A row has at most one entry among the *exclusive* columns, such as the indicators of one
/// category. Their products with each other are zero, so solves take time linear in their number.
#[derive(Debug, Clone, PartialEq)]
pub struct SparseMatrix {
    base: Vec<f64>,
    exclusive: Range<usize>,
    /// Where each row starts in `columns` and `values`, and where the last ends.
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl SparseMatrix {
    /// A matrix with no rows yet.
    ///
    /// # Errors
    /// If the exclusive columns are not among those of `base`.
    pub fn new(base: Vec<f64>, exclusive: Range<usize>) -> Result<Self, Error> {
        if exclusive.start > exclusive.end || exclusive.end > base.len().min(u32::MAX as usize) {
            return Err(Error::SparseEntry(exclusive.end));
        }
        Ok(Self { base, exclusive, starts: vec![0], columns: Vec::new(), values: Vec::new() })
    }

    /// Adds a row, as its columns with their differences from the base.
    ///
    /// # Errors
    /// If the columns do not ascend, one is out of range, or two are exclusive.
    pub fn push_row(&mut self, entries: &[(usize, f64)]) -> Result<(), Error> {
        let is_exclusive = |column: usize| self.exclusive.contains(&column);
        let clashes = |pair: &&[(usize, f64)]| {
            pair[0].0 >= pair[1].0 || (is_exclusive(pair[0].0) && is_exclusive(pair[1].0))
        };
        let clash = entries.windows(2).find(clashes).map(|pair| &pair[1]);
        if let Some(&(column, _)) = clash.or(entries.last().filter(|last| last.0 >= self.columns()))
        {
            return Err(Error::SparseEntry(column));
        }
        self.columns.extend(entries.iter().map(|&(column, _)| column as u32));
        self.values.extend(entries.iter().map(|&(_, value)| value));
        self.starts.push(self.values.len());
        Ok(())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.base.len()
    }

    /// The row that the others are differences from.
    pub fn base(&self) -> &[f64] {
        &self.base
    }

    /// A row's columns with their differences. Like indexing, it panics past the end.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + '_ {
        let span = self.starts[row]..self.starts[row + 1];
        let columns = self.columns[span.clone()].iter().map(|&column| column as usize);
        columns.zip(self.values[span].iter().copied())
    }

    fn check(&self, rows: &[usize], factors: &[f64]) -> Result<(), Error> {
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
        let change = |row: usize| self.row(row).map(|(column, x)| slopes[column] * x).sum::<f64>();
        Ok(rows.iter().map(|&row| at_base + change(row)).collect())
    }

    /// Σ `factors[i]` (xᵢ − base) over `rows`.
    ///
    /// # Errors
    /// If the lengths differ or a row is out of range.
    pub fn combination(&self, rows: &[usize], factors: &[f64]) -> Result<Vec<f64>, Error> {
        self.check(rows, factors)?;
        let mut sum = vec![0.0; self.columns()];
        for (&row, factor) in rows.iter().zip(factors) {
            self.row(row).for_each(|(column, x)| sum[column] += factor * x);
        }
        Ok(sum)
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
            if about_mean <= INFLATION * square { 0.0 } else { about_mean }
        };
        Ok(Variances {
            weight,
            mean: self.base.iter().zip(&sums).map(|(base, sum)| base + sum / weight).collect(),
            scatter: squares.iter().zip(&sums).map(scatter).collect(),
        })
    }

    /// Solves (Σ wᵢ zᵢzᵢᵀ + diag(`penalties`, 0)) x = `right`, where zᵢ is a row's differences from
    /// the base followed by a 1. The penalties must be above zero.
    ///
    /// # Errors
    /// If the lengths differ, a row is out of range, or the system is singular.
    pub fn solve_normal(
        &self,
        rows: &[usize],
        weights: &[f64],
        penalties: &[f64],
        right: &[f64],
    ) -> Result<Vec<f64>, Error> {
        self.check(rows, weights)?;
        Error::check_length("penalties", self.columns(), penalties.len())?;
        Error::check_length("values", self.columns() + 1, right.len())?;
        let Range { start, end } = self.exclusive;
        let mut system = self.normal_system(rows, weights);
        let other_penalties = [&penalties[..start], &penalties[end..], &[0.0]].concat();
        for (place, penalty) in other_penalties.into_iter().enumerate() {
            let entry = &mut system.others.row_mut(place)[place];
            *entry = (*entry + penalty) * (1.0 + INFLATION);
        }
        for (entry, penalty) in system.diagonal.iter_mut().zip(&penalties[start..end]) {
            *entry = (*entry + penalty) * (1.0 + INFLATION);
        }
        let (of_exclusive, of_others) =
            system.solve(&right[start..end], [&right[..start], &right[end..]].concat())?;
        Ok([&of_others[..start], &of_exclusive, &of_others[start..]].concat())
    }

    fn normal_system(&self, rows: &[usize], weights: &[f64]) -> BorderedSystem {
        let (start, count) = (self.exclusive.start, self.exclusive.len());
        let side = self.columns() - count + 1;
        let mut system = BorderedSystem {
            diagonal: vec![0.0; count],
            border: Matrix::zeros(count, side),
            others: Matrix::zeros(side, side),
        };
        let mut others: Vec<(usize, f64)> = Vec::new();
        for (&row, weight) in rows.iter().zip(weights) {
            let mut exclusive = None;
            others.clear();
            for (column, x) in self.row(row) {
                match column.checked_sub(start) {
                    None => others.push((column, x)),
                    Some(place) if place < count => exclusive = Some((place, x)),
                    Some(_) => others.push((column - count, x)),
                }
            }
            others.push((side - 1, 1.0));
            let add_to = |sums: &mut [f64], factor: f64, entries: &[(usize, f64)]| {
                entries.iter().for_each(|&(place, x)| sums[place] += factor * x);
            };
            for (first, &(place, x)) in others.iter().enumerate() {
                add_to(system.others.row_mut(place), weight * x, &others[first..]);
            }
            if let Some((place, x)) = exclusive {
                system.diagonal[place] += weight * x * x;
                add_to(system.border.row_mut(place), weight * x, &others);
            }
        }
        system
    }
}

/// A symmetric system [[D, B], [Bᵀ, A]] with a diagonal D.
struct BorderedSystem {
    diagonal: Vec<f64>,
    border: Matrix,
    /// A, on and to the right of its diagonal.
    others: Matrix,
}

impl BorderedSystem {
    /// Eliminates the first unknowns, which leaves the Schur complement A − BᵀD⁻¹B for the others.
    fn solve(self, first: &[f64], mut second: Vec<f64>) -> Result<(Vec<f64>, Vec<f64>), Error> {
        let Self { diagonal, mut border, mut others } = self;
        let side = others.rows();
        let roots: Vec<f64> = diagonal.iter().map(|entry| entry.sqrt()).collect();
        for (place, root) in roots.iter().enumerate() {
            for (entry, right) in border.row_mut(place).iter_mut().zip(&mut second) {
                *entry /= root;
                *right -= *entry * first[place] / root;
            }
        }
        let mut eliminated = Matrix::zeros(side, side);
        add_square(
            MatMut::from_column_major_slice_mut(eliminated.values_mut(), side, side),
            MatRef::from_column_major_slice(border.values(), side, border.rows()),
        );
        others.values_mut().iter_mut().zip(eliminated.values()).for_each(|(a, b)| *a -= b);
        let second = Cholesky::new(others).ok_or(Error::Singular)?.solve(second);
        let substitute = |(place, root): (usize, &f64)| {
            (first[place] / root - dot(border.row(place), &second)) / root
        };
        Ok((roots.iter().enumerate().map(substitute).collect(), second))
    }
}
