//! Classes that have too few rows, or groups, to be split.

use std::collections::HashMap;

use super::groups::numbers_in;
use crate::{Error, Problem, Remedy};

/// The class that is in the fewest rows, or in the fewest groups if there are any.
#[derive(Debug, Clone, Copy)]
pub struct Scarcest {
    /// Those rows or groups.
    pub count: usize,
    /// Its code.
    pub class: usize,
}

/// By class code: its number of `rows`, or of groups among them if there are any.
fn units(problem: &Problem<'_>, rows: &[usize]) -> Vec<usize> {
    let count = |rows: &Vec<usize>| {
        problem.groups.map_or(rows.len(), |numbers| numbers_in(numbers, rows).len())
    };
    problem.rows_of_classes(rows).iter().map(count).collect()
}

pub(super) fn second_largest(mut counts: Vec<usize>) -> usize {
    counts.sort_unstable();
    counts[counts.len() - 2]
}

impl Scarcest {
    /// Among some rows of a problem. Classes without any are passed over, if two others have some.
    pub fn among(problem: &Problem<'_>, rows: &[usize]) -> Self {
        let units = units(problem, rows);
        let least = second_largest(units.clone()).min(1);
        let classes = units.into_iter().enumerate().filter(|&(_, count)| count >= least);
        let (class, count) = classes.min_by_key(|&(_, count)| count).unwrap_or_default();
        Self { count, class }
    }

    pub(super) fn too_few(
        self,
        problem: &Problem<'_>,
        purpose: String,
        remedy: Option<Remedy>,
    ) -> Error {
        let unit = match (problem.groups.is_some(), self.count) {
            (true, 1) => "group",
            (true, _) => "groups",
            (false, 1) => "row",
            (false, _) => "rows",
        };
        let class = problem.class_name(self.class).to_owned();
        Error::TooFew { class, found: self.count, unit, purpose, remedy }
    }
}

/// The rows that may be tested. A class with fewer than `parts` rows or groups is only trained on,
/// unless that would leave fewer than two.
pub(super) fn testable(problem: &Problem<'_>, rows: &[usize], parts: usize) -> Vec<usize> {
    let units = units(problem, rows);
    let least = parts.min(second_largest(units.clone()));
    rows.iter().copied().filter(|&row| units[problem.class_of(row)] >= least).collect()
}

/// The most folds in which two classes, at least, have something to test.
pub(super) fn most_folds(problem: &Problem<'_>, rows: &[usize]) -> usize {
    second_largest(units(problem, rows))
}

/// Each of `rows` that is never tested, with a row of its group that may be. `tested` ascends.
pub(super) fn group_mates(
    problem: &Problem<'_>,
    rows: &[usize],
    tested: &[usize],
) -> Vec<(usize, usize)> {
    let Some(numbers) = problem.groups.filter(|_| tested.len() < rows.len()) else {
        return Vec::new();
    };
    let members: HashMap<usize, usize> = tested.iter().map(|&row| (numbers[row], row)).collect();
    let untested = rows.iter().filter(|row| tested.binary_search(row).is_err());
    untested.filter_map(|&row| Some((row, *members.get(&numbers[row])?))).collect()
}
