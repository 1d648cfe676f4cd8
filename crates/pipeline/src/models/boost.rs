use std::sync::Arc;

use steelyard_trees::Boost;

use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training, number,
};
use crate::encoder::Encoding;
use crate::size::PASS_RATE;
use crate::{Error, SpecHelp};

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

#[derive(Debug, Default, PartialEq)]
pub(super) struct BoostModel(Boost);

impl Estimator for BoostModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::CalibratedUnweighted,
            takes_weights: true,
            takes_many_classes: true,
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

    fn memory(&self, size: Size) -> Memory {
        let (rows, columns) = (size.rows as usize, size.columns as usize);
        let nodes =
            2.0 * self.0.trees as f64 * (self.0.leaves.unwrap_or(32) as f64).min(size.fitted);
        Memory::working(self.0.peak_bytes(rows, columns) / 8.0).and_lasting(4.0 * nodes)
    }

    fn seconds(&self, size: Size) -> f64 {
        let (cells, bins) =
            (size.fitted * size.columns, size.columns * size.fitted.sqrt().clamp(32.0, 255.0));
        self.0.trees as f64 * (cells + 25.0 * size.fitted + 20.0 * bins) / PASS_RATE
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        training.fit_trees(|rows, seed| self.0.fit(rows, seed))
    }
}
