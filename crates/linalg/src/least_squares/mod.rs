mod leave_one_out;
mod tall;
mod wide;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;

use crate::dense::solve_by_svd;
use crate::gram::first_equal;
use crate::{Affine, Error, Gram, Matrix, MatrixView, Moments, Variances, WeightedRows, dot};

/// Rounds of iterative refinement after which a Cholesky solve is given up for the SVD.
const REFINEMENTS: usize = 5;

/// The problem of minimising Σ wᵢ (f(xᵢ) − yᵢ)² + ridge ‖slopes‖² over affine functions f.
///
/// Where many functions fit equally well, the one with the shortest slopes is returned. Equal
/// rows are merged first; Cholesky's method then solves the smaller of the two normal systems,
/// refined against the rows themselves, and singular values take over where that fails.
///
/// ```
/// use steelyard_linalg::{LeastSquares, Matrix, WeightedRows};
///
/// let x = Matrix::from_rows(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]);
/// let rows = WeightedRows::new(x.view(), &[0, 1, 2], None)?;
/// let line = LeastSquares::new(rows, &[0.0, 4.0, 8.0], None)?.solve(0.0)?;
/// assert!(line.slopes.iter().all(|slope| (slope - 2.0).abs() < 1e-12));
/// # Ok::<(), steelyard_linalg::Error>(())
/// ```
#[derive(Debug)]
pub struct LeastSquares<'a> {
    matrix: MatrixView<'a>,
    rows: Vec<usize>,
    weights: Vec<f64>,
    targets: Vec<f64>,
    /// For each row as given, its place among the distinct ones; `None` if it has no weight.
    slots: Vec<Option<usize>>,
    /// Present when there are no more distinct rows than columns.
    gram: Option<Cow<'a, Gram>>,
    moments: OnceCell<Moments>,
}

impl<'a> LeastSquares<'a> {
    /// Sets up the problem, with one target for each of `rows`.
    ///
    /// `gram`, if given, must come from the same matrix; it is used if its basis has all the rows.
    ///
    /// # Errors
    /// If the targets do not match the rows, no row has weight, or a value is not finite.
    pub fn new(
        rows: WeightedRows<'a>,
        targets: &[f64],
        gram: Option<&'a Gram>,
    ) -> Result<Self, Error> {
        let (matrix, indices) = (rows.matrix(), rows.indices());
        Error::check_length("targets", indices.len(), targets.len())?;
        Error::check_finite(targets)?;
        let gram = gram.filter(|gram| {
            gram.centre().len() == matrix.columns()
                && indices.iter().all(|&row| gram.place(row).is_some())
        });
        let twins = match gram {
            Some(gram) => {
                indices.iter().flat_map(|&row| gram.place(row)).map(|at| gram.twin(at)).collect()
            }
            None => first_equal(rows),
        };

        let (mut distinct, mut weights, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        let mut slot_of_twin = HashMap::with_capacity(indices.len());
        let mut slots = vec![None; indices.len()];
        for place in (0..indices.len()).filter(|&place| rows.weight(place) > 0.0) {
            let slot = *slot_of_twin.entry(twins[place]).or_insert_with(|| {
                distinct.push(indices[place]);
                weights.push(0.0);
                sums.push(0.0);
                distinct.len() - 1
            });
            slots[place] = Some(slot);
            weights[slot] += rows.weight(place);
            sums[slot] += rows.weight(place) * targets[place];
        }
        if distinct.is_empty() {
            return Err(Error::Empty);
        }
        let targets = sums.iter().zip(&weights).map(|(sum, weight)| sum / weight).collect();
        let gram = match gram {
            _ if distinct.len() > matrix.columns() => None,
            Some(gram) => Some(Cow::Borrowed(gram)),
            None => Some(Cow::Owned(Gram::new(matrix, &distinct, &[])?)),
        };
        Ok(Self { matrix, rows: distinct, weights, targets, slots, gram, moments: OnceCell::new() })
    }

    /// Replaces the targets, and keeps what was computed from the rows. `rows` must be those that
    /// it was made with.
    ///
    /// # Errors
    /// If the targets do not match the rows, or one is not finite.
    pub fn set_targets(&mut self, rows: WeightedRows<'_>, targets: &[f64]) -> Result<(), Error> {
        self.targets = self.merged_targets(rows, targets)?;
        Ok(())
    }

    /// Each distinct row's weighted mean target.
    fn merged_targets(&self, rows: WeightedRows<'_>, targets: &[f64]) -> Result<Vec<f64>, Error> {
        Error::check_length("targets", self.slots.len(), targets.len())?;
        Error::check_length("rows", self.slots.len(), rows.indices().len())?;
        Error::check_finite(targets)?;
        let mut means = vec![0.0; self.rows.len()];
        for (place, slot) in self.slots.iter().enumerate() {
            slot.iter().for_each(|&slot| {
                means[slot] += rows.weight(place) * targets[place] / self.weights[slot]
            });
        }
        Ok(means)
    }

    /// The best function under the given ridge, which may be zero.
    ///
    /// # Errors
    /// If the ridge is negative or a value is not finite.
    pub fn solve(&self, ridge: f64) -> Result<Affine, Error> {
        if let Some(function) = self.solve_by_cholesky(ridge)? {
            return Ok(function);
        }
        let rows = self.distinct()?;
        let centre = rows.mean();
        let slopes = solve_by_svd(&scaled_rows(rows, &centre), &self.scaled_targets(), ridge)?;
        Ok(Affine { centre, slopes, intercept: self.mean_target() })
    }

    /// As [`solve`](Self::solve), but `None` where that would need singular values.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_by_cholesky(&self, ridge: f64) -> Result<Option<Affine>, Error> {
        check_ridge(ridge)?;
        match &self.gram {
            Some(gram) => self.solve_wide(gram, ridge),
            None => self.solve_tall(ridge),
        }
    }

