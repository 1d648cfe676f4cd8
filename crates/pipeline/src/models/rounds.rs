//! Inner folds of the resampled rows, on which a model chooses its penalty.

use steelyard_data::{MatrixView, SparseMatrix};
use steelyard_discriminant::{
    self as discriminant, ClassTraining, SparseClassTraining, SparseTraining, Validation,
};
use steelyard_linalg::WeightedRows;

use super::Training;
use crate::problem::{NEGATIVE, POSITIVE};
use crate::split::{Splitter, groups_in};
use crate::{Refusal, Split};

/// Some rows of one class, with their weights.
#[derive(Default, Clone)]
struct Part {
    rows: Vec<usize>,
    weights: Vec<f64>,
}

impl Part {
    fn weighted(&self) -> Vec<(usize, f64)> {
        self.rows.iter().copied().zip(self.weights.iter().copied()).collect()
    }
}

/// One inner fold: by class code, the rows to fit on and the rows to judge on.
pub(super) struct Round {
    fit_on: Vec<Part>,
    judge_on: Vec<Part>,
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
        let (objects, problem) = (self.sample.objects(), &self.fold.context.problem);
        problem.groups.is_some() || problem.times.is_some() || objects.synthesis.is_some()
    }

    /// Inner folds in which no row is judged by a fit on its group, its copies, its synthetic
    /// children or later rows.
    pub(super) fn rounds(&self) -> Result<Vec<Round>, Refusal> {
        let seed = self.fold.seed.named("ridge");
        let splitter = Splitter::inner(&self.fold.context.problem, &self.sample.real_rows(), seed)?;
        Ok((0..splitter.count()).map(|number| self.round(&splitter.split(number))).collect())
    }

    /// The role of every real row. One that a selector has removed may still be a parent.
    fn roles(&self, split: &Split) -> Vec<Role> {
        let problem = &self.fold.context.problem;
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
        let (objects, roles, rows) = (self.sample.objects(), self.roles(split), self.rows());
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
            part.rows.push(row.index);
            part.weights.push(weight);
        }
        if self.sample.is_multiclass() {
            self.keep_every_class(&mut round);
        }
        round
    }

    /// Leaves out the classes that have no rows, and fits on all the rows of one that would
    /// otherwise be unknown to this round.
    fn keep_every_class(&self, round: &mut Round) {
        let is_unknown: Vec<bool> = round.fit_on.iter().map(|part| part.rows.is_empty()).collect();
        for row in self.rows().into_iter().filter(|row| is_unknown[row.class]) {
            round.fit_on[row.class].rows.push(row.index);
            round.fit_on[row.class].weights.push(row.weight);
            round.judge_on[row.class] = Part::default();
        }
        let present = self.sample.present_classes();
        for parts in [&mut round.fit_on, &mut round.judge_on] {
            *parts = present.iter().map(|&class| std::mem::take(&mut parts[class])).collect();
        }
    }
}

/// The rounds in the form that the two-class kernels take.
pub(super) fn validations<'m>(
    rounds: &'m [Round],
    matrix: MatrixView<'m>,
) -> Result<Vec<Validation<'m>>, Refusal> {
    let two_classes = |parts: &'m [Part]| -> Result<discriminant::Training<'m>, Refusal> {
        let rows = |part: &'m Part| WeightedRows::new(matrix, &part.rows, Some(&part.weights));
        Ok(discriminant::Training::new(rows(&parts[POSITIVE])?, rows(&parts[NEGATIVE])?)?)
    };
    let validation = |round: &'m Round| {
        Ok(Validation::new(two_classes(&round.fit_on)?, two_classes(&round.judge_on)?))
    };
    rounds.iter().map(validation).collect()
}

/// The same, for sparse rows.
pub(super) fn sparse_validations<'m>(
    rounds: &[Round],
    matrix: &'m SparseMatrix,
) -> Result<Vec<[SparseTraining<'m>; 2]>, Refusal> {
    let two_classes = |parts: &[Part]| {
        SparseTraining::new(matrix, &parts[POSITIVE].weighted(), &parts[NEGATIVE].weighted())
    };
    rounds
        .iter()
        .map(|round| Ok([two_classes(&round.fit_on)?, two_classes(&round.judge_on)?]))
        .collect()
}

/// The rounds in the form that the kernels for many classes take.
pub(super) fn class_validations<'m>(
    rounds: &'m [Round],
    matrix: MatrixView<'m>,
) -> Result<Vec<[ClassTraining<'m>; 2]>, Refusal> {
    let classes = |parts: &'m [Part]| -> Result<ClassTraining<'m>, Refusal> {
        let rows =
            parts.iter().map(|part| WeightedRows::new(matrix, &part.rows, Some(&part.weights)));
        Ok(ClassTraining::new(rows.collect::<Result<_, _>>()?)?)
    };
    rounds.iter().map(|round| Ok([classes(&round.fit_on)?, classes(&round.judge_on)?])).collect()
}

/// The same, for sparse rows.
pub(super) fn sparse_class_validations<'m>(
    rounds: &[Round],
    matrix: &'m SparseMatrix,
) -> Result<Vec<[SparseClassTraining<'m>; 2]>, Refusal> {
    let classes = |parts: &[Part]| {
        SparseClassTraining::new(matrix, &Vec::from_iter(parts.iter().map(Part::weighted)))
    };
    rounds.iter().map(|round| Ok([classes(&round.fit_on)?, classes(&round.judge_on)?])).collect()
}
