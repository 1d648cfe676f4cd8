use std::sync::Arc;

use steelyard_data::Progress;
use steelyard_model::parts::{Rule, Scorer};

use super::additive::AdditiveModel;
use super::boost::BoostModel;
use super::distance_ridge::DistanceRidge;
use super::forest::ForestModel;
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training,
};
use crate::encoder::Encoding;
use crate::representation::View;
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "blend",
        options: "",
        summary: "a mean of boost, additive, a forest and, on small tables, distance-ridge",
        examples: &["blend"],
    },
    build: |_| Ok(Arc::new(Blend)),
};

/// On a dense table of more rows than this, distances add nothing to trees and curves, and cost the most.
pub const MOST_ROWS_FOR_DISTANCES: usize = 5000;

#[derive(Debug, PartialEq)]
struct Blend;

/// A model with its share of the mean.
type Member = (Arc<dyn Estimator>, f64);

/// The members for so many `rows`, which have these `dense_features` unless they are sparse or are
/// dissimilarities. The trees come first, and any distances last.
fn members(rows: f64, dense_features: Option<f64>, is_monotone: bool) -> Vec<Member> {
    let [boost, additive, forest, ridge]: [Arc<dyn Estimator>; 4] = [
        Arc::new(BoostModel::default()),
        Arc::new(AdditiveModel),
        Arc::new(ForestModel::smooth()),
        Arc::new(DistanceRidge::default()),
    ];
    match dense_features.filter(|&columns| columns <= rows) {
        _ if is_monotone => vec![(boost, 0.7), (additive, 0.3)],
        None => vec![(boost, 0.5), (ridge, 0.5)],
        Some(_) if rows > MOST_ROWS_FOR_DISTANCES as f64 => {
            vec![(boost, 0.6), (additive, 0.15), (forest, 0.25)]
        }
        Some(_) => vec![(boost, 0.5), (additive, 0.1), (forest, 0.2), (ridge, 0.2)],
    }
}

/// Each member with the size of what it reads, given that of the rows that are measured.
fn sized_members(size: Size) -> impl Iterator<Item = (Arc<dyn Estimator>, Size)> {
    let for_trees = match size.dense_features {
        Some(columns) => size.with_columns(columns),
        None if size.entries.is_some() => size,
        None => DistanceRidge::default().space(size),
    };
    members(size.rows, size.dense_features, false).into_iter().map(move |(member, _)| {
        let read = if member.reads() == Reads::Distances { size } else { for_trees };
        (member, read)
    })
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
            can_be_monotone: true,
            complexity: Complexity::Blend,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Distances
    }

    fn memory(&self, size: Size) -> Memory {
        let each: Vec<Memory> =
            sized_members(size).map(|(member, size)| member.memory(size)).collect();
        Memory::working(each.iter().map(|one| one.working).fold(0.0, f64::max))
            .and_lasting(each.iter().map(|one| one.lasting).sum())
    }

    fn seconds(&self, size: Size) -> f64 {
        sized_members(size).map(|(member, size)| member.seconds(size)).sum()
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        let context = training.sample.objects().context;
        // The problem's rows decide, so that every split has the members that the final fit has.
        let rows = (context.problem.rows() - context.problem.test_rows) as f64;
        let chosen = members(
            rows,
            context.dense_features().map(|columns| columns as f64),
            context.problem.is_monotone(),
        );
        let mut members: Vec<Scorer<View<'a>>> = Vec::new();
        for (index, (member, _)) in chosen.iter().enumerate().rev() {
            let fit = || match members
                .last()
                .filter(|_| training.representation().prototypes().is_some())
            {
                // The trees read the ridge's prototypes, so that no more dissimilarities are needed.
                Some(ridge) => {
                    training.represented_by(ridge.input.representation.clone()).fit(member.clone())
                }
                None => training.fit(member.clone()),
            };
            members.insert(0, Progress::part(if index == 0 { 1.0 } else { 0.2 }, fit)?.scorer);
        }
        let weights = chosen.iter().map(|(_, share)| *share).collect();
        Ok(training.fitted(Encoding::Codes, Rule::Mean { members, cut: 0.0, weights }))
    }
}
