use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use steelyard_dissimilarity::{Dissimilarities, Neighbour, TieOrder, nearest};

use crate::Error;

/// The k-nearest-neighbour rule on any source of dissimilarities.
///
/// The score is the distance to the m-th nearest negative less that to the m-th nearest positive,
/// with m = (k + 1)/2, so its sign is the vote. Where the two are equal, the tie order decides,
/// and the score is the smallest normal number of the winner's sign.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Knn {
    k: usize,
    /// The objects of each class, with their numbers of copies.
    positives: BTreeMap<usize, usize>,
    negatives: BTreeMap<usize, usize>,
}

impl Knn {
    /// Remembers each class's objects, each with its number of copies.
    ///
    /// # Errors
    /// If `k` is even, or a class has fewer than (k + 1)/2 rows.
    pub fn fit(
        k: usize,
        positives: impl IntoIterator<Item = (usize, usize)>,
        negatives: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        let model = Self { k, positives: counted(positives), negatives: counted(negatives) };
        model.check()?;
        Ok(model)
    }

    fn check(&self) -> Result<(), Error> {
        Error::require(self.k % 2 == 1, "k", self.k as f64, "odd, so that no vote is tied")?;
        for (positive, class) in [(true, &self.positives), (false, &self.negatives)] {
            let found = class.values().fold(0_usize, |sum, &copies| sum.saturating_add(copies));
            if found < self.k.div_ceil(2) {
                return Err(Error::TooFewRows {
                    positive,
                    found: found as f64,
                    needed: self.k.div_ceil(2),
                });
            }
        }
        Ok(())
    }

    /// The objects that it remembers, in ascending order, and the same model with each replaced
    /// by its place among them.
    pub fn compacted(&self) -> (Vec<usize>, Self) {
        let mut objects: Vec<usize> =
            self.positives.keys().chain(self.negatives.keys()).copied().collect();
        objects.sort_unstable();
        let [positives, negatives] = [&self.positives, &self.negatives].map(|class| {
            class
                .iter()
                .map(|(object, &copies)| (objects.partition_point(|other| other < object), copies))
                .collect()
        });
        (objects, Self { k: self.k, positives, negatives })
    }

    /// The score of each of `queries`, which are objects of the same source as the training rows.
    ///
    /// # Errors
    /// If an object is out of range.
    pub fn scores(
        &self,
        source: &dyn Dissimilarities,
        ties: &TieOrder,
        queries: &[usize],
    ) -> Result<Vec<f64>, Error> {
        self.check()?;
        let majority = self.k.div_ceil(2);
        let deciding = |class: &BTreeMap<usize, usize>| -> Result<Vec<Neighbour>, Error> {
            let found = nearest(
                source,
                queries,
                &class.keys().copied().collect::<Vec<_>>(),
                majority,
                ties,
            )?;
            let has_copies = class.values().any(|&copies| copies != 1);
            let deciding = |place: usize| {
                let mut votes = 0_usize;
                let reached = found.of(place).iter().find(|neighbour| {
                    votes =
                        votes.saturating_add(if has_copies { class[&neighbour.object] } else { 1 });
                    votes >= majority
                });
                reached.copied().ok_or(Error::NotFinite)
            };
            (0..queries.len()).map(deciding).collect()
        };
        let score = |(positive, negative): (Neighbour, Neighbour)| match negative.distance
            - positive.distance
        {
            0.0 if positive.is_closer_than(&negative) => f64::MIN_POSITIVE,
            0.0 => -f64::MIN_POSITIVE,
            margin => margin,
        };
        Ok(deciding(&self.positives)?
            .into_iter()
            .zip(deciding(&self.negatives)?)
            .map(score)
            .collect())
    }
}

fn counted(objects: impl IntoIterator<Item = (usize, usize)>) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    for (object, copies) in objects.into_iter().filter(|entry| entry.1 > 0) {
        *counts.entry(object).or_default() += copies;
    }
    counts
}
