/// Why a model could not be fitted or applied. Messages count columns from 1.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A class has too few rows.
    #[error("the {} class has {found} of the {needed} training rows that this model needs; add rows or use lda", class(*positive))]
    TooFewRows {
        /// Whether it is the positive class.
        positive: bool,
        /// Its rows, counting copies.
        found: f64,
        /// The least that will do.
        needed: usize,
    },
    /// No column varies within the classes.
    #[error(
        "no column varies within the classes, so there is no covariance to estimate; check the features, or use knn"
    )]
    NoSpread,
    /// One class's covariance is singular.
    #[error("column {} is constant, or follows from other columns, in the {} class; add a ridge, as in qda:ridge=0.01", column + 1, class(*positive))]
    SingularClass {
        /// Whether it is the positive class.
        positive: bool,
        /// The column most to blame, from 0.
        column: usize,
    },
    /// A parameter is out of range.
    #[error("{name} is {value}; it must be {allowed}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// The value given.
        value: f64,
        /// What it may be.
        allowed: &'static str,
    },
    /// A score overflowed, or a deserialised model does not hang together.
    #[error("a score is not a finite number; check the rows for missing or enormous values")]
    NotFinite,
    /// The shapes do not fit, or the values are not finite.
    #[error(transparent)]
    Linalg(#[from] steelyard_linalg::Error),
    /// The objects and dissimilarities do not fit together.
    #[error(transparent)]
    Dissimilarity(#[from] steelyard_dissimilarity::Error),
    /// One of many classes has too few rows.
    #[error("class {class} has {found} rows, and this model needs {needed}")]
    #[non_exhaustive]
    TooFewRowsInClass {
        /// The class's place, from 0.
        class: usize,
        /// Its weight.
        found: f64,
        /// The weight that is needed.
        needed: usize,
    },
    /// The covariance of one of many classes is singular.
    #[error("column {} is constant, or follows from other columns, in class {class}; add a ridge", column + 1)]
    #[non_exhaustive]
    SingularInClass {
        /// The class's place, from 0.
        class: usize,
        /// The column most to blame, from 0.
        column: usize,
    },
    /// A share of positives was given for many classes.
    #[error(
        "prior is the share of one class of two; for many classes leave it out, and use threshold or weight"
    )]
    PriorOfMany,
}

fn class(positive: bool) -> &'static str {
    if positive { "positive" } else { "negative" }
}

impl Error {
    pub(crate) fn require(
        holds: bool,
        name: &'static str,
        value: f64,
        allowed: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Parameter { name, value, allowed }) }
    }

    pub(crate) fn check_prior(prior: Option<f64>) -> Result<(), Self> {
        prior.map_or(Ok(()), |prior| {
            Self::require(prior > 0.0 && prior < 1.0, "prior", prior, "between 0 and 1")
        })
    }

    pub(crate) fn check_length(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found {
            Ok(())
        } else {
            Err(steelyard_linalg::Error::Length { what, expected, found }.into())
        }
    }
}
