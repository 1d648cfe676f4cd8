use std::sync::Arc;

use steelyard_trees::Forest;

use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training,
};
use crate::calibration::shift_by;
use crate::encoder::Encoding;
use crate::size::PASS_RATE;
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "forest",
        options: "[:trees=N][:balanced]",
        summary: "a random forest; balanced grows each tree on a balanced sample",
        examples: &["forest:trees=10", "forest:trees=10:balanced"],
    },
    build: |options| {
        let mut parameters = Forest::default();
        parameters.trees = options.count("trees", parameters.trees)?;
        parameters.balanced = options.flag("balanced")?;
        Ok(Arc::new(ForestModel(parameters)))
    },
};

/// The most numbers in one tree.
const NUMBERS_PER_TREE: f64 = 12_500.0;

#[derive(Debug, PartialEq)]
pub(super) struct ForestModel(Forest);

impl ForestModel {
    /// The small forest that is a member of the blend.
    pub(super) fn smooth() -> Self {
        let mut forest = Forest::default();
        (forest.trees, forest.smooth) = (50, true);
        Self(forest)
    }
}

impl Estimator for ForestModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Uncalibrated,
            takes_weights: true,
            takes_many_classes: true,
            balance: if self.0.balanced { Balance::BuiltIn } else { Balance::None },
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            can_be_monotone: false,
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::SparseColumns(Encoding::Codes)
    }

    fn memory(&self, size: Size) -> Memory {
        let growing = self.0.peak_bytes(size.rows as usize, size.columns as usize) / 8.0;
        Memory::working(growing)
            .and_lasting(2.0 * self.0.trees as f64 * NUMBERS_PER_TREE.min(4.0 * size.fitted))
    }

    fn seconds(&self, size: Size) -> f64 {
        self.0.trees as f64 * size.fitted * (10.0 * size.columns.sqrt() + 60.0) / PASS_RATE
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        let mut fit = training.fit_trees(|rows, seed| self.0.fit(rows, seed))?;
        if self.0.balanced {
            // Its votes assume equally likely classes; probabilities are moved back from that.
            fit.scorer = fit.scorer.calibrated(shift_by(training.log_prior()));
        }
        Ok(fit)
    }
}
