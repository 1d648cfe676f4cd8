//! Stratified folds and hold-outs.

use rand::seq::{SliceRandom, index};
use steelyard_data::{Random, Seed};

use super::Splitting;
use super::groups::Groups;
use crate::Problem;

pub(super) struct RandomSplits {
    seed: Seed,
    /// The number of rows in the whole problem.
    objects: usize,
    /// The rows to divide, by class code.
    classes: Vec<Vec<usize>>,
    groups: Option<Groups>,
}

impl RandomSplits {
    pub(super) fn new(problem: &Problem<'_>, rows: &[usize], seed: Seed) -> Self {
        let groups = problem.groups.map(|numbers| Groups::new(problem, numbers, rows));
        Self { seed, objects: problem.rows(), classes: problem.rows_of_classes(rows), groups }
    }

    /// For each row of the problem, whether split `number` tests on it.
    pub(super) fn test_rows(&self, splitting: Splitting, number: usize) -> Vec<bool> {
        let tested = match splitting {
            Splitting::Folds { folds, .. } => {
                self.fold(folds, number % folds, &mut self.seed.numbered(number / folds).stream())
            }
            Splitting::Holdout { holdout, .. } => {
                self.hold_out(holdout, &mut self.seed.numbered(number).stream())
            }
        };
        let mut is_test = vec![false; self.objects];
        tested.into_iter().for_each(|row| is_test[row] = true);
        is_test
    }

    fn fold(&self, folds: usize, fold: usize, random: &mut Random) -> Vec<usize> {
        if let Some(groups) = &self.groups {
            return groups.fold(folds, fold, random);
        }
        let mut classes = self.classes.clone();
        classes.iter_mut().for_each(|class| class.shuffle(random));
        classes.iter().flatten().skip(fold).step_by(folds).copied().collect()
    }

    fn hold_out(&self, share: f64, random: &mut Random) -> Vec<usize> {
        let sizes: Vec<usize> = self.classes.iter().map(Vec::len).collect();
        let tested = |&size: &usize| {
            ((share * size as f64).round_ties_even() as usize).max(1).min(size.saturating_sub(1))
        };
        let wanted: Vec<usize> = sizes.iter().map(tested).collect();
        if let Some(groups) = &self.groups {
            return groups.hold_out(&sizes, &wanted, random);
        }
        let mut rows = Vec::with_capacity(wanted.iter().sum());
        for (class, wanted) in self.classes.iter().zip(wanted) {
            rows.extend(
                index::sample(random, class.len(), wanted).iter().map(|place| class[place]),
            );
        }
        rows
    }
}
