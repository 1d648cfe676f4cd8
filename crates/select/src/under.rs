use rand::seq::index;
use steelyard_data::{Random, Seed};

use crate::pool::Classes;
use crate::{Error, Pool};

fn draw(rows: &[usize], count: usize, random: &mut Random) -> Vec<usize> {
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
    let rows = Classes::new(is_positive, rows)?;
    rows.only(
        [draw(&rows.negatives, negatives, &mut seed.stream()), rows.positives.clone()].concat(),
    )
}

/// Hard random selection: keeps a random half of each class, rounded up.
///
/// # Errors
/// If a row is out of range or a class has no rows.
pub fn halve(is_positive: &[bool], rows: &[usize], seed: Seed) -> Result<Vec<usize>, Error> {
    let (rows, mut random) = (Classes::new(is_positive, rows)?, seed.stream());
    rows.only(
        [&rows.positives, &rows.negatives]
            .map(|class| draw(class, class.len().div_ceil(2), &mut random))
            .concat(),
    )
}

impl Pool<'_> {
    /// NearMiss-1: keeps every positive, and the `negatives` negatives whose mean distance to
    /// their `k` nearest positives is least.
    ///
    /// # Errors
    /// If `k` or `negatives` is zero.
    pub fn near_miss(&self, k: usize, negatives: usize) -> Result<Vec<usize>, Error> {
        let found = self.nearest(&self.rows.negatives, &self.rows.positives, k)?;
        let closeness = |(place, &row): (usize, &usize)| {
            let total: f64 = found.of(place).iter().map(|neighbour| neighbour.distance).sum();
            (total, self.ties.ranks()[row], row)
        };
        let mut ranked: Vec<_> = self.rows.negatives.iter().enumerate().map(closeness).collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.rows.without(ranked.iter().skip(negatives).map(|entry| entry.2))
    }
}
