use std::collections::BTreeMap;

use steelyard_dissimilarity::{
    self as dissimilarity, Dissimilarities, Neighbours, TieOrder, nearest,
};

use crate::Error;

/// Which classes may lose rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sides {
    /// Only the negatives or, of many classes, all but the smallest.
    One,
    /// Both classes: the "hard" selection of Millán-Giraldo, García and Sánchez.
    Both,
}

/// Each object's class.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Labels<'a> {
    /// The positives are class 0.
    Two(&'a [bool]),
    Codes(&'a [usize]),
}

impl Labels<'_> {
    fn objects(self) -> usize {
        match self {
            Self::Two(is_positive) => is_positive.len(),
            Self::Codes(codes) => codes.len(),
        }
    }

    #[inline]
    pub(crate) fn of(self, row: usize) -> usize {
        match self {
            Self::Two(is_positive) => usize::from(!is_positive[row]),
            Self::Codes(codes) => codes[row],
        }
    }

    /// Whether two objects are of one class. A placeholder for no object is of none.
    #[inline]
    pub(crate) fn agree(self, row: usize, other: usize) -> bool {
        other < self.objects() && self.of(row) == self.of(other)
    }
}

/// Distinct rows in ascending order, and the same split by class.
#[derive(Debug)]
pub(crate) struct Classes<'a> {
    pub(crate) labels: Labels<'a>,
    pub(crate) all: Vec<usize>,
    /// The rows of each class that has any. The first class is the one that one-sided selection
    /// keeps whole: the positives or, of many classes, the smallest.
    pub(crate) members: Vec<Vec<usize>>,
}

impl<'a> Classes<'a> {
    pub(crate) fn new(labels: Labels<'a>, rows: &[usize]) -> Result<Self, Error> {
        let mut all = rows.to_vec();
        all.sort_unstable();
        all.dedup();
        if let Some(&object) = all.last().filter(|&&row| row >= labels.objects()) {
            return Err(
                dissimilarity::Error::NoSuchObject { object, objects: labels.objects() }.into()
            );
        }
        let members = match labels {
            Labels::Two(is_positive) => {
                let (positives, negatives): (Vec<usize>, Vec<usize>) =
                    all.iter().partition(|&&row| is_positive[row]);
                if positives.is_empty() || negatives.is_empty() {
                    return Err(Error::MissingClass { positive: positives.is_empty() });
                }
                vec![positives, negatives]
            }
            Labels::Codes(codes) => {
                let mut by_code = BTreeMap::<usize, Vec<usize>>::new();
                all.iter().for_each(|&row| by_code.entry(codes[row]).or_default().push(row));
                let mut members: Vec<Vec<usize>> = by_code.into_values().collect();
                members.sort_by_key(Vec::len);
                if members.len() < 2 {
                    return Err(Error::OneClass);
                }
                members
            }
        };
        Ok(Self { labels, all, members })
    }

    /// The rows that one-sided selection keeps.
    pub(crate) fn spared(&self) -> &[usize] {
        &self.members[0]
    }

    pub(crate) fn is_spared(&self, row: usize) -> bool {
        self.labels.agree(row, self.members[0][0])
    }

    /// The classes that may lose rows.
    pub(crate) fn reduced(&self, sides: Sides) -> &[Vec<usize>] {
        &self.members[usize::from(sides == Sides::One)..]
    }

    /// The rows among `listed` if `keep`, or else the others.
    fn marked(
        &self,
        listed: impl IntoIterator<Item = usize>,
        keep: bool,
    ) -> Result<Vec<usize>, Error> {
        let mut is_kept = vec![!keep; self.labels.objects()];
        listed.into_iter().for_each(|row| is_kept[row] = keep);
        for (place, class) in self.members.iter().enumerate() {
            match self.labels {
                _ if class.iter().any(|&row| is_kept[row]) => {}
                Labels::Two(_) => return Err(Error::EmptiesClass { positive: place == 0 }),
                Labels::Codes(_) => class.iter().for_each(|&row| is_kept[row] = true),
            }
        }
        Ok(self.all.iter().copied().filter(|&row| is_kept[row]).collect())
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
        Self::checked(source, Labels::Two(is_positive), rows, ties)
    }

    /// Selects among `rows` of any number of classes, whose `codes` cover every object.
    ///
    /// The smallest class takes the part of the positives, and each other class that of the
    /// negatives. A class that would lose every row keeps them all.
    ///
    /// # Errors
    /// If the lengths differ, a row is out of range, or the rows have one class.
    pub fn multiclass(
        source: &'a dyn Dissimilarities,
        codes: &'a [usize],
        rows: &[usize],
        ties: &'a TieOrder,
    ) -> Result<Self, Error> {
        Self::checked(source, Labels::Codes(codes), rows, ties)
    }

    fn checked(
        source: &'a dyn Dissimilarities,
        labels: Labels<'a>,
        rows: &[usize],
        ties: &'a TieOrder,
    ) -> Result<Self, Error> {
        for (what, found) in [("labels", labels.objects()), ("tie ranks", ties.ranks().len())] {
            if found != source.objects() {
                return Err(dissimilarity::Error::Length {
                    what,
                    expected: source.objects(),
                    found,
                }
                .into());
            }
        }
        Ok(Self { source, ties, rows: Classes::new(labels, rows)? })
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
