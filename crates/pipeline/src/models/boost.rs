use std::rc::Rc;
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
        summary: "gradient-boosted trees, which find their own size",
        examples: &["boost:trees=20"],
    },
    build: |options| {
        let mut parameters = Boost::default();
        // No count is 0, so that stands for none.
        parameters.trees = Some(options.count("trees", 0)?).filter(|&trees| trees > 0);
        let is_rate = number(|rate| rate > 0.0 && rate <= 1.0);
        parameters.rate = options.value("rate", "above 0, up to 1", is_rate)?;
        let is_leaves = |text: &str| text.parse().ok().filter(|leaves| (2..=4096).contains(leaves));
        parameters.leaves = options.value("leaves", "a whole number from 2 to 4096", is_leaves)?;
        Ok(Arc::new(BoostModel(parameters)))
    },
};

#[derive(Debug, Default, PartialEq)]
pub(super) struct BoostModel(Boost);

impl BoostModel {
    /// About how many trees are grown, in the trials too.
    fn trees(&self, size: Size) -> f64 {
        self.0.trees.map_or(if size.fitted < 2000.0 { 200.0 } else { 500.0 }, |trees| trees as f64)
    }

    /// The size that it has found on these rows as they are, if it has been fitted on them.
    fn known_size(&self, training: &Training<'_, '_>) -> Option<Boost> {
        let sizes = training.shared.boost_sizes.borrow();
        let found = sizes.iter().find(|(sample, given, _)| {
            sample.as_ptr() == Rc::as_ptr(&training.sample) && *given == self.0
        });
        found.map(|(.., size)| *size)
    }
}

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
            can_be_monotone: true,
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::SparseColumns(Encoding::Codes)
    }

    fn memory(&self, size: Size) -> Memory {
        let (rows, columns) = (size.rows as usize, size.columns as usize);
        let nodes = 2.0 * self.trees(size) * (self.0.leaves.unwrap_or(32) as f64).min(size.fitted);
        let working = match size.entries {
            // Two copies of the codes, and a histogram for each leaf.
            Some(entries) => size.rows * (4.0 * entries + 16.0) + 300.0 * size.columns,
            None => self.0.peak_bytes(rows, columns) / 8.0,
        };
        Memory::working(working).and_lasting(4.0 * nodes)
    }

    fn seconds(&self, size: Size) -> f64 {
        let bins_of_column = size.entries.map_or(size.fitted.sqrt().clamp(32.0, 255.0), |_| 4.0);
        let (cells, bins) = (size.fitted * size.cells_per_row(), size.columns * bins_of_column);
        self.trees(size) * (cells + 25.0 * size.fitted + 20.0 * bins) / PASS_RATE
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        if training.is_balanced && self.0.trees.is_none() {
            // Weights change no row, so the trees keep the size that suits the rows as they are.
            if self.known_size(training).is_none() {
                self.fit(&Training::new(training.shared, training.sample.clone(), training.seed))?;
            }
            let sized = self.known_size(training).unwrap_or(self.0);
            return training.fit_trees(|rows, seed| sized.fit(rows, seed));
        }
        training.fit_trees(|rows, seed| {
            let (ensemble, sized) = self.0.fit_and_size(rows, seed)?;
            training.shared.boost_sizes.borrow_mut().push((
                Rc::downgrade(&training.sample),
                self.0,
                sized,
            ));
            Ok(ensemble)
        })
    }
}
