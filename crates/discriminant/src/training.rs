use std::cell::OnceCell;

use steelyard_linalg::{MatrixView, Moments, WeightedRows};

use crate::Error;

/// The two classes' training rows. Their moments are computed once, for all models fitted on them.
#[derive(Debug, Clone)]
pub struct Training<'a> {
    pub(crate) positives: WeightedRows<'a>,
    pub(crate) negatives: WeightedRows<'a>,
    moments: OnceCell<[Moments; 2]>,
}

impl<'a> Training<'a> {
    /// Weighted rows of each class, from one matrix.
    ///
    /// # Errors
    /// If a class has no weight, or the two are from different matrices.
    pub fn new(positives: WeightedRows<'a>, negatives: WeightedRows<'a>) -> Result<Self, Error> {
        let (ours, theirs) = (positives.matrix(), negatives.matrix());
        Error::check_length("columns", ours.columns(), theirs.columns())?;
        Error::require(
            std::ptr::eq(ours.values(), theirs.values()),
            "the number of matrices",
            2.0,
            "1",
        )?;
        for (positive, rows) in [(true, positives), (false, negatives)] {
            if rows.total_weight() == 0.0 {
                return Err(Error::TooFewRows { positive, found: 0.0, needed: 1 });
            }
        }
        Ok(Self { positives, negatives, moments: OnceCell::new() })
    }

    /// Unweighted rows of each class.
    ///
    /// # Errors
    /// If a row is out of range or a class has none.
    pub fn of(
        matrix: MatrixView<'a>,
        positives: &'a [usize],
        negatives: &'a [usize],
    ) -> Result<Self, Error> {
        Self::new(
            WeightedRows::new(matrix, positives, None)?,
            WeightedRows::new(matrix, negatives, None)?,
        )
    }

    /// Supplies the rows' moments, where they are already known.
    ///
    /// # Errors
    /// If their width is not the rows'.
    pub fn with_moments(self, positives: Moments, negatives: Moments) -> Result<Self, Error> {
        Error::check_length("columns", self.columns(), positives.mean().len())?;
        Error::check_length("columns", self.columns(), negatives.mean().len())?;
        Ok(Self { moments: OnceCell::from([positives, negatives]), ..self })
    }

    /// The moments of the positives and of the negatives.
    pub(crate) fn moments(&self) -> &[Moments; 2] {
        self.moments.get_or_init(|| [self.positives, self.negatives].map(Moments::of))
    }

    pub(crate) fn columns(&self) -> usize {
        self.positives.matrix().columns()
    }

    /// The positives' share of the weight.
    pub(crate) fn prior(&self) -> f64 {
        let positive = self.positives.total_weight();
        positive / (positive + self.negatives.total_weight())
    }

    /// Both classes in one list, positives first.
    pub(crate) fn joined(&self) -> Joined<'a> {
        let weights =
            self.positives.iter().chain(self.negatives.iter()).map(|(_, weight)| weight).collect();
        let indices = [self.positives.indices(), self.negatives.indices()].concat();
        let signs = (0..indices.len())
            .map(|place| if place < self.positives.indices().len() { 1.0 } else { -1.0 })
            .collect();
        Joined { matrix: self.positives.matrix(), indices, weights, signs }
    }
}

/// One round of choosing a penalty: an inner fold of the training rows.
#[derive(Debug, Clone)]
pub struct Validation<'a> {
    pub(crate) fit_on: Training<'a>,
    pub(crate) judge_on: Training<'a>,
}

impl<'a> Validation<'a> {
    /// Rows to fit on, and unrelated rows of the same matrix to judge the fit on.
    pub fn new(fit_on: Training<'a>, judge_on: Training<'a>) -> Self {
        Self { fit_on, judge_on }
    }
}

pub(crate) struct Joined<'a> {
    pub(crate) matrix: MatrixView<'a>,
    pub(crate) indices: Vec<usize>,
    pub(crate) weights: Vec<f64>,
    /// 1 for a positive and −1 for a negative.
    pub(crate) signs: Vec<f64>,
}

impl Joined<'_> {
    pub(crate) fn rows(&self) -> Result<WeightedRows<'_>, Error> {
        Ok(WeightedRows::new(self.matrix, &self.indices, Some(&self.weights))?)
    }
}

pub(crate) fn logit(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}

pub(crate) fn difference(left: &[f64], right: &[f64]) -> Vec<f64> {
    left.iter().zip(right).map(|(a, b)| a - b).collect()
}

pub(crate) fn midpoint(left: &[f64], right: &[f64]) -> Vec<f64> {
    left.iter().zip(right).map(|(a, b)| a.midpoint(*b)).collect()
}
