//! Editing in rounds, as imbalanced-learn's `RepeatedEditedNearestNeighbours` and `AllKNN` do.

use steelyard_dissimilarity::{Dissimilarities, TieOrder};

use crate::by_class::Vote;
use crate::strategy::{Change, Classes, Strategy};
use crate::{Error, Pool};

/// How often rows are edited, and by how many neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rounds {
    /// By `k` each time, until no row goes, and at most so often.
    Repeated {
        /// The neighbours that vote.
        k: usize,
        /// The most rounds.
        most: usize,
    },
    /// By one neighbour, then by two, and so on.
    Growing {
        /// The neighbours of the last round.
        up_to: usize,
        /// Whether to go on once a class is smaller than the minority was.
        may_shrink: bool,
    },
}

/// What is edited, and how.
pub struct Editing<'e> {
    /// The dissimilarities among all the rows.
    pub source: &'e dyn Dissimilarities,
    /// The order of equal ones.
    pub ties: &'e TieOrder,
    /// Each row's class.
    pub codes: &'e [usize],
    /// The classes of all the rows.
    pub classes: &'e Classes<'e>,
    /// The classes to clean, which each round finds anew among the rows that are left.
    pub strategy: &'e Strategy,
    /// What a row's neighbours must say for it to stay.
    pub vote: Vote,
}

impl Editing<'_> {
    /// The rows that stay, in order, and the number of rounds. It stops once a class is gone or,
    /// unless `rounds` allows that, is smaller than the minority was.
    ///
    /// # Errors
    /// If the strategy does not suit cleaning, or there are fewer than two classes.
    pub fn run(&self, rounds: Rounds) -> Result<(Vec<usize>, usize), Error> {
        let mut rows: Vec<usize> = (0..self.codes.len()).collect();
        let (most, may_shrink) = match rounds {
            Rounds::Repeated { most, .. } => (most, false),
            Rounds::Growing { up_to, may_shrink } => (up_to.min(rows.len()), may_shrink),
        };
        let minority = self.classes.minority();
        for round in 1..=most {
            let before = rows.len();
            let is_stable = match rounds {
                Rounds::Repeated { k, .. } => self.edit(&mut rows, k)? == before,
                Rounds::Growing { .. } => self.edit(&mut rows, round).map(|_| false)?,
            };
            let left = self.classes_among(&rows);
            let has_lost_a_class = left.present().count() < self.classes.present().count();
            let is_too_small =
                |class| class != minority && left.sizes[class] < self.classes.sizes[minority];
            if is_stable || has_lost_a_class || (!may_shrink && left.present().any(is_too_small)) {
                return Ok((rows, round));
            }
        }
        Ok((rows, most))
    }

    /// Removes the rows that fail the vote of `k`, and gives the number that are left.
    fn edit(&self, rows: &mut Vec<usize>, k: usize) -> Result<usize, Error> {
        let mut is_misfit = vec![false; self.codes.len()];
        let pool = Pool::multiclass(self.source, self.codes, rows, self.ties)?;
        for (class, _) in self.strategy.resolve(Change::Clean, &self.classes_among(rows))? {
            for row in pool.misfits(class, k, self.vote)? {
                is_misfit[row] = true;
            }
        }
        drop(pool);
        rows.retain(|&row| !is_misfit[row]);
        Ok(rows.len())
    }

    fn classes_among(&self, rows: &[usize]) -> Classes<'_> {
        let codes = rows.iter().map(|&row| self.codes[row]);
        Classes::of(self.classes.names, codes, self.classes.positive)
    }
}
