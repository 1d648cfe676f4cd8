//! The scores that the bootstrap draws from.

use steelyard_model::ClassPredictions;

use crate::test_rows::TestRows;

/// What the bootstrap needs of one split.
pub(crate) struct KeptSplit {
    pub(crate) test: TestRows,
    pub(crate) fits: Vec<KeptFit>,
}

/// The scores of one fit, and the arms that share them.
pub(crate) struct KeptFit {
    pub(crate) scores: Vec<f64>,
    pub(crate) arms: Vec<KeptArm>,
}

pub(crate) struct KeptArm {
    /// Its place in the study.
    pub(crate) place: usize,
    pub(crate) cut: f64,
    /// As reported; `None` if it has none, or the bootstrap will not ask.
    pub(crate) log_odds: Option<Vec<f64>>,
    pub(crate) classes: Option<ClassPredictions>,
}
