use crate::{Remedy, Setting, Wording};

/// Things that make no sense together. Aims, models and methods are named as they were typed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Conflict {
    /// The space of features, and a matrix.
    MatrixHasNoFeatures,
    /// The space of features, and pruning prototypes.
    FeaturesHaveNoPrototypes,
    /// Resampling alone, and this method, which changes the model.
    ChangesNoRows(String),
    /// Synthetic rows, and a matrix.
    SyntheticRowsNeedFeatures,
    /// `threshold`, and this model, which has no probabilities.
    NoProbabilities(String),
    /// `threshold`, and this aim, whose cut has no closed form.
    NoClosedForm(String),
    /// `weight`, and this model, which takes no weights.
    NoWeights(String),
    /// Rows whose weights are not whole numbers, and this model, which takes no weights.
    FractionalWeights(String),
    /// `weight`, and this model, which weights the classes itself.
    AlreadyBalanced(String),
    /// Many classes, and this model, which is for two.
    ModelOfTwoClasses(String),
    /// Many classes, and this aim, which speaks of positives.
    AimOfTwoClasses(String),
    /// Many classes, and a share of positives.
    PrevalenceOfTwoClasses,
    /// A matrix of costs without the aim `costs`, or that aim without one.
    CostsAndAim,
    /// `forward`, and pruning rows.
    ChoosesOnlyPrototypes,
    /// `forward`, and `knn` in the direct space.
    PrototypesAreNoVoters,
    /// Monotone columns, and this model, which cannot promise that.
    NotMonotone(String),
}

impl Conflict {
    pub(super) fn in_words(&self, wording: &dyn Wording) -> String {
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
            Self::NotMonotone(model) => format!(
                "{model} cannot promise to be monotone here; use logistic, additive, boost or blend, on a table's features"
            ),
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
