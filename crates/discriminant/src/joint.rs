use steelyard_linalg::{Eigen, Matrix, Moments, Whitener, dot, row_products};

use crate::classifier::rank_notes;
use crate::training::{difference, midpoint};
use crate::{Error, Note, Training};

/// Axes along which both classes' covariances are diagonal, and their two variances sum to 2.
pub(crate) struct JointAxes {
    /// One axis a row.
    pub(crate) axes: Matrix,
    /// The point halfway between the means.
    pub(crate) centre: Vec<f64>,
    /// μ₁ − μ₂ along each axis.
    pub(crate) gaps: Vec<f64>,
    /// The positives' and the negatives' variance along each axis.
    pub(crate) variances: [Vec<f64>; 2],
    pub(crate) notes: Vec<Note>,
}

impl JointAxes {
    /// `ridge` times each column's pooled variance is added to its variance in both classes.
    pub(crate) fn new(training: &Training<'_>, ridge: f64) -> Result<Self, Error> {
        let (moments, columns) = (training.moments(), training.columns());
        for (positive, class) in [true, false].into_iter().zip(moments) {
            if class.weight() <= 1.0 {
                return Err(Error::TooFewRows { positive, found: class.weight(), needed: 2 });
            }
        }
        let [positives, negatives] = moments;
        let freedom = positives.weight() + negatives.weight() - 2.0;
        let pooled =
            |j: usize| (positives.scatter().row(j)[j] + negatives.scatter().row(j)[j]) / freedom;
        let covariance = |class: &Moments| {
            Matrix::from_fn(columns, columns, |i, j| {
                class.scatter().row(i)[j] / (class.weight() - 1.0)
                    + if i == j { ridge * pooled(j) } else { 0.0 }
            })
        };
        let covariances = [covariance(positives), covariance(negatives)];
        let mean = Matrix::from_fn(columns, columns, |i, j| {
            covariances[0].row(i)[j].midpoint(covariances[1].row(i)[j])
        });
        let whitener = Whitener::new(&mean)?;
        if whitener.rank() == 0 {
            return Err(Error::NoSpread);
        }

        let basis = whitener.basis();
        let whitened =
            row_products(row_products(basis.view(), covariances[0].view())?.view(), basis.view())?;
        let transposed = Matrix::from_fn(columns, basis.rows(), |j, k| basis.row(k)[j]);
        let axes = row_products(Eigen::of(&whitened)?.vectors.view(), transposed.view())?;
        let along_axes = |covariance: &Matrix| -> Result<Vec<f64>, Error> {
            let half = row_products(axes.view(), covariance.view())?;
            Ok((0..axes.rows()).map(|k| dot(half.row(k), axes.row(k))).collect())
        };
        let variances = [along_axes(&covariances[0])?, along_axes(&covariances[1])?];
        let gap = difference(positives.mean(), negatives.mean());
        Ok(Self {
            centre: midpoint(positives.mean(), negatives.mean()),
            gaps: (0..axes.rows()).map(|k| dot(axes.row(k), &gap)).collect(),
            notes: rank_notes(axes.rows(), &gap, |j| pooled(j) > 0.0),
            axes,
            variances,
        })
    }
}
