use rand::seq::index;
use steelyard_data::{Random, Seed};

use crate::pool::{Classes, Labels};
use crate::{Error, Pool, Sides};

pub(crate) fn draw(rows: &[usize], count: usize, random: &mut Random) -> Vec<usize> {
    index::sample(random, rows.len(), count.min(rows.len()))
        .iter()
        .map(|place| rows[place])
        .collect()
}

/// Random under-sampling: keeps every positive of `rows`, and at most `negatives` of the negatives.
///
/// # Errors
/// If a row is out of range, a class has no rows, or `negatives` is zero.
pub fn under(
    is_positive: &[bool],
    rows: &[usize],
    negatives: usize,
    seed: Seed,
) -> Result<Vec<usize>, Error> {
    Classes::new(Labels::Two(is_positive), rows)?.under(&|_| negatives, seed)
}

/// The same for any number of classes: keeps the smallest, and at most `most(code)` rows of each
/// other class.
///
/// # Errors
/// If a row is out of range, or the rows have one class.
pub fn under_classes(
    codes: &[usize],
    rows: &[usize],
    most: &dyn Fn(usize) -> usize,
    seed: Seed,
) -> Result<Vec<usize>, Error> {
    Classes::new(Labels::Codes(codes), rows)?.under(most, seed)
}

/// Hard random selection: keeps a random half of each class, rounded up.
///
/// # Errors
/// If a row is out of range or a class has no rows.
pub fn halve(is_positive: &[bool], rows: &[usize], seed: Seed) -> Result<Vec<usize>, Error> {
    Classes::new(Labels::Two(is_positive), rows)?.halve(seed)
}

/// The same for any number of classes.
///
/// # Errors
/// If a row is out of range, or the rows have one class.
pub fn halve_classes(codes: &[usize], rows: &[usize], seed: Seed) -> Result<Vec<usize>, Error> {
    Classes::new(Labels::Codes(codes), rows)?.halve(seed)
}

impl Classes<'_> {
    fn under(&self, most: &dyn Fn(usize) -> usize, seed: Seed) -> Result<Vec<usize>, Error> {
        let (mut kept, mut random) = (self.spared().to_vec(), seed.stream());
        for class in self.reduced(Sides::One) {
            kept.extend(draw(class, most(self.labels.of(class[0])), &mut random));
        }
        self.only(kept)
    }

    fn halve(&self, seed: Seed) -> Result<Vec<usize>, Error> {
        let mut random = seed.stream();
        self.only(
            self.members.iter().flat_map(|class| draw(class, class.len().div_ceil(2), &mut random)),
        )
    }
}

impl Pool<'_> {
    /// NearMiss-1: keeps every positive, and the `negatives` negatives whose mean distance to
    /// their `k` nearest positives is least.
    ///
    /// # Errors
    /// If `k` or `negatives` is zero.
    pub fn near_miss(&self, k: usize, negatives: usize) -> Result<Vec<usize>, Error> {
        self.near_miss_by_class(k, &|_| negatives)
    }

    /// The same, keeping at most `most(code)` rows of each class but the smallest.
    ///
    /// # Errors
    /// As for [`near_miss`](Self::near_miss).
    pub fn near_miss_by_class(
        &self,
        k: usize,
        most: &dyn Fn(usize) -> usize,
    ) -> Result<Vec<usize>, Error> {
        let mut removed = Vec::new();
        for class in self.rows.reduced(Sides::One) {
            let sums = self.sums_to_nearest(class, self.rows.spared(), k)?;
            removed.extend(
                self.ascending_by(class, &sums)
                    .into_iter()
                    .skip(most(self.rows.labels.of(class[0]))),
            );
        }
        self.rows.without(removed)
    }

    /// For each of `rows`, the sum of its distances to its `k` nearest of `others`.
    pub(crate) fn sums_to_nearest(
        &self,
        rows: &[usize],
        others: &[usize],
        k: usize,
    ) -> Result<Vec<f64>, Error> {
        let found = self.nearest(rows, others, k)?;
        Ok((0..rows.len())
            .map(|place| found.of(place).iter().map(|one| one.distance).sum())
            .collect())
    }

    /// `rows` by their `keys`, with ties in the tie order.
    pub(crate) fn ascending_by(&self, rows: &[usize], keys: &[f64]) -> Vec<usize> {
        let mut ranked: Vec<_> =
            rows.iter().zip(keys).map(|(&row, &key)| (key, self.ties.ranks()[row], row)).collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        ranked.into_iter().map(|(.., row)| row).collect()
    }
}
