use steelyard_dissimilarity::{Neighbour, has_closer};

use crate::{Error, Pool, Sides};

impl Pool<'_> {
    /// Wilson's editing: removes each row that most of its `k` nearest neighbours disagree with.
    /// All votes are taken before any row goes, and a tied vote keeps the row.
    ///
    /// # Errors
    /// If `k` is zero or a class would be emptied.
    pub fn wilson(&self, k: usize, sides: Sides) -> Result<Vec<usize>, Error> {
        let mut removed = self.outvoted(&self.rows.negatives, &self.rows.positives, k)?;
        if sides == Sides::Both {
            removed.extend(self.outvoted(&self.rows.positives, &self.rows.negatives, k)?);
        }
        self.rows.without(removed)
    }

    /// A row is outvoted if its m-th nearest rival, m being a majority of k, is among its k
    /// nearest. Where rivals are rare, a few friends closer than that one soon show it is not.
    fn outvoted(&self, friends: &[usize], rivals: &[usize], k: usize) -> Result<Vec<usize>, Error> {
        if k == 0 {
            return Err(Error::Zero("k"));
        }
        let k = k.min(self.rows.all.len() - 1);
        let majority = k / 2 + 1;
        if rivals.len() < majority {
            return Ok(Vec::new());
        }
        let found = self.nearest(friends, rivals, majority)?;
        let deciding = |place: usize| {
            found.of(place).get(majority - 1).copied().unwrap_or(Neighbour::FARTHEST)
        };
        let limits: Vec<Neighbour> = (0..friends.len()).map(deciding).collect();
        let safe = has_closer(self.source, friends, friends, &limits, k - majority + 1, self.ties)?;
        Ok(friends.iter().zip(safe).filter(|(_, safe)| !safe).map(|(&row, _)| row).collect())
    }

    /// Removes the negative end of each Tomek link: a positive and a negative that are each
    /// other's nearest neighbour.
    ///
    /// # Errors
    /// If every negative would go.
    pub fn tomek(&self) -> Result<Vec<usize>, Error> {
        let found = self.nearest(&self.rows.positives, &self.rows.all, 1)?;
        let (mut ends, mut limits) = (Vec::new(), Vec::new());
        for (place, &positive) in self.rows.positives.iter().enumerate() {
            for end in
                found.of(place).iter().map(|n| n.object).filter(|&row| !self.rows.is_positive[row])
            {
                ends.push(end);
                limits.push(Neighbour::new(
                    positive,
                    self.source.between(end, positive),
                    self.ties,
                ));
            }
        }
        let unlinked = has_closer(self.source, &ends, &self.rows.all, &limits, 1, self.ties)?;
        self.rows.without(
            ends.into_iter().zip(unlinked).filter(|(_, unlinked)| !unlinked).map(|(end, _)| end),
        )
    }

    /// Laurikkala's neighbourhood cleaning: one-sided editing, which also removes the negatives
    /// among the `k` nearest of each outvoted positive.
    ///
    /// # Errors
    /// If `k` is zero or every negative would go.
    pub fn neighbourhood_cleaning(&self, k: usize) -> Result<Vec<usize>, Error> {
        let mut removed = self.outvoted(&self.rows.negatives, &self.rows.positives, k)?;
        let found = self.nearest(&self.rows.positives, &self.rows.all, k)?;
        for neighbours in (0..self.rows.positives.len()).map(|place| found.of(place)) {
            let rivals =
                neighbours.iter().map(|n| n.object).filter(|&row| !self.rows.is_positive[row]);
            if 2 * rivals.clone().count() > neighbours.len() {
                removed.extend(rivals);
            }
        }
        self.rows.without(removed)
    }
}
