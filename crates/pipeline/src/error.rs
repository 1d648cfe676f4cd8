use steelyard_data::OverBudget;

/// Why a pipeline or a study could not be set up or run. Its messages name the command line's
/// flags; [`Refusal`](crate::Refusal) has the same causes as data.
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
    /// Things were asked for that make no sense together.
    #[error("{0}")]
    Unsuited(String),
    /// A number is out of range.
    #[error("{name} is {value}; it must be {allowed}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// The value given.
        value: f64,
        /// What it may be.
        allowed: &'static str,
    },
    /// A class is too small for what was asked.
    #[error("class '{class}' has {found} {unit}, too few for {purpose}; {remedy}")]
    TooFew {
        /// The class's name.
        class: String,
        /// How many it has.
        found: usize,
        /// What was counted: rows or groups.
        unit: &'static str,
        /// What they were needed for.
        purpose: String,
        /// What to do.
        remedy: String,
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
    #[error("{what} needs about {} of memory, and {} is allowed; {remedy}, or raise --max-memory", OverBudget::size(*needed), OverBudget::size(*allowed))]
    Memory {
        /// The largest thing to be held.
        what: String,
        /// The estimate, in bytes.
        needed: f64,
        /// The limit, in bytes.
        allowed: f64,
        /// What to do instead.
        remedy: &'static str,
    },
    /// A saved model cannot be used.
    #[error("not a usable Steelyard model ({0}); fit it again, or restore the file")]
    DamagedModel(String),
    /// A saved model comes from a later release.
    #[error("the model has format {0}, which is newer than this version reads; upgrade Steelyard")]
    NewerModel(u64),
    /// A [`Learner`](crate::Learner) failed.
    #[error("{0}")]
    Learner(String),
    /// The data was refused.
    #[error(transparent)]
    Data(#[from] steelyard_data::Error),
    /// The dissimilarities were refused.
    #[error(transparent)]
    Dissimilarity(#[from] steelyard_dissimilarity::Error),
    /// A computation could not be done.
    #[error(transparent)]
    Linalg(#[from] steelyard_linalg::Error),
    /// A model could not be fitted or applied.
    #[error(transparent)]
    Model(#[from] steelyard_discriminant::Error),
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
    /// A saved model is whole, but has a part that this version does not know.
    #[error("the model has a part that is newer than this version reads ({0}); upgrade Steelyard")]
    NewerRule(String),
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
    pub(crate) fn require(
        holds: bool,
        name: &'static str,
        value: f64,
        allowed: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Setting { name, value, allowed }) }
    }

    pub(crate) fn check_length(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found {
            return Ok(());
        }
        Err(steelyard_data::Error::Length { what, expected, found }.into())
    }
}
