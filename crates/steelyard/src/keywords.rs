use steelyard_pipeline::{Remedy, Setting, Wording};

use crate::Error;

/// The flags that messages name, each with the argument that stands for it. Longer ones come first.
const ARGUMENTS: [(&str, &str); 10] = [
    (
        "; name the column of classes with --label or, if this is it, the rare class with --positive",
        "; check the labels, or name the rare class with pos_label",
    ),
    (
        "; name the column of classes with --label, or merge them",
        "; check the labels, or merge them",
    ),
    (", or name another column with --label", ""),
    ("; for many, give --costs or --weight", "; for many, give sample_weight"),
    ("--positive", "pos_label"),
    ("--prevalence", "prevalence"),
    ("--cost ", "cost "),
    ("--scale zscore", "scale='zscore'"),
    ("--min-rows", "min_rows"),
    ("--time", "time"),
];

/// Messages in the words of Python and R, whose arguments have the same names.
#[derive(Debug)]
pub struct Keywords;

impl Keywords {
    /// An error's message.
    pub fn message(error: &Error) -> String {
        Self::reworded(&error.in_words(&Self))
    }

    /// A message or a notice, with arguments in place of the command's flags.
    pub fn reworded(text: &str) -> String {
        ARGUMENTS
            .iter()
            .fold(text.to_owned(), |text, (flag, argument)| text.replace(flag, argument))
    }
}

impl Wording for Keywords {
    fn setting(&self, setting: Setting) -> &'static str {
        match setting {
            Setting::Aim => "aim",
            Setting::Cost => "cost",
            Setting::Prevalence => "prevalence",
            Setting::Space => "space",
            Setting::Positive => "pos_label",
            Setting::Prune => "prune",
            Setting::MinRows => "min_rows",
            Setting::Folds => "folds",
            Setting::Holdout => "holdout",
            Setting::Repeats => "repeats",
            Setting::Method => "a classifier with method",
            _ => "a setting",
        }
    }

    fn with_value(&self, setting: Setting, value: &str) -> String {
        let quote = if value.parse::<f64>().is_ok() { "" } else { "'" };
        format!("{}={quote}{value}{quote}", self.setting(setting))
    }

    fn remedy(&self, remedy: Remedy) -> &'static str {
        match remedy {
            Remedy::FewPrototypes => {
                "use a small representation set, as by the method forward:n=50 or kcentres:n=200 with prune='columns'"
            }
            Remedy::DirectSpace => {
                "use space='direct', where selectors read the entries themselves"
            }
            Remedy::FewerCategories => "leave out columns with many categories",
            Remedy::Ridge => "use fisher:ridge=auto",
            Remedy::NarrowerModel => "use diagonal-lda, lda or logistic, or fewer columns",
            Remedy::SparseModel => {
                "use logistic, boost, knn or distance-ridge, which keep sparse rows sparse"
            }
            Remedy::FewerRows => "use fewer rows, or a simpler model or method",
            Remedy::FewerRepeats => "use fewer repeats; past 100 little changes",
            Remedy::FewerNeighbours => "use a smaller k",
            Remedy::AnotherClass => "gather more, or choose another class with pos_label",
            Remedy::FixedSettings => {
                "use a model and method that tune nothing, such as logistic or boost with threshold"
            }
            Remedy::CostMatrix => "choose another aim",
            Remedy::SimplerModel => "add rows, or use lda",
            Remedy::NoTimeOrder => "add rows, use fewer folds, or leave out time",
            _ => "use fewer rows or columns",
        }
    }
}
