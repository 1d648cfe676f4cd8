use serde::Serialize;

use crate::{Error, levene, shapiro_wilk};

const LEVEL: f64 = 0.05;

/// Whether one feature meets LDA's assumptions. A p-value is `None` where its test cannot be made.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FeatureTests {
    /// Shapiro–Wilk's p among the positives.
    pub normality_p_positives: Option<f64>,
    /// Shapiro–Wilk's p among the negatives.
    pub normality_p_negatives: Option<f64>,
    /// Whether either class has p below 0.05, or is constant.
    pub normality_rejected: bool,
    /// Levene's p, centred on medians.
    pub equal_variance_p: Option<f64>,
    /// Whether that p is below 0.05.
    pub equal_variance_rejected: bool,
}

/// Tests one feature for normality within each class, and for equal variances between them.
///
/// Missing (NaN) and infinite values are left out. A class of fewer than three values is not
/// tested for normality, and rejects nothing.
pub fn feature_tests(positives: &[f64], negatives: &[f64]) -> FeatureTests {
    let classes = [positives, negatives]
        .map(|class| class.iter().copied().filter(|value| value.is_finite()).collect::<Vec<_>>());
    let normality = classes.each_ref().map(|class| shapiro_wilk(class).map(|test| test.p));
    let rejects = |p: &Result<f64, Error>| match p {
        Ok(p) => *p < LEVEL,
        Err(error) => *error == Error::NoSpread,
    };
    let normality_rejected = normality.iter().any(rejects);
    let [normality_p_positives, normality_p_negatives] = normality.map(Result::ok);
    let equal_variance_p = levene(&[&classes[0], &classes[1]]).ok().map(|test| test.p);
    FeatureTests {
        normality_p_positives,
        normality_p_negatives,
        normality_rejected,
        equal_variance_p,
        equal_variance_rejected: equal_variance_p.is_some_and(|p| p < LEVEL),
    }
}
