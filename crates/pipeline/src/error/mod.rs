//! Errors as data, which an interface puts into its own words.

mod conflict;

use steelyard_data::OverBudget;

pub use self::conflict::Conflict;
use crate::{CommandLine, Remedy, Setting, Wording};

/// Why a pipeline or a study could not be set up or run.
///
/// It displays with the command line's flags. [`in_words`](Self::in_words) gives the same message
/// in another interface's words.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model or method is misspelled, or has a bad option.
    #[error("in '{spec}': {problem}")]
    Spec {
        /// The spec as typed.
        spec: String,
        /// What is wrong, and the remedy.
        problem: String,
    },
    /// The input does not suit what was asked.
    #[error("{0}")]
    Unsuited(String),
    /// Things were asked for that make no sense together.
    #[error("{}", self.in_words(&CommandLine))]
    Conflict(Conflict),
    /// A setting is out of range.
    #[error("{}", self.in_words(&CommandLine))]
    OutOfRange {
        /// The setting.
        setting: Setting,
        /// The value given.
        value: f64,
        /// What it may be.
        allowed: &'static str,
    },
    /// A class is too small for what was asked.
    #[error("{}", self.in_words(&CommandLine))]
    TooFew {
        /// The class's name.
        class: String,
        /// How many it has.
        found: usize,
        /// What was counted: rows or groups.
        unit: &'static str,
        /// What they were needed for.
        purpose: String,
        /// What to do; `None` if `found` folds would do.
        remedy: Option<Remedy>,
    },
    /// A selector would remove a whole class.
    #[error("class '{class}' would be lost: {cause}")]
    LostClass {
        /// The class's name.
        class: String,
        /// What the selector said.
        cause: steelyard_select::Error,
    },
    /// One class's covariance is singular.
    #[error(
        "column '{column}' is constant, or follows from other columns, in class '{class}'; add a ridge, as in qda:ridge=0.01"
    )]
    SingularClass {
        /// The class's name.
        class: String,
        /// The column most to blame.
        column: String,
    },
    /// The work would need more memory than is allowed.
    #[error("{}", self.in_words(&CommandLine))]
    Memory(OverBudget, Remedy),
    /// A model or a sampler from outside Steelyard failed.
    #[error("{0}")]
    Outside(String),
    /// A fitted model could not be read or applied.
    #[error(transparent)]
    Scoring(#[from] steelyard_model::Error),
    /// The data was refused.
    #[error(transparent)]
    Data(#[from] steelyard_data::Error),
    /// The dissimilarities were refused.
    #[error(transparent)]
    Dissimilarity(#[from] steelyard_dissimilarity::Error),
    /// A computation could not be done.
    #[error(transparent)]
    Linalg(#[from] steelyard_linalg::Error),
    /// A linear, quadratic or nearest-neighbour model could not be fitted.
    #[error(transparent)]
    Discriminant(#[from] steelyard_discriminant::Error),
    /// No selection could be made.
    #[error(transparent)]
    Select(#[from] steelyard_select::Error),
    /// No synthetic rows could be made.
    #[error(transparent)]
    Oversample(#[from] steelyard_oversample::Error),
    /// The scores could not be judged.
    #[error(transparent)]
    Metric(#[from] steelyard_metrics::Undefined),
    /// Trees could not be grown or applied.
    #[error(transparent)]
    Trees(#[from] steelyard_trees::Error),
    /// One value lies so far from the rest that, beside it, a class has no spread.
    #[error(
        "data row {} has {value} in column '{column}', so far from the other rows that they count as equal; mend it or mark it missing", row + 1
    )]
    #[non_exhaustive]
    Outlier {
        /// The row, from 0.
        row: usize,
        /// The column's name.
        column: String,
        /// The value.
        value: f64,
    },
}

impl Error {
    /// The message, with settings and remedies as an interface words them.
    pub fn in_words(&self, wording: &dyn Wording) -> String {
        match self {
            Self::Conflict(conflict) => conflict.in_words(wording),
            Self::OutOfRange { setting, value, allowed } => {
                format!("{} is {value}; it must be {allowed}", wording.setting(*setting))
            }
            Self::TooFew { class, found, unit, purpose, remedy } => {
                let fewer_folds = wording.with_value(Setting::Folds, &found.to_string());
                let remedy = match remedy {
                    Some(remedy) => wording.remedy(*remedy).to_owned(),
                    None => format!("use {fewer_folds}, or gather more"),
                };
                format!("class '{class}' has {found} {unit}, too few for {purpose}; {remedy}")
            }
            Self::Memory(excess, remedy) => match wording.remedy(Remedy::MoreMemory) {
                "" => format!("{excess}; {}", wording.remedy(*remedy)),
                more => format!("{excess}; {}, or {more}", wording.remedy(*remedy)),
            },
            same_everywhere => same_everywhere.to_string(),
        }
    }

    pub(crate) fn require(
        holds: bool,
        setting: Setting,
        value: f64,
        allowed: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::OutOfRange { setting, value, allowed }) }
    }
}

impl From<Conflict> for Error {
    fn from(conflict: Conflict) -> Self {
        Self::Conflict(conflict)
    }
}
