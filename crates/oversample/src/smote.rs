use rand::RngExt;
use steelyard_data::{Random, Seed};
use steelyard_dissimilarity::{self as dissimilarity, Dissimilarities, TieOrder, nearest};

use crate::{Error, Parents, Synthesis};

/// The neighbours by which Borderline-SMOTE judges whether a positive is in danger.
const BORDER_NEIGHBOURS: usize = 10;

/// Which positives new rows grow from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variant {
    /// SMOTE: all alike.
    Plain,
    /// Borderline-SMOTE 1: those with negatives as at least half, but not all, of their 10 nearest.
    Borderline,
    /// ADASYN: each in proportion to the negatives among its k nearest.
    Adasyn,
    /// Borderline-SMOTE 2: as the first, but a row grows toward its k nearest of any class, and at
    /// most halfway toward a negative.
    Borderline2,
}

/// Draws synthetic positives on the segments from positives to their k nearest fellows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Smote {
    variant: Variant,
    k: usize,
    border_neighbours: usize,
}

impl Smote {
    /// A sampler that uses `k` neighbours, or all there are if fewer.
    pub fn new(variant: Variant, k: usize) -> Self {
        Self { variant, k, border_neighbours: BORDER_NEIGHBOURS }
    }

    /// Sets how many neighbours tell whether a positive is on the border.
    #[must_use]
    pub fn with_border_neighbours(self, border_neighbours: usize) -> Self {
        Self { border_neighbours, ..self }
    }

    /// Draws exactly `count` new rows from the positives among `rows`.
    ///
    /// # Errors
    /// If k is zero, there are fewer than two positives, or the arguments do not fit together.
    pub fn draw(
        &self,
        source: &dyn Dissimilarities,
        is_positive: &[bool],
        rows: &[usize],
        ties: &TieOrder,
        count: usize,
        seed: Seed,
    ) -> Result<Synthesis, Error> {
        let objects = source.objects();
        if is_positive.len() != objects {
            return Err(dissimilarity::Error::Length {
                what: "labels",
                expected: objects,
                found: is_positive.len(),
            }
            .into());
        }
        if let Some(&object) = rows.iter().find(|&&row| row >= objects) {
            return Err(dissimilarity::Error::NoSuchObject { object, objects }.into());
        }
        let mut positives: Vec<usize> =
            rows.iter().copied().filter(|&row| is_positive[row]).collect();
        positives.sort_unstable();
        positives.dedup();
        if positives.len() < 2 {
            return Err(Error::TooFewPositives(positives.len()));
        }
        if self.k == 0 || self.border_neighbours == 0 {
            return Err(Error::NoNeighbours);
        }

        let need_by = |k: usize, need: fn(usize, usize) -> usize| -> Result<Vec<usize>, Error> {
            let found = nearest(source, &positives, rows, k, ties)?;
            let negatives =
                |place| found.of(place).iter().filter(|n| !is_positive[n.object]).count();
            Ok((0..positives.len())
                .map(|place| need(negatives(place), found.of(place).len()))
                .collect())
        };
        let mut needs = match self.variant {
            Variant::Plain => vec![1; positives.len()],
            Variant::Borderline | Variant::Borderline2 => {
                need_by(self.border_neighbours, |negatives, all| {
                    usize::from(2 * negatives >= all && negatives < all)
                })?
            }
            Variant::Adasyn => need_by(self.k, |negatives, _| negatives)?,
        };
        let found_no_border = needs.iter().all(|&need| need == 0);
        if found_no_border {
            needs.fill(1);
        }

        let toward = if self.variant == Variant::Borderline2 { rows } else { &positives };
        let k = self.k.min(toward.len() - 1);
        let fellows = nearest(source, &positives, toward, k, ties)?;
        let mut random = seed.stream();
        let mut parents = Vec::with_capacity(count);
        for (place, share) in apportion(count, &needs, &mut random).into_iter().enumerate() {
            let (base, fellows) = (positives[place], fellows.of(place));
            parents.extend((0..share).map(|_| Parents {
                base,
                neighbour:
                    fellows.get(random.random_range(0..k)).map_or(base, |fellow| fellow.object),
                step: random.random(),
            }));
        }
        parents
            .iter_mut()
            .filter(|parents| !is_positive[parents.neighbour])
            .for_each(|parents| parents.step /= 2.0);
        Ok(Synthesis { parents, k, found_no_border })
    }

    /// The same for any number of classes: draws `counts[code]` new rows of each class, against
    /// all the others. A new row has the class of its parents.
    ///
    /// # Errors
    /// As for [`draw`](Self::draw), for a class that is to get rows.
    pub fn draw_classes(
        &self,
        source: &dyn Dissimilarities,
        codes: &[usize],
        rows: &[usize],
        ties: &TieOrder,
        counts: &[usize],
        seed: Seed,
    ) -> Result<Synthesis, Error> {
        let mut all = Synthesis { parents: Vec::new(), k: self.k, found_no_border: false };
        for (class, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let is_member: Vec<bool> = codes.iter().map(|&code| code == class).collect();
            // Class 0 draws as the positives of two classes do.
            let seed = if class == 0 { seed } else { seed.numbered(class) };
            let own = self.draw(source, &is_member, rows, ties, count, seed)?;
            all.parents.extend(own.parents);
            all.k = all.k.min(own.k);
            all.found_no_border |= own.found_no_border;
        }
        Ok(all)
    }
}

/// Shares `count` in proportion to `needs`, by largest remainder, with ties at random.
fn apportion(count: usize, needs: &[usize], random: &mut Random) -> Vec<usize> {
    let total: usize = needs.iter().sum();
    let mut shares: Vec<usize> = needs.iter().map(|need| count * need / total).collect();
    let claim =
        |(place, need): (usize, &usize)| (count * need % total, random.random::<u64>(), place);
    let mut claims: Vec<_> = needs.iter().enumerate().map(claim).collect();
    claims.sort_unstable();
    let left = count - shares.iter().sum::<usize>();
    claims.iter().rev().take(left).for_each(|claim| shares[claim.2] += 1);
    shares
}
