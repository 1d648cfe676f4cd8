//! Inner folds of the resampled rows, on which a model chooses its penalty.

use super::Training;
use crate::split::{Splitter, groups_in};
use crate::{Error, Split};

/// Some rows of one class, with their weights.
#[derive(Default, Clone)]
pub(super) struct Part {
    pub(super) rows: Vec<usize>,
    pub(super) weights: Vec<f64>,
}

impl Part {
    pub(super) fn push(&mut self, row: usize, weight: f64) {
        self.rows.push(row);
        self.weights.push(weight);
    }

    pub(super) fn weighted(&self) -> Vec<(usize, f64)> {
        self.rows.iter().copied().zip(self.weights.iter().copied()).collect()
    }
}

/// One inner fold: by class code, the rows to fit on and the rows to judge on.
pub(super) struct Round {
    pub(super) fit_on: Vec<Part>,
    pub(super) judge_on: Vec<Part>,
}

/// What a real training row is to one inner fold.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Fitted,
    Judged,
    /// It is a group-mate of a judged row, or later than one.
    Unused,
}

impl Training<'_, '_> {
    /// Whether some rows tell of others, so that leaving out one at a time would not be fair.
    pub(super) fn has_related_rows(&self) -> bool {
        let problem = self.sample.problem();
        let has_synthetic_rows = self.sample.objects().synthesis.is_some();
        problem.groups.is_some() || problem.times.is_some() || has_synthetic_rows
    }

    /// Inner folds in which no row is judged by a fit on its group, its copies, its synthetic
    /// children or later rows.
    pub(super) fn rounds(&self) -> Result<Vec<Round>, Error> {
        let seed = self.shared.seed.named("ridge");
        let splitter = Splitter::inner(self.sample.problem(), &self.sample.real_rows(), seed)?;
        Ok((0..splitter.count()).map(|number| self.round(&splitter.split(number))).collect())
    }

    /// The role of every real row. One that a selector has removed may still be a parent.
    fn roles(&self, split: &Split) -> Vec<Role> {
        let problem = self.sample.problem();
        let mut roles = vec![Role::Fitted; problem.rows()];
        if let Some(groups) = problem.groups {
            let judged = groups_in(groups, &split.test);
            let group_mates = (0..roles.len()).filter(|&row| judged.contains(&groups[row]));
            group_mates.for_each(|row| roles[row] = Role::Unused);
        }
        if let Some(times) = problem.times {
            let last_fitted = split.training.iter().map(|&row| times[row]).fold(f64::MIN, f64::max);
            let later = (0..roles.len()).filter(|&row| times[row] > last_fitted);
            later.for_each(|row| roles[row] = Role::Unused);
        }
        split.test.iter().for_each(|&row| roles[row] = Role::Judged);
        roles
    }

    fn round(&self, split: &Split) -> Round {
        let objects = self.sample.objects();
        let roles = self.roles(split);
        let rows = self.rows();
        let class_count = self.sample.classes.len();
        // Real rows are judged on behalf of the synthetic ones too.
        let mut real_copies = vec![0; class_count];
        for row in rows.iter().filter(|row| row.index < objects.real()) {
            real_copies[row.class] += row.copies;
        }
        let for_all =
            |class: usize| self.sample.classes[class].size() as f64 / real_copies[class] as f64;
        let for_all: Vec<f64> = (0..class_count).map(for_all).collect();

        let empty = vec![Part::default(); class_count];
        let mut round = Round { fit_on: empty.clone(), judge_on: empty };
        for row in rows {
            let role = match objects.parents_of(row.index) {
                None => roles[row.index],
                Some(from) if [roles[from.base], roles[from.neighbour]] == [Role::Fitted; 2] => {
                    Role::Fitted
                }
                Some(_) => Role::Unused,
            };
            let (part, weight) = match role {
                Role::Fitted => (&mut round.fit_on[row.class], row.weight),
                Role::Judged => (&mut round.judge_on[row.class], row.weight * for_all[row.class]),
                Role::Unused => continue,
            };
            part.push(row.index, weight);
        }
        if round.fit_on.iter().any(|part| part.rows.is_empty()) {
            self.keep_every_class(&mut round);
        }
        round
    }

    /// Leaves out the classes that have no rows, and fits on all the rows of one that would
    /// otherwise be unknown to this round.
    fn keep_every_class(&self, round: &mut Round) {
        let is_unknown: Vec<bool> = round.fit_on.iter().map(|part| part.rows.is_empty()).collect();
        for row in self.rows().into_iter().filter(|row| is_unknown[row.class]) {
            round.fit_on[row.class].push(row.index, row.weight);
            round.judge_on[row.class] = Part::default();
        }
        let present = self.sample.present_classes();
        for parts in [&mut round.fit_on, &mut round.judge_on] {
            *parts = present.iter().map(|&class| std::mem::take(&mut parts[class])).collect();
        }
    }
}
