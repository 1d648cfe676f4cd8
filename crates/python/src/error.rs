//! The crates' refusals as `ValueError`, in the words of the Python interface.

use std::any::Any;

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use steelyard::pipeline::{self, Remedy, Setting, Wording};

/// Settings as keyword arguments.
#[derive(Debug)]
pub(crate) struct Keywords;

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
                "use logistic, knn or distance-ridge, which keep sparse rows sparse"
            }
            Remedy::FewerRows => "use fewer rows, or a simpler model or method",
            Remedy::FewerRepeats => "use fewer repeats; past 100 little changes",
            Remedy::FewerNeighbours => "use a smaller k",
            Remedy::AnotherClass => "gather more, or choose another class with pos_label",
            Remedy::FixedSettings => {
                "use a model and method that tune nothing, such as logistic or boost with threshold"
            }
            Remedy::SimplerModel => "add rows, or use lda",
            _ => "",
        }
    }
}

/// Why input was refused.
pub(crate) struct BadInput(pub(crate) String);

impl<E: std::error::Error + 'static> From<E> for BadInput {
    fn from(error: E) -> Self {
        let any: &dyn Any = &error;
        Self(
            match (any.downcast_ref::<steelyard::Error>(), any.downcast_ref::<pipeline::Error>()) {
                (Some(of_job), _) => of_job.in_words(&Keywords),
                (_, Some(of_pipeline)) => of_pipeline.in_words(&Keywords),
                (None, None) => error.to_string(),
            },
        )
    }
}

impl From<BadInput> for PyErr {
    fn from(bad_input: BadInput) -> Self {
        PyValueError::new_err(bad_input.0)
    }
}
