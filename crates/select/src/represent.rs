//! Small representation sets, chosen within each class.

use rand::RngExt;
use rayon::prelude::*;
use steelyard_data::{Interrupt, Seed};
use steelyard_dissimilarity as dissimilarity;

use crate::{Error, Pool};

/// Rounds of moving centres; the radius seldom falls after the first few.
const ROUNDS: usize = 10;
const TASK: usize = 4096;

impl Pool<'_> {
    /// k-centres: up to `centres` rows of each class, placed to make the largest distance from a
    /// row to its nearest centre small. A farthest-first start is refined by moving each centre
    /// to the member of its cluster whose farthest fellow is nearest.
    ///
    /// # Errors
    /// If `centres` is zero, or a dissimilarity that it needs is NaN.
    pub fn k_centres(&self, centres: usize, seed: Seed) -> Result<Vec<usize>, Error> {
        if centres == 0 {
            return Err(Error::Zero("n"));
        }
        let (mut kept, mut random) = (Vec::new(), seed.stream());
        for class in &self.rows.members {
            let mut chosen =
                self.farthest_first(class, random.random_range(0..class.len()), centres);
            for _ in 0..ROUNDS {
                let moved = self.recentred(class, &chosen)?;
                if std::mem::replace(&mut chosen, moved) == chosen {
                    break;
                }
            }
            kept.extend(chosen);
        }
        self.rows.only(kept)
    }

    fn farthest_first(&self, class: &[usize], mut next: usize, centres: usize) -> Vec<usize> {
        let mut gaps = vec![f64::INFINITY; class.len()];
        let mut chosen = Vec::new();
        while chosen.len() < centres && gaps[next] > 0.0 {
            Interrupt::checkpoint();
            let centre = class[next];
            chosen.push(centre);
            gaps[next] = 0.0;
            gaps.par_iter_mut().zip(class).with_min_len(TASK).for_each(|(gap, &row)| {
                if self.source.at_least(row, centre) < *gap {
                    *gap = gap.min(self.source.between(row, centre));
                }
            });
            next = self.greatest(class, |place| gaps[place]);
        }
        chosen.sort_unstable();
        chosen
    }

    /// The place in `rows` where `value` is greatest, with ties in the tie order.
    fn greatest(&self, rows: &[usize], value: impl Fn(usize) -> f64) -> usize {
        let entries =
            (0..rows.len()).map(|place| (value(place), self.ties.ranks()[rows[place]], place));
        entries.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))).map_or(0, |entry| entry.2)
    }

    fn recentred(&self, class: &[usize], centres: &[usize]) -> Result<Vec<usize>, Error> {
        let found = self.nearest(class, centres, 1)?;
        let mut clusters = vec![Vec::new(); centres.len()];
        for (place, &row) in class.iter().enumerate() {
            let own = centres.binary_search(&row).ok();
            let nearest =
                found.of(place).first().and_then(|one| centres.binary_search(&one.object).ok());
            // Only a NaN keeps a row from having a nearest centre.
            let no_centre =
                dissimilarity::Error::NotFinite { row, column: centres[0], value: f64::NAN };
            clusters[own.or(nearest).ok_or(no_centre)?].push(row);
        }
        let mut moved: Vec<usize> =
            clusters.par_iter().map(|members| self.centre_of(members)).collect::<Result<_, _>>()?;
        moved.sort_unstable();
        Ok(moved)
    }

    /// The member whose farthest fellow is nearest. Each trial's farthest fellow raises a floor
    /// under every member's radius, so few members need be tried.
    fn centre_of(&self, members: &[usize]) -> Result<usize, Error> {
        let mut floors = vec![0.0_f64; members.len()];
        loop {
            Interrupt::checkpoint();
            let trial = self.greatest(members, |place| -floors[place]);
            let to_trial = |place: usize| self.source.between(members[place], members[trial]);
            let farthest = self.greatest(members, to_trial);
            let radius = to_trial(farthest);
            // A NaN would raise no floor, and the same member would be tried for ever.
            if radius.is_nan() {
                let (row, column) = (members[farthest], members[trial]);
                return Err(dissimilarity::Error::NotFinite { row, column, value: radius }.into());
            }
            if radius <= floors[trial] {
                return Ok(members[trial]);
            }
            for (floor, &member) in floors.iter_mut().zip(members) {
                *floor = floor.max(self.source.between(members[farthest], member));
            }
        }
    }

    /// Mode seeking: keeps each row whose `k`-th nearest neighbour in its own class is nearer
    /// than that of any of those neighbours. A larger `k` keeps fewer.
    ///
    /// # Errors
    /// If `k` is zero.
    pub fn mode_seek(&self, k: usize) -> Result<Vec<usize>, Error> {
        let mut kept = Vec::new();
        let mut sparsity = vec![(0.0, 0); self.source.objects()];
        for class in &self.rows.members {
            let found = self.nearest(class, class, k)?;
            for (place, &row) in class.iter().enumerate() {
                sparsity[row] =
                    (found.of(place).last().map_or(0.0, |n| n.distance), self.ties.ranks()[row]);
            }
            let is_mode = |&place: &usize| {
                found.of(place).iter().all(|n| sparsity[class[place]] < sparsity[n.object])
            };
            kept.extend((0..class.len()).filter(is_mode).map(|place| class[place]));
        }
        self.rows.only(kept)
    }
}
