//! What running the arms on a split gives.

use steelyard_pipeline::Notice;

use crate::bootstrap::KeptSplit;
use crate::classes::Judged;
use crate::test_rows::Values;
use crate::uncertainty::SplitFacts;
use crate::{Error, HeldOut, LearnedCut, Metric};

/// One arm on one split.
pub(super) struct Outcome {
    pub(super) values: Values,
    pub(super) uncorrected: Values,
    pub(super) held_out: Option<HeldOut>,
    pub(super) notices: Vec<Notice>,
    pub(super) rows: usize,
    pub(super) prototypes: Option<usize>,
    /// For two classes.
    pub(super) cut: Option<LearnedCut>,
    /// For many.
    pub(super) classes: Option<Judged>,
}

impl Outcome {
    pub(super) fn value(&self, metric: Metric) -> Option<f64> {
        self.values.iter().find(|(known, _)| *known == metric)?.1.as_ref().ok().copied()
    }
}

/// Every arm on one split.
pub(super) struct SplitOutcome {
    pub(super) facts: SplitFacts,
    /// `None` for an arm that was not tried.
    pub(super) arms: Vec<Option<Result<Outcome, Error>>>,
    pub(super) kept: Option<KeptSplit>,
}
