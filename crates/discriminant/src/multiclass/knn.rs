use serde::{Deserialize, Serialize};
use steelyard_dissimilarity::{Dissimilarities, Neighbour, TieOrder, nearest};
use steelyard_linalg::Matrix;

use super::training::check_count;
use crate::Error;
use crate::knn::Members;

/// The k-nearest-neighbour rule for any number of classes: the class with the most of the k
/// nearest wins, and of several, the one that has them first.
///
/// With m the winner's votes, but at most (k + 1)/2, a class's score is minus the distance to its
/// m-th nearest row. The winner's is the highest; where distances are equal, by the least amount.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClassKnn {
    k: usize,
    classes: Vec<Members>,
}

impl ClassKnn {
    /// Remembers each class's objects, each with its number of copies.
    ///
    /// # Errors
    /// If `k` is even, there are fewer than two classes, or one has no rows.
    pub fn fit(k: usize, classes: Vec<Vec<(usize, usize)>>) -> Result<Self, Error> {
        let model = Self { k, classes: classes.into_iter().map(Members::counted).collect() };
        model.check().map(|()| model)
    }

    fn check(&self) -> Result<(), Error> {
        Error::require(self.k % 2 == 1, "k", self.k as f64, "odd")?;
        check_count(self.classes.len())?;
        let empty = self.classes.iter().position(|class| class.size == 0);
        empty.map_or(Ok(()), |class| Err(Error::TooFewRowsInClass { class, found: 0.0, needed: 1 }))
    }

    /// The objects that it remembers, in ascending order, and the same model with each replaced
    /// by its place among them.
    pub fn compacted(&self) -> (Vec<usize>, Self) {
        let mut objects: Vec<usize> =
            self.classes.iter().flat_map(|class| &class.objects).copied().collect();
        objects.sort_unstable();
        let classes = self.classes.iter().map(|class| class.placed_among(&objects)).collect();
        (objects, Self { k: self.k, classes })
    }

    /// The highest of the objects that it remembers.
    pub fn last_object(&self) -> Option<usize> {
        self.classes.iter().flat_map(|class| class.objects.last()).max().copied()
    }

    /// A row for each of `queries`, which are objects of the same source as the training rows.
    ///
    /// # Errors
    /// If an object is out of range.
    pub fn scores(
        &self,
        source: &dyn Dissimilarities,
        ties: &TieOrder,
        queries: &[usize],
    ) -> Result<Matrix, Error> {
        self.check()?;
        let majority = self.k.div_ceil(2);
        let found = self
            .classes
            .iter()
            .map(|class| nearest(source, queries, &class.objects, majority, ties));
        let found = found.collect::<Result<Vec<_>, _>>()?;
        let mut scores = Matrix::zeros(queries.len(), self.classes.len());
        for place in 0..queries.len() {
            let with_copies = |(class, found): (&Members, &steelyard_dissimilarity::Neighbours)| {
                let repeated =
                    |&one: &Neighbour| std::iter::repeat_n(one, class.copies_of(one.object));
                found.of(place).iter().flat_map(repeated).take(majority).collect()
            };
            let nearest: Vec<Vec<Neighbour>> =
                self.classes.iter().zip(&found).map(with_copies).collect();
            self.score(&nearest, scores.row_mut(place))?;
        }
        Ok(scores)
    }

    /// Writes one query's scores, from the nearest rows of each class.
    fn score(&self, nearest: &[Vec<Neighbour>], scores: &mut [f64]) -> Result<(), Error> {
        let (mut votes, mut winner) = (vec![0; nearest.len()], 0);
        for _ in 0..self.k {
            let next = nearest
                .iter()
                .zip(&votes)
                .enumerate()
                .filter_map(|(class, (rows, &cast))| Some((class, rows.get(cast)?)));
            let Some((class, _)) = next
                .reduce(|best, other| if other.1.is_closer_than(best.1) { other } else { best })
            else {
                break;
            };
            votes[class] += 1;
            if votes[class] > votes[winner] {
                winner = class;
            }
            if votes[winner] == self.k.div_ceil(2) {
                break;
            }
        }
        let deciding = |rows: &Vec<Neighbour>| {
            rows.get(votes[winner].checked_sub(1)?).or(rows.last()).map(|one| -one.distance)
        };
        let best = deciding(&nearest[winner]).ok_or(Error::NotFinite)?;
        for (score, rows) in scores.iter_mut().zip(nearest) {
            *score = deciding(rows).ok_or(Error::NotFinite)?.min(best.next_down());
        }
        scores[winner] = best;
        Ok(())
    }
}
