//! Splits that keep each group on one side.

use std::collections::{BTreeMap, HashSet};

use rand::seq::SliceRandom;
use steelyard_data::Random;

use crate::{Problem, Split};

/// Rows that stay together.
struct Group {
    rows: Vec<usize>,
    /// Its rows of each class, by class code.
    counts: Vec<usize>,
}

impl Group {
    /// The class by which it is placed: the first that it has.
    fn leading_class(&self) -> usize {
        self.counts.iter().position(|&count| count > 0).unwrap_or(0)
    }
}

pub(super) struct Groups(Vec<Group>);

impl Groups {
    pub(super) fn new(problem: &Problem<'_>, numbers: &[usize], rows: &[usize]) -> Self {
        let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
        for &row in rows {
            let empty =
                || Group { rows: Vec::new(), counts: vec![0; problem.labels.class_count()] };
            let group = groups.entry(numbers[row]).or_insert_with(empty);
            group.rows.push(row);
            group.counts[problem.class_of(row)] += 1;
        }
        // By first row, so that how the groups are numbered makes no difference.
        let mut groups: Vec<Group> = groups.into_values().collect();
        groups.sort_unstable_by_key(|group| group.rows[0]);
        Self(groups)
    }

    /// Mixed groups come first, so that the others can fill in whichever class a part then lacks.
    fn in_random_order(&self, random: &mut Random) -> Vec<&Group> {
        let mut order: Vec<&Group> = self.0.iter().collect();
        order.shuffle(random);
        order.sort_by_cached_key(|group| {
            Vec::from_iter(group.counts.iter().map(|&count| count == 0))
        });
        order
    }

    /// The rows of one fold. Each group goes to the fold that has least of its leading class.
    pub(super) fn fold(&self, folds: usize, fold: usize, random: &mut Random) -> Vec<usize> {
        let (mut held, mut rows) = (vec![vec![0; self.0[0].counts.len()]; folds], Vec::new());
        for group in self.in_random_order(random) {
            let class = group.leading_class();
            let fullness = |&place: &usize| (held[place][class], held[place].iter().sum::<usize>());
            let emptiest = (0..folds).min_by_key(fullness).unwrap_or(0);
            held[emptiest].iter_mut().zip(&group.counts).for_each(|(held, count)| *held += count);
            if emptiest == fold {
                rows.extend(&group.rows);
            }
        }
        rows
    }

    /// The rows of groups that come near the `wanted` count of each class, and leave some of each.
    pub(super) fn hold_out(
        &self,
        sizes: &[usize],
        wanted: &[usize],
        random: &mut Random,
    ) -> Vec<usize> {
        let (mut held, mut rows) = (vec![0; sizes.len()], Vec::new());
        for group in self.in_random_order(random) {
            let class = group.leading_class();
            let with_group: Vec<usize> =
                held.iter().zip(&group.counts).map(|(held, count)| held + count).collect();
            let is_nearer = held[class] + with_group[class] <= 2 * wanted[class];
            let leaves_some = with_group.iter().zip(sizes).all(|(held, &size)| *held < size.max(1));
            if (is_nearer || held[class] == 0) && leaves_some {
                held = with_group;
                rows.extend(&group.rows);
            }
        }
        rows
    }
}

/// The groups that some rows belong to.
pub(crate) fn numbers_in(numbers: &[usize], rows: &[usize]) -> HashSet<usize> {
    rows.iter().map(|&row| numbers[row]).collect()
}

/// The split without the training rows of any group that it tests on.
pub(super) fn without_shared_groups(problem: &Problem<'_>, mut split: Split) -> Split {
    if let Some(numbers) = problem.groups {
        let tested = numbers_in(numbers, &split.test);
        split.training.retain(|&row| !tested.contains(&numbers[row]));
    }
    split
}
