//! The normal equations of sparse rows, solved directly.

use std::ops::Range;

use faer::{MatMut, MatRef};

use super::SparseMatrix;
use crate::dense::{Cholesky, add_square};
use crate::{Error, Matrix, dot};

/// Raises each diagonal entry by this share, which keeps collinear columns definite.
const INFLATION: f64 = 1e-12;

impl SparseMatrix {
    /// The side of the dense system that [`solve_normal`](Self::solve_normal) factors.
    pub fn dense_side(&self) -> usize {
        self.columns() - self.exclusive.len() + 1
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
        let side = self.dense_side();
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
