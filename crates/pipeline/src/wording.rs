//! The words that differ between the command line and other interfaces.

/// Something that a user sets, and that a message may name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// [`Settings::aim`](crate::Settings::aim).
    Aim,
    /// The cost of a missed positive.
    Cost,
    /// [`Settings::prevalence`](crate::Settings::prevalence).
    Prevalence,
    /// [`Settings::space`](crate::Settings::space).
    Space,
    /// The number of folds.
    Folds,
    /// The share that is held out.
    Holdout,
    /// The number of repeats.
    Repeats,
    /// The method of a single fit.
    Method,
    /// The class that is set against the rest.
    Positive,
    /// [`Settings::prune`](crate::Settings::prune).
    Prune,
    /// [`Settings::min_rows`](crate::Settings::min_rows).
    MinRows,
}

/// What a user can do about an error or a notice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Prune the prototypes to a few.
    FewPrototypes,
    /// Let selectors read the dissimilarities themselves.
    DirectSpace,
    /// Leave out columns with many categories.
    FewerCategories,
    /// Use a model that suits many columns.
    NarrowerModel,
    /// Search for fewer neighbours.
    FewerNeighbours,
    /// Allow more memory.
    MoreMemory,
    /// Gather more rows, or make another class the positive one.
    AnotherClass,
    /// Give the settings that would have been tuned.
    FixedSettings,
    /// Add rows, or use a model that needs fewer.
    SimplerModel,
    /// Split at random, and not by time.
    NoTimeOrder,
    /// Use a model that keeps sparse rows sparse.
    SparseModel,
    /// Work on fewer rows.
    FewerRows,
    /// Split fewer times.
    FewerRepeats,
    /// Give `fisher` a ridge.
    Ridge,
    /// Give the cost of each mistake.
    CostMatrix,
}

/// How an interface names its settings and words its remedies.
pub trait Wording: std::fmt::Debug + Sync {
    /// A setting's name, such as `--folds`.
    fn setting(&self, setting: Setting) -> &'static str;

    /// A setting with a value, such as `--folds 3`.
    fn with_value(&self, setting: Setting, value: &str) -> String;

    /// A remedy as a clause; empty if this interface does not offer it.
    fn remedy(&self, remedy: Remedy) -> &'static str;
}

/// The words of the `steelyard` command, which are also those of [`Error`](crate::Error).
#[derive(Debug, Clone, Copy)]
pub struct CommandLine;

impl Default for &'static dyn Wording {
    fn default() -> Self {
        &CommandLine
    }
}

impl Wording for CommandLine {
    fn setting(&self, setting: Setting) -> &'static str {
        match setting {
            Setting::Aim => "--aim",
            Setting::Cost => "--cost",
            Setting::Prevalence => "--prevalence",
            Setting::Space => "--space",
            Setting::Prune => "--prune",
            Setting::MinRows => "--min-rows",
            Setting::Folds => "--folds",
            Setting::Holdout => "--holdout",
            Setting::Repeats => "--repeats",
            Setting::Method => "fit --method",
            Setting::Positive => "--positive",
        }
    }

    fn with_value(&self, setting: Setting, value: &str) -> String {
        format!("{} {value}", self.setting(setting))
    }

    fn remedy(&self, remedy: Remedy) -> &'static str {
        match remedy {
            Remedy::FewPrototypes => {
                "use a small representation set, as by the method forward:n=50 or kcentres:n=200 with --prune columns, or the model distance-ridge"
            }
            Remedy::DirectSpace => {
                "use --space direct, where selectors read the entries themselves"
            }
            Remedy::FewerCategories => {
                "for categories of many levels use logistic or boost, or leave out such columns, using --drop"
            }
            Remedy::SparseModel => {
                "use logistic, knn or distance-ridge, which keep sparse rows sparse"
            }
            Remedy::FewerRows => "use fewer rows, or a simpler model or method",
            Remedy::FewerRepeats => "use fewer --repeats; past 100 little changes",
            Remedy::CostMatrix => "give the cost of each mistake with --costs",
            Remedy::Ridge => "use fisher:ridge=auto",
            Remedy::NarrowerModel => "use diagonal-lda, lda or logistic, or fewer columns",
            Remedy::FewerNeighbours => "use a smaller k",
            Remedy::MoreMemory => "raise --max-memory",
            Remedy::AnotherClass => "gather more, or choose another class with --positive",
            Remedy::FixedSettings => {
                "use a model and method that tune nothing, such as logistic or boost with threshold"
            }
            Remedy::SimplerModel => "add rows, or use lda",
            Remedy::NoTimeOrder => "gather rows over a longer time, or leave out --time",
        }
    }
}
