use std::sync::Arc;

use super::boost::BoostModel;
use super::distance_ridge::DistanceRidge;
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
};
use crate::encoder::Encoding;
use crate::memory::Size;
use crate::scorer::Rule;
use crate::{Refusal, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "blend",
        options: "",
        summary: "the mean of the log-odds of boost and distance-ridge",
        examples: &["blend"],
    },
    build: |_| Ok(Arc::new(Blend)),
};

#[derive(Debug)]
struct Blend;

impl Estimator for Blend {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            balance: Balance::Partial,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            complexity: Complexity::Blend,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Distances
    }

    fn numbers_held(&self, size: Size) -> f64 {
        BoostModel::default().numbers_held(size) + DistanceRidge::default().numbers_held(size)
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        let ridge = training.fit(&DistanceRidge::default())?.scorer;
        let trees = match training.representation().prototypes() {
            None => training.fit(&BoostModel::default())?,
            // The trees read the ridge's prototypes, so that no more dissimilarities are needed.
            Some(_) => training
                .represented_by(ridge.input.representation.clone())
                .fit(&BoostModel::default())?,
        };
        let members = vec![trees.scorer, ridge];
        Ok(training.fitted(Encoding::Codes, Rule::Mean { members, cut: 0.0 }))
    }
}
