//! What can be said of a linear model's coefficients only while its training rows are at hand.

use serde::{Deserialize, Serialize};
use steelyard_data::Matrix;
use steelyard_linalg::{Affine, Eigen, Moments, dot};
use steelyard_metrics::probability;

use super::encoded::Encoded;
use super::linear::{Design, Linear};
use super::{Fitted, Input};
use crate::encoder::gives_sparse;
use crate::fold::Arm;
use crate::{Problem, Refusal};

/// Standard errors take time cubic in the terms, so they are not computed for more than this.
const MOST_TERMS: usize = 500;
/// Terms follow from each other if their correlations have an eigenvalue below this.
const COLLINEAR: f64 = 1e-10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Inference {
    /// Whether every training positive outscores every negative.
    pub(super) is_separated: bool,
    /// The terms that by themselves tell the class of some rows without fail.
    pub(super) separating: Vec<usize>,
    /// Of the intercept and then of each free term, in the user's units.
    pub(super) standard_errors: Result<Vec<f64>, NoStandardErrors>,
    /// Whether the rows had weights, which the standard errors take for counts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_weighted: bool,
}

/// Why a model's coefficients have no standard errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum NoStandardErrors {
    NotPlainLogistic,
    Resampled,
    RelatedRows,
    Separated,
    Collinear,
    TooManyTerms,
    ManyClasses,
    #[serde(other)]
    NotSaved,
}

impl NoStandardErrors {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::NotPlainLogistic => {
                "only plain logistic maximises the likelihood that they come from; a penalty, or another model, biases the coefficients"
            }
            Self::Resampled => {
                "after rebalancing, bagging or calibrating, the fit is not that of the rows as they were collected"
            }
            Self::RelatedRows => {
                "groups, or weights that are not whole numbers, mean that the rows are not independent observations"
            }
            Self::Separated => "the likelihood has no maximum",
            Self::Collinear => {
                "some columns are constant or follow from others, so their coefficients are not determined; leave those out"
            }
            Self::TooManyTerms => "they are computed for at most 500 terms",
            Self::ManyClasses => "they are computed for two classes",
            Self::NotSaved => "the file is from a version that did not save them; fit it again",
        }
    }
}

impl Fitted {
    /// `None` unless it is linear in a table's own columns, and of two classes.
    pub(super) fn inference(
        &self,
        problem: &Problem<'_>,
        rows: &[usize],
        arm: Arm<'_>,
    ) -> Result<Option<Inference>, Refusal> {
        let (Input::Table { encoder, distances_to: None }, Some(table)) =
            (&self.0.input, problem.features())
        else {
            return Ok(None);
        };
        let linear = Linear::of(&self.0.rule, &self.0.input, [0, 1]);
        let Some(linear) = linear.filter(|_| !problem.is_multiclass()) else { return Ok(None) };
        let design = Design::of(encoder)?;
        let encoded = if gives_sparse(encoder, table) {
            Encoded::Sparse(encoder.encode_sparse(table)?)
        } else {
            Encoded::Dense(encoder.encode(table)?)
        };
        let function = Affine {
            centre: vec![0.0; linear.slopes.len()],
            slopes: linear.slopes,
            intercept: linear.intercept,
        };
        let scores = encoded.values(&function, rows)?;

        let is_positive = problem.labels.is_positive();
        let of_class = |class: bool| {
            scores
                .iter()
                .zip(rows)
                .filter(move |(_, row)| is_positive[**row] == class)
                .map(|(&score, _)| score)
        };
        let is_separated =
            of_class(true).fold(f64::MAX, f64::min) > of_class(false).fold(f64::MIN, f64::max);
        let standard_errors = match obstacle(problem, arm, &design) {
            Some(obstacle) => Err(obstacle),
            None if is_separated => Err(NoStandardErrors::Separated),
            None => {
                let curvature = |(&row, &score): (&usize, &f64)| {
                    problem.weight(row) * (probability(score) * probability(-score)).max(1e-30)
                };
                let curvatures: Vec<f64> = rows.iter().zip(&scores).map(curvature).collect();
                standard_errors(&encoded.moments(rows, &curvatures)?, &design)
                    .ok_or(NoStandardErrors::Collinear)
            }
        };
        let separating = separating_terms(&encoded, &problem.by_class(rows));
        Ok(Some(Inference {
            is_separated,
            separating,
            standard_errors,
            is_weighted: problem.weights.is_some(),
        }))
    }
}

fn obstacle(
    problem: &Problem<'_>,
    (model, method): Arm<'_>,
    design: &Design,
) -> Option<NoStandardErrors> {
    let has_fractions = problem.weights.into_iter().flatten().any(|weight| weight.fract() != 0.0);
    if !model.capabilities().maximises_likelihood {
        Some(NoStandardErrors::NotPlainLogistic)
    } else if !method.only_cuts() || method.calibrate {
        Some(NoStandardErrors::Resampled)
    } else if problem.groups.is_some() || has_fractions {
        Some(NoStandardErrors::RelatedRows)
    } else {
        (design.terms.len() > MOST_TERMS).then_some(NoStandardErrors::TooManyTerms)
    }
}

/// The terms that vary, and in which the classes' ranges at most touch. An indicator of a level
/// that only one class has is such a term.
fn separating_terms(encoded: &Encoded<'_>, classes: &[Vec<usize>; 2]) -> Vec<usize> {
    let [(least_a, most_a), (least_b, most_b)] =
        classes.each_ref().map(|rows| encoded.ranges(rows));
    let width = least_a.len();
    let varies = |term: usize| least_a[term].min(least_b[term]) < most_a[term].max(most_b[term]);
    (0..width)
        .filter(|&term| {
            varies(term) && (least_a[term] >= most_b[term] || least_b[term] >= most_a[term])
        })
        .collect()
}

/// From the inverse of the information matrix. About the curvature-weighted mean, whose `moments`
/// these are, the intercept is independent of the slopes.
fn standard_errors(moments: &Moments, design: &Design) -> Option<Vec<f64>> {
    let (free, scatter) = (design.free(), moments.scatter());
    let spreads: Vec<f64> = free.iter().map(|&term| scatter.row(term)[term].sqrt()).collect();
    let correlation =
        |a: usize, b: usize| scatter.row(free[a])[free[b]] / (spreads[a] * spreads[b]);
    let eigen = Eigen::of(&Matrix::from_fn(free.len(), free.len(), correlation)).ok()?;
    if eigen.values.iter().any(|&value| value < COLLINEAR) {
        return None;
    }
    let axes =
        || eigen.values.iter().enumerate().map(|(axis, value)| (eigen.vectors.row(axis), value));

    // The intercept is the log-odds where every term is 0 in the user's units.
    let to_origin = |(&term, spread): (&usize, &f64)| {
        let origin = -design.terms[term].offset / design.terms[term].unit;
        (moments.mean()[term] - origin) / spread
    };
    let to_origin: Vec<f64> = free.iter().zip(&spreads).map(to_origin).collect();
    let of_intercept = 1.0 / moments.weight()
        + axes().map(|(axis, value)| dot(axis, &to_origin).powi(2) / value).sum::<f64>();
    let of_slope = |place: usize| {
        let variance: f64 = axes().map(|(axis, value)| axis[place].powi(2) / value).sum();
        variance.sqrt() / spreads[place] / design.terms[free[place]].unit
    };
    let errors: Vec<f64> =
        [of_intercept.sqrt()].into_iter().chain((0..free.len()).map(of_slope)).collect();
    errors.iter().all(|error| error.is_finite()).then_some(errors)
}
