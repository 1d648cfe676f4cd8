//! Errors as data, which an interface puts into its own words.

use steelyard_data::OverBudget;

use crate::{Aim, CommandLine, Error, Remedy, Setting, Wording};

/// Why work could not be done. It names no flag; [`in_words`](Self::in_words) does that.
///
/// It converts to an [`Error`], whose messages are the command line's.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Refusal {
    /// A number is out of range.
    #[non_exhaustive]
    OutOfRange {
        /// The setting.
        setting: Setting,
        /// The value given.
        value: f64,
        /// What it may be.
        allowed: &'static str,
    },
    /// Things were asked for that make no sense together.
    Conflict(Conflict),
    /// A class is too small for what was asked.
    #[non_exhaustive]
    TooFew {
        /// The class's name.
        class: String,
        /// How many it has.
        found: usize,
        /// What was counted, such as rows or groups.
        unit: &'static str,
        /// What they were needed for.
        purpose: String,
        /// What to do; `None` if `found` folds would do.
        remedy: Option<Remedy>,
    },
    /// The work would need more memory than is allowed.
    Memory(OverBudget, Remedy),
    /// A cause that reads the same in every interface.
    Other(Error),
}

/// Things that make no sense together. Models and methods are named as they were typed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Conflict {
    /// The space of features, and a matrix.
    MatrixHasNoFeatures,
    /// The space of features, and pruning prototypes.
    FeaturesHaveNoPrototypes,
    /// A cost, and another aim.
    TwoAims,
    /// Resampling alone, and this method, which changes the model.
    ChangesNoRows(String),
    /// Synthetic rows, and a matrix.
    SyntheticRowsNeedFeatures,
    /// `threshold`, and this model, which has no probabilities.
    NoProbabilities(String),
    /// `threshold`, and this aim, whose cut has no closed form.
    NoClosedForm(Aim),
    /// `weight`, and this model, which takes no weights.
    NoWeights(String),
    /// Rows whose weights are not whole numbers, and this model, which takes no weights.
    FractionalWeights(String),
    /// `weight`, and this model, which weights the classes itself.
    AlreadyBalanced(String),
    /// Many classes, and this model, which is for two.
    ModelOfTwoClasses(String),
    /// Many classes, and this aim, which speaks of positives.
    AimOfTwoClasses(Aim),
    /// Many classes, and a share of positives.
    PrevalenceOfTwoClasses,
    /// A matrix of costs without the aim [`Aim::Costs`], or that aim without one.
    CostsAndAim,
    /// `forward`, and pruning rows.
    ChoosesOnlyPrototypes,
    /// `forward`, and `knn` in the direct space.
    PrototypesAreNoVoters,
}

