use steelyard_dissimilarity::{
    self as dissimilarity, Dissimilarities, Neighbours, TieOrder, nearest,
};

use crate::Error;

/// Which classes may lose rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sides {
    /// Only the negatives.
    One,
    /// Both classes: the "hard" selection of Millán-Giraldo, García and Sánchez.
    Both,
}

/// Distinct rows in ascending order, and the same split by class.
#[derive(Debug)]
pub(crate) struct Classes<'a> {
    pub(crate) is_positive: &'a [bool],
    pub(crate) all: Vec<usize>,
    pub(crate) positives: Vec<usize>,
    pub(crate) negatives: Vec<usize>,
}

impl<'a> Classes<'a> {
    pub(crate) fn new(is_positive: &'a [bool], rows: &[usize]) -> Result<Self, Error> {
        let mut all = rows.to_vec();
        all.sort_unstable();
        all.dedup();
        if let Some(&object) = all.last().filter(|&&row| row >= is_positive.len()) {
            return Err(
                dissimilarity::Error::NoSuchObject { object, objects: is_positive.len() }.into()
            );
        }
        let (positives, negatives): (Vec<usize>, Vec<usize>) =
            all.iter().partition(|&&row| is_positive[row]);
        if positives.is_empty() || negatives.is_empty() {
            return Err(Error::MissingClass { positive: positives.is_empty() });
        }
        Ok(Self { is_positive, all, positives, negatives })
    }

    /// The rows among `listed` if `keep`, or else the others.
    fn marked(
        &self,
        listed: impl IntoIterator<Item = usize>,
        keep: bool,
    ) -> Result<Vec<usize>, Error> {
        let mut is_listed = vec![false; self.is_positive.len()];
        listed.into_iter().for_each(|row| is_listed[row] = true);
        let kept: Vec<usize> =
            self.all.iter().copied().filter(|&row| is_listed[row] == keep).collect();
        let gone = [true, false]
            .into_iter()
            .find(|&class| kept.iter().all(|&row| self.is_positive[row] != class));
        gone.map_or(Ok(kept), |positive| Err(Error::EmptiesClass { positive }))
    }

    pub(crate) fn only(&self, kept: impl IntoIterator<Item = usize>) -> Result<Vec<usize>, Error> {
        self.marked(kept, true)
    }

    pub(crate) fn without(
        &self,
        removed: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<usize>, Error> {
        self.marked(removed, false)
    }
}

/// The rows to select from, with their labels and dissimilarities.
///
/// Each selector returns the kept rows in ascending order, or [`Error::EmptiesClass`].
pub struct Pool<'a> {
    pub(crate) source: &'a dyn Dissimilarities,
    pub(crate) ties: &'a TieOrder,
    pub(crate) rows: Classes<'a>,
}

impl<'a> Pool<'a> {
    /// Selects among `rows`. `is_positive` and `ties` cover every object of `source`.
    ///
    /// # Errors
    /// If the lengths differ, a row is out of range, or a class has no rows.
    pub fn new(
        source: &'a dyn Dissimilarities,
        is_positive: &'a [bool],
        rows: &[usize],
        ties: &'a TieOrder,
    ) -> Result<Self, Error> {
        for (what, found) in [("labels", is_positive.len()), ("tie ranks", ties.ranks().len())] {
            if found != source.objects() {
                return Err(dissimilarity::Error::Length {
                    what,
                    expected: source.objects(),
                    found,
                }
                .into());
            }
        }
        Ok(Self { source, ties, rows: Classes::new(is_positive, rows)? })
    }

    pub(crate) fn nearest(
        &self,
        queries: &[usize],
        candidates: &[usize],
        k: usize,
    ) -> Result<Neighbours, Error> {
        if k == 0 {
            return Err(Error::Zero("k"));
        }
        Ok(nearest(self.source, queries, candidates, k, self.ties)?)
    }
}
