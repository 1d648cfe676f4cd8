//! The crates' refusals as `ValueError`, in the words of the Python interface.

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// The crates' messages name the command line's flags. Longer phrases come first.
const WORDS: [(&str, &str); 16] = [
    ("use fit --method ", "give a classifier the method "),
    ("use --folds ", "use folds="),
    ("--space features", "space='features'"),
    ("--space dissimilarity", "space='dissimilarity'"),
    ("--space direct", "space='direct'"),
    ("--prune columns", "prune='columns'"),
    (", using --drop", ""),
    (" with --drop", ""),
    (", or raise --max-memory", ""),
    ("--positive", "pos_label"),
    ("--prevalence", "prevalence"),
    ("--holdout", "holdout"),
    ("--repeats", "repeats"),
    ("--folds", "folds"),
    ("--cost", "cost"),
    ("--seed", "random_state"),
];

pub(crate) fn reworded(message: &str) -> String {
    WORDS.iter().fold(message.to_owned(), |text, (flag, argument)| text.replace(flag, argument))
}

/// Why input was refused.
pub(crate) struct Refusal(pub(crate) String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl From<Refusal> for PyErr {
    fn from(refusal: Refusal) -> Self {
        PyValueError::new_err(reworded(&refusal.0))
    }
}
