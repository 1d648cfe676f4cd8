use std::sync::Arc;

use steelyard_trees::{Boost, peak_bytes};

use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
};
use crate::encoder::Encoding;
use crate::memory::Size;
use crate::spec::number;
use crate::{Refusal, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "boost",
        options: "[:trees=N][:rate=X][:leaves=N]",
        summary: "gradient-boosted trees",
        examples: &["boost:trees=20"],
    },
    build: |options| {
        let mut parameters = Boost::default();
        parameters.trees = options.count("trees", parameters.trees)?;
        let is_rate = number(|rate| rate > 0.0 && rate <= 1.0);
        parameters.rate = options.value("rate", "above 0, up to 1", is_rate)?;
        let is_leaves = |text: &str| text.parse().ok().filter(|leaves| (2..=4096).contains(leaves));
        parameters.leaves = options.value("leaves", "a whole number from 2 to 4096", is_leaves)?;
        Ok(Arc::new(BoostModel(parameters)))
    },
};

#[derive(Debug, Default)]
pub(super) struct BoostModel(Boost);

impl Estimator for BoostModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Columns(Encoding::Codes)
    }

    fn numbers_held(&self, size: Size) -> f64 {
        peak_bytes(size.rows as usize, size.columns as usize) as f64 / 8.0
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        training.fit_trees(|rows, seed| self.0.fit(rows, seed))
    }
}
