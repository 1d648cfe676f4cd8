use std::collections::BTreeMap;

use steelyard_pipeline::Problem;

use crate::classes::equivalent_positives;

/// How much independent evidence some groups hold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GroupSizes {
    pub(crate) count: usize,
    /// The number of equal groups that would be as informative, by Kish's formula.
    pub(crate) effective: f64,
    /// The largest group's share of the rows or of the positives, whichever is greater.
    pub(crate) largest_share: f64,
}

impl GroupSizes {
    /// `group_of` gives each of `rows` its group.
    pub(crate) fn of(
        problem: &Problem<'_>,
        rows: &[usize],
        group_of: impl Fn(usize) -> usize,
    ) -> Self {
        let of_rows = |rows: &[usize]| Self::of_rows(rows, &group_of);
        if problem.labels().is_multiclass() {
            let classes = problem.rows_of_classes(rows);
            let each =
                classes.iter().filter(|rows| !rows.is_empty()).map(|rows| of_rows(rows).effective);
            let all = of_rows(rows);
            return Self { effective: all.effective.min(equivalent_positives(each)), ..all };
        }
        let [positives, _] = problem.by_class(rows);
        let (all, positives) = (of_rows(rows), of_rows(&positives));
        Self {
            count: all.count,
            effective: all.effective.min(positives.effective),
            largest_share: all.largest_share.max(positives.largest_share),
        }
    }

    /// Whatever the rows' classes.
    pub(crate) fn of_rows(rows: &[usize], group_of: impl Fn(usize) -> usize) -> Self {
        let mut sizes: BTreeMap<usize, f64> = BTreeMap::new();
        rows.iter().for_each(|&row| *sizes.entry(group_of(row)).or_default() += 1.0);
        let shares = || sizes.values().map(|size| size / rows.len() as f64);
        let effective = shares().map(|share| share * share).sum::<f64>().recip();
        Self { count: sizes.len(), effective, largest_share: shares().fold(0.0, f64::max) }
    }

    pub(crate) fn degrees(self) -> usize {
        (self.effective.round() as usize).saturating_sub(1).max(1)
    }
}
