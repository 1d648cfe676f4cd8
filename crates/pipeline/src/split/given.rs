//! Splits that the caller chose.

use super::Splitting;
use crate::{Error, Problem, Split};

/// A split of these rows in order, without those of no weight.
///
/// # Errors
/// If a row is out of range, is listed twice or is on both sides, a side is empty, or the
/// training rows have one class.
pub fn checked_split(
    problem: &Problem<'_>,
    training: &[usize],
    test: &[usize],
) -> Result<Split, Error> {
    let mut is_listed = vec![false; problem.rows()];
    for &row in training.iter().chain(test) {
        let slot = is_listed
            .get_mut(row)
            .ok_or(steelyard_data::Error::NoSuchRow { row, rows: problem.rows() })?;
        if std::mem::replace(slot, true) {
            return Err(Error::Unsuited(format!(
                "a split lists row {row} twice; a row may be trained on or tested, once"
            )));
        }
    }
    let [training, test] = [training, test].map(|rows| {
        let mut rows =
            Vec::from_iter(rows.iter().copied().filter(|&row| problem.weight(row) > 0.0));
        rows.sort_unstable();
        rows
    });
    if test.is_empty()
        || problem.rows_of_classes(&training).iter().filter(|rows| !rows.is_empty()).count() < 2
    {
        return Err(Error::Unsuited("every split needs test rows, and training rows of two or more classes; use a stratified splitter".into()));
    }
    Ok(Split { training, test })
}

/// The splitting that some splits amount to: folds if they test disjoint rows in equal rounds.
pub(super) fn described(splits: &[Split], rows: usize) -> Splitting {
    let mut is_tested = vec![false; rows];
    let is_new = |split: &&Split| {
        split.test.iter().all(|&row| !std::mem::replace(&mut is_tested[row], true))
    };
    let folds = splits.iter().take_while(is_new).count();
    if folds > 1 && splits.len().is_multiple_of(folds) {
        return Splitting::Folds { folds, repeats: splits.len() / folds };
    }
    let tested: usize = splits.iter().map(|split| split.test.len()).sum();
    Splitting::Holdout {
        holdout: tested as f64 / (rows * splits.len()) as f64,
        repeats: splits.len(),
    }
}
