use std::sync::Arc;

use steelyard_data::Progress;
use steelyard_model::parts::Rule;

use super::boost::BoostModel;
use super::distance_ridge::DistanceRidge;
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training,
};
use crate::encoder::Encoding;
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "blend",
        options: "",
        summary: "the mean of the log-odds of boost and distance-ridge",
        examples: &["blend"],
    },
    build: |_| Ok(Arc::new(Blend)),
};

#[derive(Debug, PartialEq)]
struct Blend;

impl Blend {
    /// What the trees read, given the rows that are measured; and the numbers in a copy for them.
    fn for_trees(size: Size) -> (Size, f64) {
        let columns = match size.entries {
            _ if size.columns == 0.0 => return (DistanceRidge::default().space(size), 0.0),
            // Many levels are one column to a tree, but the zeros of a sparse table are written out.
            Some(entries) if size.exclusive > 0.0 => entries,
            _ => size.columns,
        };
        let copy = if size.entries.is_some() { size.rows * columns } else { 0.0 };
        (size.with_columns(columns), copy)
    }
}

impl Estimator for Blend {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::CalibratedUnweighted,
            takes_weights: true,
            takes_many_classes: true,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            complexity: Complexity::Blend,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Distances
    }

    fn memory(&self, size: Size) -> Memory {
        let (for_trees, copy) = Self::for_trees(size);
        let (trees, ridge) =
            (BoostModel::default().memory(for_trees), DistanceRidge::default().memory(size));
        Memory::working(ridge.working.max(trees.working + copy))
            .and_lasting(trees.lasting + ridge.lasting)
    }

    fn seconds(&self, size: Size) -> f64 {
        BoostModel::default().seconds(Self::for_trees(size).0)
            + DistanceRidge::default().seconds(size)
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        let ridge =
            Progress::part(0.5, || training.fit(Arc::new(DistanceRidge::default())))?.scorer;
        let boost = Arc::new(BoostModel::default());
        let trees = match training.representation().prototypes() {
            None => training.fit(boost)?,
            // The trees read the ridge's prototypes, so that no more dissimilarities are needed.
            Some(_) => training.represented_by(ridge.input.representation.clone()).fit(boost)?,
        };
        let members = vec![trees.scorer, ridge];
        Ok(training.fitted(Encoding::Codes, Rule::Mean { members, cut: 0.0 }))
    }
}