    /// The mean eigenvalue of the rows' scatter: the size against which a ridge is small or large.
    ///
    /// # Errors
    /// If a value is not finite.
    pub fn ridge_scale(&self) -> Result<f64, Error> {
        let trace: f64 = Variances::of(self.distinct()?).scatter.iter().sum();
        Error::check_finite(&[trace])?;
        Ok(trace / self.rows.len().min(self.matrix.columns()).max(1) as f64)
    }

    fn distinct(&self) -> Result<WeightedRows<'_>, Error> {
        WeightedRows::new(self.matrix, &self.rows, Some(&self.weights))
    }

    fn moments(&self) -> Result<&Moments, Error> {
        let rows = self.distinct()?;
        let moments = self.moments.get_or_init(|| Moments::of(rows));
        Error::check_finite(moments.scatter().values())?;
        Ok(moments)
    }

    fn mean_target(&self) -> f64 {
        self.mean_of(&self.targets)
    }

    fn mean_of(&self, targets: &[f64]) -> f64 {
        dot(&self.weights, targets) / self.weights.iter().sum::<f64>()
    }

    fn scaled_targets(&self) -> Vec<f64> {
        self.scaled(&self.targets)
    }

    /// √wᵢ (yᵢ − ȳ).
    fn scaled(&self, targets: &[f64]) -> Vec<f64> {
        let mean = self.mean_of(targets);
        targets.iter().zip(&self.weights).map(|(y, w)| w.sqrt() * (y - mean)).collect()
    }
}

/// √wᵢ (xᵢ − centre).
fn scaled_rows(rows: WeightedRows<'_>, centre: &[f64]) -> Matrix {
    let mut scaled = Matrix::zeros(rows.indices().len(), centre.len());
    for (place, (row, weight)) in rows.iter().enumerate() {
        let root = weight.sqrt();
        for ((out, x), centre) in scaled.row_mut(place).iter_mut().zip(row).zip(centre) {
            *out = root * (x - centre);
        }
    }
    scaled
}

fn check_ridge(ridge: f64) -> Result<(), Error> {
    if (0.0..f64::INFINITY).contains(&ridge) { Ok(()) } else { Err(Error::Ridge(ridge)) }
}

/// The largest magnitude; NaN if there is one.
fn largest(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).max_by(f64::total_cmp).unwrap_or(0.0)
}
