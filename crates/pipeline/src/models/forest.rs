use std::sync::Arc;

use steelyard_metrics::{LogisticLine, Softmax};
use steelyard_trees::Forest;

use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
};
use crate::encoder::Encoding;
use crate::memory::Held;
use crate::plan::Size;
use crate::work::PASS_RATE;
use crate::{Refusal, SpecHelp};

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

#[derive(Debug)]
struct ForestModel(Forest);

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
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Codes)
    }

    fn numbers_held(&self, size: Size) -> Held {
        let growing = self.0.peak_bytes(size.rows as usize, size.columns as usize) / 8.0;
        Held::working(growing)
            .and_lasting(2.0 * self.0.trees as f64 * NUMBERS_PER_TREE.min(4.0 * size.fitted))
    }

    fn seconds(&self, size: Size) -> f64 {
        self.0.trees as f64 * size.fitted * (10.0 * size.columns.sqrt() + 60.0) / PASS_RATE
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        let mut fit = training.fit_trees(|rows, seed| self.0.fit(rows, seed))?;
        if self.0.balanced {
            // Its votes assume equally likely classes; probabilities are moved back from that.
            let prior = training.log_prior();
            fit.scorer = match training.sample.is_multiclass() {
                true => fit.scorer.with_softmax(Softmax::shift(prior.0)),
                false => {
                    fit.scorer.calibrated(LogisticLine { intercept: prior.log_odds(), slope: 1.0 })
                }
            };
        }
        Ok(fit)
    }
}
