use std::sync::Arc;

use steelyard_discriminant::{ClassKnn, Knn};
use steelyard_model::parts::{Kernel, Neighbours, Rule};

use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training,
};
use crate::encoder::Encoding;
use crate::problem::{NEGATIVE, POSITIVE};
use crate::size::{PASS_RATE, numbers_to_search};
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "knn",
        options: "[:k=1]",
        summary: "the vote of the nearest neighbours; no probabilities",
        examples: &["knn:k=3"],
    },
    build: |options| match options.count("k", 1)? {
        k if k % 2 == 1 => Ok(Arc::new(KnnModel { k })),
        _ => Err(options.error("k must be odd, so that no vote is tied")),
    },
};

#[derive(Debug, PartialEq)]
struct KnnModel {
    k: usize,
}

impl Estimator for KnnModel {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Absent,
            takes_weights: false,
            takes_many_classes: true,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            can_be_monotone: false,
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Neighbours
    }

    fn memory(&self, size: Size) -> Memory {
        let saved = size.numbers_per_row() + 8.0;
        let search =
            if size.is_tested { numbers_to_search(size) + 2.0 * self.k as f64 } else { 0.0 };
        let held = Memory::working(size.fitted * saved.max(search)).and_lasting(2.0 * size.fitted);
        Memory { asks_for_gram: size.is_tested, ..held }
    }

    fn seconds(&self, size: Size) -> f64 {
        size.fitted * size.cells_per_row() / PASS_RATE
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        let mut rows = training.rows();
        rows.retain(|row| training.representation().can_be_neighbour(row.index));
        // Weights are whole numbers here: other ones are refused before any fit.
        let votes = |class: usize| {
            rows.iter()
                .filter(move |row| row.class == class)
                .map(|row| (row.index, row.weight as usize))
        };
        let encoding = Encoding::ForDistances;
        if training.has_one_score() {
            let knn = Knn::fit(self.k, votes(POSITIVE), votes(NEGATIVE))
                .map_err(|cause| training.with_names(cause.into(), encoding))?;
            return Ok(training.fitted(encoding, Rule::Neighbours(Neighbours::in_split(knn))));
        }
        let mut classes = training.sample.present_classes();
        classes.retain(|&class| votes(class).next().is_some());
        let voters = classes.iter().map(|&class| votes(class).collect()).collect();
        let kernel = Kernel::Neighbours(Neighbours::in_split(ClassKnn::fit(self.k, voters)?));
        Ok(training.fitted(encoding, training.rule_for(classes, kernel)))
    }
}
