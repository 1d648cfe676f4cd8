//! The rows that logistic regression is fitted on, dense or sparse.

use steelyard_linalg::{Affine, SparseMatrix, Variances};

use crate::design::Design;
use crate::training::{Joined, logit};
use crate::{Error, Training};

/// Weighted rows of both classes, positives first.
#[derive(Debug, Clone)]
pub(super) struct Cases<'a> {
    pub(super) design: Design<'a>,
    pub(super) indices: Vec<usize>,
    pub(super) weights: Vec<f64>,
    /// 1 for a positive and −1 for a negative.
    pub(super) signs: Vec<f64>,
    /// The positives' share of the weight.
    pub(super) prior: f64,
}

/// The two classes' weighted rows in a sparse matrix.
#[derive(Debug, Clone)]
pub struct SparseTraining<'a>(pub(super) Cases<'a>);

impl<'a> SparseTraining<'a> {
    /// Each class is its rows with their weights.
    ///
    /// # Errors
    /// If a weight is negative or not finite, or a class has no weight.
    pub fn new(
        matrix: &'a SparseMatrix,
        positives: &[(usize, f64)],
        negatives: &[(usize, f64)],
    ) -> Result<Self, Error> {
        let (indices, weights): (Vec<usize>, Vec<f64>) =
            positives.iter().chain(negatives).copied().unzip();
        if let Some(&weight) = weights.iter().find(|weight| !(0.0..f64::INFINITY).contains(*weight))
        {
            return Err(steelyard_linalg::Error::Weight(weight).into());
        }
        let totals = [positives, negatives].map(|rows| rows.iter().map(|row| row.1).sum::<f64>());
        if totals.contains(&0.0) {
            return Err(Error::TooFewRows { positive: totals[0] == 0.0, found: 0.0, needed: 1 });
        }
        let signs = [vec![1.0; positives.len()], vec![-1.0; negatives.len()]].concat();
        let prior = totals[0] / (totals[0] + totals[1]);
        Ok(Self(Cases { design: Design::Sparse(matrix), indices, weights, signs, prior }))
    }
}

impl<'a> Cases<'a> {
    pub(super) fn dense(training: &Training<'a>) -> Self {
        let Joined { matrix, indices, weights, signs } = training.joined();
        Self { design: Design::Dense(matrix), indices, weights, signs, prior: training.prior() }
    }

    pub(super) fn values(&self, function: &Affine) -> Result<Vec<f64>, Error> {
        self.design.values(function, &self.indices)
    }

    pub(super) fn variances(&self) -> Result<Variances, Error> {
        self.design.variances(&self.indices, &self.weights)
    }

    /// The best function without slopes.
    pub(super) fn flat(&self, mean: &[f64]) -> Affine {
        let centre = self.design.centre(mean);
        Affine { slopes: vec![0.0; centre.len()], centre, intercept: logit(self.prior) }
    }
}
