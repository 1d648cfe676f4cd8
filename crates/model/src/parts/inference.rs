//! What is known of a linear model's coefficients from its training rows.

use serde::{Deserialize, Serialize};

/// Separation and standard errors.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Inference {
    /// Whether every training positive outscores every negative.
    pub is_separated: bool,
    /// The terms that by themselves tell the class of some rows without fail.
    pub separating: Vec<usize>,
    /// Of the intercept and then of each free term, in the user's units.
    pub standard_errors: Result<Vec<f64>, NoStandardErrors>,
    /// For each free term that is a level: its covariance with the intercept, and then with each such term of
    /// its column. For other terms, none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covariances: Vec<Vec<f64>>,
    /// Whether the rows had weights, which the standard errors take for counts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_weighted: bool,
}

/// Why a model's coefficients have no standard errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoStandardErrors {
    /// The model does not maximise a likelihood.
    NotPlainLogistic,
    /// The rows were rebalanced, or the fit was bagged or calibrated.
    Resampled,
    /// The rows are not independent.
    RelatedRows,
    /// The classes are separated.
    Separated,
    /// Some terms follow from others.
    Collinear,
    /// Computing them would take too long.
    TooManyTerms,
    /// They are computed for two classes only.
    ManyClasses,
    /// Some coefficients were held to one sign.
    Monotone,
    /// The file does not have them.
    #[serde(other)]
    NotSaved,
}

impl NoStandardErrors {
    pub(crate) fn reason(self) -> &'static str {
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
            Self::Monotone => "some coefficients were held to one sign",
            Self::TooManyTerms => "they are computed for at most 500 terms",
            Self::ManyClasses => "they are computed for two classes",
            Self::NotSaved => "the file is from a version that did not save them; fit it again",
        }
    }
}
