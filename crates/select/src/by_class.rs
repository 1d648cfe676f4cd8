//! Selectors that are told which classes to work on, as imbalanced-learn's are.

use rand::RngExt;
use steelyard_data::{Interrupt, Random};

use crate::under::draw;
use crate::{Error, Pool};

/// Rows whose distances to a whole class are held at one time.
const BAND: usize = 256;

/// What a row's neighbours must say for it to stay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Vote {
    /// All have its class.
    Unanimous,
    /// Its class is the commonest among them, and of equally common ones the least code.
    Mode,
    /// No class is commoner among them.
    NotOutvoted,
}

/// Which rows NearMiss keeps, by their distances to a reference class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NearMiss {
    /// Version 1: those that are nearest to their k nearest.
    Nearest,
    /// Version 2: those that are nearest to their k farthest.
    Farthest,
    /// Version 3: of so many nearest to each reference row, those farthest from their k nearest.
    Surrounding(usize),
}

/// `count` of `rows` at random, or all of them if they are no more.
pub fn at_random(rows: &[usize], count: usize, random: &mut Random) -> Vec<usize> {
    if count >= rows.len() { rows.to_vec() } else { draw(rows, count, random) }
}

/// The same, with replacement. `rows` must not be empty.
pub fn with_replacement(rows: &[usize], count: usize, random: &mut Random) -> Vec<usize> {
    (0..count).map(|_| rows[random.random_range(0..rows.len())]).collect()
}

impl Pool<'_> {
    /// The rows of a class that fail the vote of their `k` nearest.
    pub fn misfits(&self, class: usize, k: usize, vote: Vote) -> Result<Vec<usize>, Error> {
        let (own, others): (Vec<usize>, Vec<usize>) =
            self.rows.all.iter().partition(|&&row| self.rows.labels.of(row) == class);
        let k = k.min(self.rows.all.len() - 1);
        let has_one_rival = self.rows.members.len() == 2;
        let loses_ties = others.first().is_some_and(|&rival| self.rows.labels.of(rival) < class);
        match vote {
            Vote::Unanimous => self.among_rivals(&own, &others, k, 1),
            Vote::Mode if has_one_rival && loses_ties => {
                self.among_rivals(&own, &others, k, k.div_ceil(2))
            }
            _ if has_one_rival => self.among_rivals(&own, &others, k, k / 2 + 1),
            _ => {
                let found = self.nearest(&own, &self.rows.all, k)?;
                let fails = |&(place, &row): &(usize, &usize)| match vote {
                    Vote::Mode => {
                        self.commonest_class(found.of(place).iter().map(|one| one.object))
                            != Some(class)
                    }
                    _ => self.is_outvoted(row, found.of(place)),
                };
                Ok(own.iter().enumerate().filter(fails).map(|(_, &row)| row).collect())
            }
        }
    }

    /// The rows of `class` that NearMiss keeps: `count`, unless there are fewer to choose from.
    pub fn near_misses(
        &self,
        [class, reference]: [usize; 2],
        version: NearMiss,
        k: usize,
        count: usize,
    ) -> Result<Vec<usize>, Error> {
        let (mut rows, references) = (self.rows_of(class), self.rows_of(reference));
        if let NearMiss::Surrounding(each) = version
            && class != reference
        {
            let found = self.nearest(&references, &rows, each)?;
            rows = (0..references.len())
                .flat_map(|place| found.of(place))
                .map(|one| one.object)
                .collect();
            rows.sort_unstable();
            rows.dedup();
        }
        // A row of the reference class is its own nearest, at no distance.
        let others = if class == reference { k.saturating_sub(1).max(1) } else { k };
        let keys = match version {
            NearMiss::Nearest => self.sums_to_nearest(&rows, &references, others)?,
            NearMiss::Farthest => self.sums_to_farthest(&rows, &references, k)?,
            NearMiss::Surrounding(_) => {
                self.sums_to_nearest(&rows, &references, others)?.iter().map(|sum| -sum).collect()
            }
        };
        Ok(self.ascending_by(&rows, &keys).into_iter().take(count).collect())
    }

    /// Condensing in one pass. The store starts as the reference class and `seeds` random rows of
    /// `class`, and takes each other row of it, in order, that its `k` nearest there get wrong.
    pub fn condensed_once(
        &self,
        [class, reference]: [usize; 2],
        k: usize,
        seeds: usize,
        random: &mut Random,
    ) -> Result<Vec<usize>, Error> {
        let rows = self.rows_of(class);
        let mut kept = at_random(&rows, seeds, random);
        let (mut store, drawn) = ([self.rows_of(reference), kept.clone()].concat(), kept.len());
        for row in rows {
            Interrupt::checkpoint();
            let found = self.nearest(&[row], &store, k)?;
            let is_right =
                self.commonest_class(found.of(0).iter().map(|one| one.object)) == Some(class);
            if !is_right && !kept[..drawn].contains(&row) {
                kept.push(row);
                store.push(row);
            }
        }
        Ok(kept)
    }

    pub(crate) fn rows_of(&self, class: usize) -> Vec<usize> {
        self.rows.all.iter().copied().filter(|&row| self.rows.labels.of(row) == class).collect()
    }

    /// Of equally common ones, it is the least.
    fn commonest_class(&self, rows: impl Iterator<Item = usize>) -> Option<usize> {
        let mut classes: Vec<usize> = rows.map(|row| self.rows.labels.of(row)).collect();
        classes.sort_unstable();
        classes.chunk_by(|a, b| a == b).rev().max_by_key(|votes| votes.len()).map(|votes| votes[0])
    }

    fn sums_to_farthest(
        &self,
        rows: &[usize],
        references: &[usize],
        k: usize,
    ) -> Result<Vec<f64>, Error> {
        if k == 0 {
            return Err(Error::Zero("k"));
        }
        let mut sums = Vec::new();
        for band in rows.chunks(BAND) {
            let mut block = self.source.block(band, references);
            for place in 0..band.len() {
                let (distances, nearer) =
                    (block.row_mut(place), references.len().saturating_sub(k));
                if nearer > 0 {
                    distances.select_nth_unstable_by(nearer, f64::total_cmp);
                }
                sums.push(distances[nearer..].iter().sum());
            }
        }
        Ok(sums)
    }
}
