use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use steelyard_data::Seed;
use steelyard_dissimilarity::{Neighbour, nearest_within};

use crate::{Error, Pool, Sides};

/// Rows that meet the store together, each with its nearest among the first `seen` stored rows.
struct Block {
    rows: Vec<(usize, Neighbour)>,
    seen: usize,
}

impl Pool<'_> {
    /// Hart's condensing. The store starts with one row of each class (one-sided: every positive
    /// and one negative), and takes each row, in random order, that it misclassifies by 1-NN,
    /// until a whole pass adds none.
    ///
    /// # Errors
    /// None arises from a valid pool.
    pub fn hart(&self, sides: Sides, seed: Seed) -> Result<Vec<usize>, Error> {
        let mut order = self.rows.all.clone();
        order.shuffle(&mut seed.stream());
        let (mut store, mut waiting) = (Vec::new(), Vec::new());
        let mut seen_classes = BTreeSet::new();
        for row in order {
            let first_of_class = seen_classes.insert(self.rows.labels.of(row));
            if first_of_class || (sides == Sides::One && self.rows.is_spared(row)) {
                store.push(row);
            } else {
                waiting.push((row, Neighbour::FARTHEST));
            }
        }
        let size = (waiting.len() / 48).clamp(64, 1536);
        let mut blocks: Vec<Block> =
            waiting.chunks(size).map(|rows| Block { rows: rows.to_vec(), seen: 0 }).collect();
        loop {
            let before = store.len();
            for block in &mut blocks {
                self.pass(block, &mut store)?;
            }
            if store.len() == before {
                return self.rows.only(store);
            }
        }
    }

    /// Takes a block's rows in turn. Each meets only the stored rows that it has not met before.
    fn pass(&self, block: &mut Block, store: &mut Vec<usize>) -> Result<(), Error> {
        let (rows, so_far): (Vec<_>, Vec<_>) = block.rows.iter().copied().unzip();
        let found =
            nearest_within(self.source, &rows, &store[block.seen..], &so_far, 1, self.ties)?;
        block.seen = store.len();
        let mut places = 0..;
        block.rows.retain_mut(|(row, nearest)| {
            if let Some(closer) = places.next().and_then(|place| found.of(place).first()) {
                *nearest = *closer;
            }
            for &stored in &store[block.seen..] {
                if self.source.at_least(*row, stored) <= nearest.distance {
                    let latest =
                        Neighbour::new(stored, self.source.between(*row, stored), self.ties);
                    *nearest = if latest.is_closer_than(nearest) { latest } else { *nearest };
                }
            }
            let right = self.rows.labels.agree(*row, nearest.object);
            if !right {
                store.push(*row);
            }
            right
        });
        Ok(())
    }
}