impl Conflict {
    fn in_words(&self, wording: &dyn Wording) -> String {
        let space = |name: &str| wording.with_value(Setting::Space, name);
        match self {
            Self::MatrixHasNoFeatures => {
                format!(
                    "a matrix has no features; use {} or {}",
                    space("dissimilarity"),
                    space("direct")
                )
            }
            Self::FeaturesHaveNoPrototypes => {
                format!(
                    "{} has no columns to prune; use {}",
                    space("features"),
                    space("dissimilarity")
                )
            }
            Self::ChoosesOnlyPrototypes => format!(
                "forward chooses prototypes, and not training rows; add {}",
                wording.with_value(Setting::Prune, "columns")
            ),
            Self::PrototypesAreNoVoters => format!(
                "with {}, knn votes among the prototypes, and those of forward may all be of one class; use kcentres or hart, or {}",
                space("direct"),
                space("dissimilarity")
            ),
            Self::TwoAims => {
                let [cost, aim] = [Setting::Cost, Setting::Aim].map(|one| wording.setting(one));
                format!("{cost} is an aim too; give either it or {aim}")
            }
            Self::ChangesNoRows(method) => format!(
                "weight, threshold, tuned, calibrate and bag change the model and not the rows; use {}, or resample with over or under",
                wording.with_value(Setting::Method, method)
            ),
            Self::SyntheticRowsNeedFeatures => {
                "synthetic rows need features, and a matrix has none; use over or weight".into()
            }
            Self::NoProbabilities(model) => format!(
                "threshold needs probabilities, which {model} does not have; use tuned, or calibrate+threshold"
            ),
            Self::ModelOfTwoClasses(model) if model.contains("prior") => format!(
                "the prior of {model} is the share of one of two classes; for many, leave it out and use threshold or weight"
            ),
            Self::ModelOfTwoClasses(model) => format!(
                "{model} is for two classes; use another model, such as lda, or set one class against the rest with {}",
                wording.setting(Setting::Positive)
            ),
            Self::AimOfTwoClasses(aim) => format!(
                "the aim {aim} is for a positive class; for many classes, {} may be balanced-accuracy, error, f1, mcc, auc, average-precision or brier{}",
                wording.setting(Setting::Aim),
                match wording.remedy(Remedy::CostMatrix) {
                    "" => String::new(),
                    costs => format!(", or {costs}"),
                }
            ),
            Self::PrevalenceOfTwoClasses => format!(
                "{} is the share of one of two classes; for many, leave it out, and weight the rows instead",
                wording.setting(Setting::Prevalence)
            ),
            Self::CostsAndAim => {
                "a matrix of costs and the aim costs go together; give both or neither".into()
            }
            Self::NoClosedForm(aim) => {
                format!("no formula gives the cut for {aim}, so threshold cannot; use tuned")
            }
            Self::NoWeights(model) => format!("{model} cannot use weights; use tuned or under"),
            Self::FractionalWeights(model) => format!(
                "{model} can take the rows' weights only as copies, and some are not whole numbers; round them, or use another model"
            ),
            Self::AlreadyBalanced(model) => {
                format!(
                    "{model} balances the classes itself, so weight would change nothing; leave it out"
                )
            }
        }
    }
}

impl Refusal {
    /// The message, with settings and remedies as an interface words them.
    pub fn in_words(&self, wording: &dyn Wording) -> String {
        let Self::Memory(excess, remedy) = self else { return self.as_error(wording).to_string() };
        match [*remedy, Remedy::MoreMemory].map(|remedy| wording.remedy(remedy)) {
            [remedy, ""] => format!("{excess}; {remedy}"),
            [remedy, more] => format!("{excess}; {remedy}, or {more}"),
        }
    }

    fn as_error(&self, wording: &dyn Wording) -> Error {
        match self.clone() {
            Self::OutOfRange { setting, value, allowed } => {
                Error::Setting { name: wording.setting(setting), value, allowed }
            }
            Self::Conflict(conflict) => Error::Unsuited(conflict.in_words(wording)),
            Self::TooFew { class, found, unit, purpose, remedy } => {
                let fewer_folds = wording.with_value(Setting::Folds, &found.to_string());
                let remedy = match remedy {
                    Some(remedy) => wording.remedy(remedy).to_owned(),
                    None => format!("use {fewer_folds}, or gather more"),
                };
                Error::TooFew { class, found, unit, purpose, remedy }
            }
            Self::Memory(OverBudget { what, needed, allowed, .. }, remedy) => {
                Error::Memory { what, needed, allowed, remedy: wording.remedy(remedy) }
            }
            Self::Other(error) => error,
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

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.in_words(&CommandLine))
    }
}

impl std::error::Error for Refusal {}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        refusal.as_error(&CommandLine)
    }
}

impl From<Conflict> for Refusal {
    fn from(conflict: Conflict) -> Self {
        Self::Conflict(conflict)
    }
}

macro_rules! other_causes {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Refusal {
            fn from(cause: $cause) -> Self {
                Self::Other(cause.into())
            }
        }
    )*};
}

other_causes!(
    Error,
    steelyard_data::Error,
    steelyard_discriminant::Error,
    steelyard_dissimilarity::Error,
    steelyard_linalg::Error,
    steelyard_metrics::Undefined,
    steelyard_oversample::Error,
    steelyard_select::Error,
    steelyard_trees::Error
);
