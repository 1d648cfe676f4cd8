use rand::RngExt;
use rand_distr::StandardNormal;
use steelyard_data::{Matrix, Random};
use steelyard_linalg::{Eigen, dot};

use crate::{Error, require};

/// A multivariate normal distribution. Its covariance may be singular.
#[derive(Debug, Clone, PartialEq)]
pub struct Normal {
    mean: Vec<f64>,
    /// Rows F with FᵀF equal to the covariance.
    factor: Matrix,
}

impl Normal {
    /// A normal with any covariance.
    ///
    /// # Errors
    /// If the covariance does not match the mean, or is not symmetric positive semi-definite.
    pub fn new(mean: &[f64], covariance: &Matrix) -> Result<Self, Error> {
        let Eigen { values, vectors, .. } = Eigen::of(covariance)?;
        let (side, rounding) = (values.len(), 1e-12 * values.last().map_or(0.0, |top| top.abs()));
        let mirrored = |i, j| (covariance.row(i)[j] - covariance.row(j)[i]).abs() <= rounding;
        let is_covariance =
            (0..side).all(|i| values[i] >= -rounding && (0..i).all(|j| mirrored(i, j)));
        require(is_covariance, "a covariance must be symmetric and positive semi-definite")?;
        let factor =
            Matrix::from_fn(side, side, |k, j| values[k].max(0.0).sqrt() * vectors.row(k)[j]);
        Self::with_factor(mean, factor)
    }

    /// A normal whose features are independent.
    ///
    /// # Errors
    /// If there is not one variance, 0 or more, for each feature.
    pub fn diagonal(mean: &[f64], variances: &[f64]) -> Result<Self, Error> {
        let valid = variances.iter().all(|variance| (0.0..f64::INFINITY).contains(variance));
        require(valid, "a variance must be finite and not negative")?;
        let spread = |k: usize, j: usize| if k == j { variances[k].sqrt() } else { 0.0 };
        Self::with_factor(mean, Matrix::from_fn(variances.len(), variances.len(), spread))
    }

    fn with_factor(mean: &[f64], factor: Matrix) -> Result<Self, Error> {
        let fits = mean.len() == factor.rows() && mean.iter().all(|value| value.is_finite());
        require(fits, "the mean must be finite, with one entry for each row of the covariance")?;
        Ok(Self { mean: mean.to_vec(), factor })
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        let mut row = self.mean.clone();
        for axis in (0..self.factor.rows()).map(|k| self.factor.row(k)) {
            let along: f64 = random.sample(StandardNormal);
            row.iter_mut().zip(axis).for_each(|(value, step)| *value += along * step);
        }
        row
    }
}

/// Normal components, each with its share.
#[derive(Debug, Clone, PartialEq)]
pub struct Mixture(Vec<(f64, Normal)>);

/// One component of a mixture, seen along a direction.
pub(crate) struct Projected {
    pub(crate) share: f64,
    pub(crate) mean: f64,
    pub(crate) variance: f64,
}

impl Mixture {
    /// Mixes components in proportion to their weights.
    ///
    /// # Errors
    /// If there are none, a weight is not above zero, or they differ in width.
    pub fn new(mut components: Vec<(f64, Normal)>) -> Result<Self, Error> {
        let total: f64 = components.iter().map(|(weight, _)| weight).sum();
        let weighed = total.is_normal() && components.iter().all(|(weight, _)| *weight > 0.0);
        require(weighed, "a mixture needs components, each with a finite weight above 0")?;
        let alike = components.iter().all(|(_, one)| one.mean.len() == components[0].1.mean.len());
        require(alike, "a mixture's components must have the same features")?;
        components.iter_mut().for_each(|(weight, _)| *weight /= total);
        Ok(Self(components))
    }

    pub(crate) fn features(&self) -> usize {
        self.0[0].1.mean.len()
    }

    pub(crate) fn draw(&self, random: &mut Random) -> Vec<f64> {
        let mut left: f64 = random.random();
        let chosen = self.0.iter().find(|(share, _)| {
            left -= share;
            left < 0.0
        });
        chosen.unwrap_or(&self.0[0]).1.draw(random)
    }

    pub(crate) fn along(&self, slopes: &[f64]) -> impl Iterator<Item = Projected> {
        self.0.iter().map(|(share, Normal { mean, factor })| Projected {
            share: *share,
            mean: dot(slopes, mean),
            variance: (0..factor.rows()).map(|k| dot(slopes, factor.row(k)).powi(2)).sum(),
        })
    }
}

impl From<Normal> for Mixture {
    fn from(normal: Normal) -> Self {
        Self(vec![(1.0, normal)])
    }
}
