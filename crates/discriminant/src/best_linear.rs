use std::f64::consts::FRAC_PI_2;

use steelyard_linalg::{Affine, dot};

use crate::classifier::{Odds, Rule};
use crate::joint::JointAxes;
use crate::projection::Projection;
use crate::training::logit;
use crate::{Classifier, Error, Note, Training};

/// The error can have several dips in the angle, so the first grid is fine.
const GRIDS: [usize; 9] = [200, 10, 10, 10, 10, 10, 10, 10, 10];
/// Keeps a class that has no spread along the direction from dividing by zero.
const LEAST_VARIANCE: f64 = 1e-12;

/// Anderson and Bahadur's best linear rule for two normal classes with unequal covariances.
///
/// The direction is (t₁S₁ + t₂S₂)⁻¹(μ₁ − μ₂), with t and the cut of least Gaussian error. Where no
/// finite cut beats giving every row one class, it keeps LDA's direction and says so in a
/// [`Note`]. Probabilities are those of the two normals along the direction.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct BestLinear {
    /// The share of positives to assume, in place of the training rows' share.
    pub prior: Option<f64>,
}

impl BestLinear {
    /// Fits the model.
    ///
    /// # Errors
    /// If the prior is out of range, a class has one row, or nothing varies within the classes.
    pub fn fit(&self, training: &Training<'_>) -> Result<Classifier, Error> {
        Error::check_prior(self.prior)?;
        let joint = JointAxes::new(training, 0.0)?;
        let prior = self.prior.unwrap_or_else(|| training.prior());
        let error = |angle: f64| direction(&joint, angle).1.best_cut(logit(prior)).error;

        // t₁S₁ + t₂S₂ is cos a + (v₁ − 1) sin a along each axis, and must be positive along all.
        let angles = joint.variances[0].iter().map(|variance| (variance - 1.0).atan());
        let lowest = angles.clone().fold(f64::MIN, f64::max) - FRAC_PI_2;
        let highest = angles.fold(f64::MAX, f64::min) + FRAC_PI_2;
        let [positives, negatives] = training.moments().each_ref().map(|class| class.weight());
        let of_lda = ((positives - negatives) / (positives + negatives - 2.0)).atan();
        let (mut best, mut low, mut high) = ((error(of_lda), of_lda), lowest, highest);
        for points in GRIDS {
            let step = (high - low) / points as f64;
            for angle in (0..points).map(|point| low + step * (point as f64 + 0.5)) {
                let trial = (error(angle), angle);
                best = if trial.0 < best.0 { trial } else { best };
            }
            (low, high) = ((best.1 - step).max(lowest), (best.1 + step).min(highest));
        }

        let (along_axes, projection) = direction(&joint, best.1);
        let slope = |j: usize| {
            along_axes.iter().enumerate().map(|(k, along)| along * joint.axes.row(k)[j]).sum()
        };
        let slopes = (0..training.columns()).map(slope).collect();
        let rule = Rule::Linear(Affine { centre: joint.centre, slopes, intercept: 0.0 });
        let mut model =
            Classifier { rule, odds: Odds::Projected { prior, projection }, notes: joint.notes };
        if model.cut().abs() == f64::MAX {
            model.notes.push(Note::AlwaysPredicts(model.cut() < 0.0));
        }
        Ok(model)
    }
}

/// The direction at `angle`, scaled as LDA's is: the mean variance along it equals the gap.
fn direction(joint: &JointAxes, angle: f64) -> (Vec<f64>, Projection) {
    let (sin, cos) = angle.sin_cos();
    let along = |(gap, variance): (&f64, &f64)| gap / (cos + (variance - 1.0) * sin);
    let mut direction: Vec<f64> = joint.gaps.iter().zip(&joint.variances[0]).map(along).collect();
    let scale = dot(&direction, &joint.gaps) / dot(&direction, &direction).max(f64::MIN_POSITIVE);
    direction.iter_mut().for_each(|along| *along *= scale);
    let gap = dot(&direction, &joint.gaps);
    let [positive_variance, negative_variance] = joint.variances.each_ref().map(|variances| {
        let variance: f64 =
            direction.iter().zip(variances).map(|(along, variance)| along * along * variance).sum();
        variance.max(LEAST_VARIANCE * gap).max(1e-100)
    });
    (direction, Projection { gap, positive_variance, negative_variance })
}
