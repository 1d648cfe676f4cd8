use steelyard_dissimilarity::{Neighbour, has_closer};

use crate::{Error, Pool, Sides};

impl Pool<'_> {
    /// Wilson's editing: removes each row among whose `k` nearest neighbours another class has more
    /// votes than its own. All votes are taken before any row goes, and a tied vote keeps the row.
    ///
    /// # Errors
    /// If `k` is zero or a class would be emptied.
    pub fn wilson(&self, k: usize, sides: Sides) -> Result<Vec<usize>, Error> {
        self.rows.without(self.outvoted_rows(k, sides)?)
    }

    fn outvoted_rows(&self, k: usize, sides: Sides) -> Result<Vec<usize>, Error> {
        if let [first, second] = &self.rows.members[..] {
            let k = k.min(self.rows.all.len() - 1);
            let mut removed = self.among_rivals(second, first, k, k / 2 + 1)?;
            if sides == Sides::Both {
                removed.extend(self.among_rivals(first, second, k, k / 2 + 1)?);
            }
            return Ok(removed);
        }
        let rows = self.rows.reduced(sides).concat();
        let found = self.nearest(&rows, &self.rows.all, k)?;
        let is_outvoted = |&(place, row): &(usize, usize)| self.is_outvoted(row, found.of(place));
        Ok(rows.iter().copied().enumerate().filter(is_outvoted).map(|(_, row)| row).collect())
    }

    pub(crate) fn is_outvoted(&self, row: usize, neighbours: &[Neighbour]) -> bool {
        let votes_for = |member: usize| {
            neighbours.iter().filter(|one| self.rows.labels.agree(member, one.object)).count()
        };
        let own = votes_for(row);
        2 * own < neighbours.len() && neighbours.iter().any(|one| votes_for(one.object) > own)
    }

    /// The friends that have at least `needed` rivals among their `k` nearest. That is so if the last
    /// of those is among them; where rivals are rare, a few closer friends soon show that it is not.
    pub(crate) fn among_rivals(
        &self,
        friends: &[usize],
        rivals: &[usize],
        k: usize,
        needed: usize,
    ) -> Result<Vec<usize>, Error> {
        if k == 0 {
            return Err(Error::Zero("k"));
        }
        if rivals.len() < needed {
            return Ok(Vec::new());
        }
        let found = self.nearest(friends, rivals, needed)?;
        let deciding =
            |place: usize| found.of(place).get(needed - 1).copied().unwrap_or(Neighbour::FARTHEST);
        let limits: Vec<Neighbour> = (0..friends.len()).map(deciding).collect();
        let safe = has_closer(self.source, friends, friends, &limits, k - needed + 1, self.ties)?;
        Ok(friends.iter().zip(safe).filter(|(_, safe)| !safe).map(|(&row, _)| row).collect())
    }

    /// Removes the ends of Tomek links, but for those of the positive or smallest class. A link is
    /// two rows of different classes that are each other's nearest neighbour.
    ///
    /// # Errors
    /// If every negative would go.
    pub fn tomek(&self) -> Result<Vec<usize>, Error> {
        self.rows.without(self.linked()?.into_iter().filter(|&row| !self.rows.is_spared(row)))
    }

    /// Both ends of every Tomek link.
    pub fn linked(&self) -> Result<Vec<usize>, Error> {
        // Every link has an end outside the last class, which of many is the largest.
        let starts = self.rows.members[..self.rows.members.len() - 1].concat();
        let found = self.nearest(&starts, &self.rows.all, 1)?;
        let pair =
            |(place, &start): (usize, &usize)| Some((start, found.of(place).first()?.object));
        let mut pairs: Vec<(usize, usize)> = starts.iter().enumerate().filter_map(pair).collect();
        pairs.retain(|&(start, end)| !self.rows.labels.agree(start, end));
        let back = |&(start, end): &(usize, usize)| {
            (end, Neighbour::new(start, self.source.between(end, start), self.ties))
        };
        let (ends, limits): (Vec<usize>, Vec<Neighbour>) = pairs.iter().map(back).unzip();
        let unlinked = has_closer(self.source, &ends, &self.rows.all, &limits, 1, self.ties)?;
        let links = pairs.into_iter().zip(unlinked).filter(|(_, unlinked)| !unlinked);
        Ok(links.flat_map(|((start, end), _)| [start, end]).collect())
    }

    /// Laurikkala's neighbourhood cleaning: one-sided editing, which also removes the negatives
    /// among the `k` nearest of each outvoted positive.
    ///
    /// # Errors
    /// If `k` is zero or every negative would go.
    pub fn neighbourhood_cleaning(&self, k: usize) -> Result<Vec<usize>, Error> {
        let mut removed = self.outvoted_rows(k, Sides::One)?;
        removed.extend(self.outvoters(self.rows.labels.of(self.rows.spared()[0]), k)?);
        self.rows.without(removed)
    }

    /// The rows of other classes among the `k` nearest of each outvoted row of `class`.
    pub fn outvoters(&self, class: usize, k: usize) -> Result<Vec<usize>, Error> {
        let (rows, mut outvoters) = (self.rows_of(class), Vec::new());
        let found = self.nearest(&rows, &self.rows.all, k)?;
        for (place, &row) in rows.iter().enumerate() {
            if self.is_outvoted(row, found.of(place)) {
                let neighbours = found.of(place).iter().map(|one| one.object);
                outvoters.extend(neighbours.filter(|&other| self.rows.labels.of(other) != class));
            }
        }
        Ok(outvoters)
    }
}
