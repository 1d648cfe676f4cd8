//! What can be said of a linear model's coefficients only while its training rows are at hand.

use steelyard_data::{Matrix, TermKind};
use steelyard_linalg::{Affine, Eigen, Moments, dot};
use steelyard_metrics::probability;
use steelyard_model::parts::{Design, Features, Inference, NoStandardErrors, gives_sparse};

use super::{Arm, Fitted, sums};
use crate::{Error, Problem};

/// Standard errors take time cubic in the terms, so they are not computed for more than this.
const MOST_TERMS: usize = 500;
/// Terms follow from each other if their correlations have an eigenvalue below this.
const COLLINEAR: f64 = 1e-10;

/// `None` unless the model is linear in a table's own columns, and of two classes.
pub(super) fn of(
    fitted: &Fitted,
    problem: &Problem<'_>,
    rows: &[usize],
    arm: Arm<'_>,
) -> Result<Option<Inference>, Error> {
    let (Some((encoder, linear)), Some(table)) = (fitted.linear_in_columns(), problem.features())
    else {
        return Ok(None);
    };
    let design = Design::of(encoder)?;
    let (sparse, dense);
    let encoded = if gives_sparse(encoder, table) {
        sparse = encoder.encode_sparse(table)?;
        Features::Sparse(&sparse)
    } else {
        dense = encoder.encode(table)?;
        Features::Dense(dense.view())
    };
    let function = Affine {
        centre: vec![0.0; linear.slopes.len()],
        slopes: linear.slopes,
        intercept: linear.intercept,
    };
    let scores = sums::values(encoded, &function, rows)?;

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
        None if problem.monotone.is_some() => Err(NoStandardErrors::Monotone),
        None if is_separated => Err(NoStandardErrors::Separated),
        None => {
            let curvature = |(&row, &score): (&usize, &f64)| {
                problem.weight(row) * (probability(score) * probability(-score)).max(1e-30)
            };
            let curvatures: Vec<f64> = rows.iter().zip(&scores).map(curvature).collect();
            standard_errors(&sums::moments(encoded, rows, &curvatures)?, &design)
                .ok_or(NoStandardErrors::Collinear)
        }
    };
    let separating = separating_terms(encoded, &problem.by_class(rows));
    let covariances =
        standard_errors.as_ref().map_or(Vec::new(), |(_, covariances)| covariances.clone());
    Ok(Some(Inference {
        is_separated,
        separating,
        standard_errors: standard_errors.map(|(errors, _)| errors),
        covariances,
        is_weighted: problem.weights.is_some(),
    }))
}

fn obstacle(
    problem: &Problem<'_>,
    Arm { model, method }: Arm<'_>,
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
fn separating_terms(encoded: Features<'_>, classes: &[Vec<usize>; 2]) -> Vec<usize> {
    let [(least_a, most_a), (least_b, most_b)] =
        classes.each_ref().map(|rows| sums::ranges(encoded, rows));
    let width = least_a.len();
    let varies = |term: usize| least_a[term].min(least_b[term]) < most_a[term].max(most_b[term]);
    (0..width)
        .filter(|&term| {
            varies(term) && (least_a[term] >= most_b[term] || least_b[term] >= most_a[term])
        })
        .collect()
}

/// With the covariances of levels, from the inverse of the information matrix.
/// About the curvature-weighted mean, whose `moments`
/// these are, the intercept is independent of the slopes.
fn standard_errors(moments: &Moments, design: &Design) -> Option<(Vec<f64>, Vec<Vec<f64>>)> {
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
    let term = |place: usize| &design.terms[free[place]];
    let is_level = |place: usize| matches!(term(place).kind, TermKind::Level(_) | TermKind::Rare);
    let unit = |place: usize| spreads[place] * term(place).unit;
    let origin_on_axes: Vec<f64> =
        axes().map(|(axis, value)| dot(axis, &to_origin) / value).collect();
    let covariances_of = |place: usize| {
        let with_intercept = -axes()
            .zip(&origin_on_axes)
            .map(|((axis, _), origin)| origin * axis[place])
            .sum::<f64>()
            / unit(place);
        let with = |other: usize| {
            axes().map(|(axis, value)| axis[place] * axis[other] / value).sum::<f64>()
                / (unit(place) * unit(other))
        };
        let levels = (0..free.len())
            .filter(|&other| is_level(other) && term(other).column == term(place).column);
        if is_level(place) {
            [with_intercept].into_iter().chain(levels.map(with)).collect()
        } else {
            Vec::new()
        }
    };
    let covariances = if (0..free.len()).any(is_level) {
        (0..free.len()).map(covariances_of).collect()
    } else {
        Vec::new()
    };
    errors.iter().all(|error| error.is_finite()).then_some((errors, covariances))
}
