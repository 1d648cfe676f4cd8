use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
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
    positives: Members,
    negatives: Members,
}

/// The objects of one class in ascending order, with their numbers of copies. It is saved as a map.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "BTreeMap<usize, usize>")]
pub(crate) struct Members {
    pub(crate) objects: Vec<usize>,
    copies: Vec<usize>,
    /// The sum of the copies.
    pub(crate) size: usize,
}

impl From<BTreeMap<usize, usize>> for Members {
    fn from(map: BTreeMap<usize, usize>) -> Self {
        Self::counted(map)
    }
}

impl Serialize for Members {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.objects.iter().zip(&self.copies))
    }
}

impl Members {
    pub(crate) fn counted(objects: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut entries: Vec<_> = objects.into_iter().filter(|&(_, copies)| copies > 0).collect();
        entries.sort_unstable();
        let total = |run: &[(usize, usize)]| {
            run.iter().fold(0_usize, |sum, entry| sum.saturating_add(entry.1))
        };
        let runs = entries.chunk_by(|a, b| a.0 == b.0);
        let (objects, copies) = runs.map(|run| (run[0].0, total(run))).unzip();
        Self { objects, copies, size: total(&entries) }
    }

    /// The same members, each replaced by its place among `all`.
    pub(crate) fn placed_among(&self, all: &[usize]) -> Self {
        let place = |object: &usize| all.partition_point(|other| other < object);
        Self { objects: self.objects.iter().map(place).collect(), ..self.clone() }
    }

    pub(crate) fn copies_of(&self, object: usize) -> usize {
        if self.size == self.objects.len() {
            return 1;
        }
        self.objects.binary_search(&object).map_or(0, |place| self.copies[place])
    }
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
        let model = Self {
            k,
            positives: Members::counted(positives),
            negatives: Members::counted(negatives),
        };
        model.check()?;
        Ok(model)
    }

    fn check(&self) -> Result<(), Error> {
        Error::require(self.k % 2 == 1, "k", self.k as f64, "odd, so that no vote is tied")?;
        for (positive, class) in [(true, &self.positives), (false, &self.negatives)] {
            let found = class.size;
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
        let mut objects = [&self.positives.objects[..], &self.negatives.objects].concat();
        objects.sort_unstable();
        let [positives, negatives] =
            [&self.positives, &self.negatives].map(|class| class.placed_among(&objects));
        (objects, Self { k: self.k, positives, negatives })
    }

    /// The same model with only some ascending `objects`, each replaced by its place among them.
    #[must_use]
    pub fn among(&self, objects: &[usize]) -> Self {
        let within = |class: &Members| {
            let copies = |object: &usize| {
                class.objects.binary_search(object).map_or(0, |place| class.copies[place])
            };
            Members::counted(objects.iter().map(copies).enumerate())
        };
        Self { k: self.k, positives: within(&self.positives), negatives: within(&self.negatives) }
    }

    /// The positive objects that it remembers, and the negative ones.
    pub fn classes(&self) -> [&[usize]; 2] {
        [&self.positives.objects, &self.negatives.objects]
    }

    /// The votes that decide.
    pub fn majority(&self) -> usize {
        self.k.div_ceil(2)
    }

    /// The highest of the objects that it remembers.
    pub fn last_object(&self) -> Option<usize> {
        self.positives.objects.last().max(self.negatives.objects.last()).copied()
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
        let majority = self.majority();
        let deciding = |class: &Members| -> Result<Vec<Neighbour>, Error> {
            let found = nearest(source, queries, &class.objects, majority, ties)?;
            let deciding = |place: usize| {
                let mut votes = 0_usize;
                let reached = found.of(place).iter().find(|neighbour| {
                    votes = votes.saturating_add(class.copies_of(neighbour.object));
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
