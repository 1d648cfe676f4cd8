//! The checks of rows that repeat others.

use std::collections::HashSet;

use steelyard_checks::{Copies, Ties, Trust, may_have_copies, near_copies};
use steelyard_formats::counted;

use super::CowDataset;
use super::checking::Checked;

/// From this share on, test rows that nearly repeat training rows would flatter the model.
const MOST_NEAR_COPIES: f64 = 0.05;

impl CowDataset<'_> {
    /// Keeps copies on one side of every split, or stops where the sides are given.
    pub(super) fn check_copies(&self, checked: &mut Checked) {
        let table = checked.table.as_ref().or(self.table());
        let labels = &checked.labels;
        let is_certain = self.groups_copies || checked.test_rows > 0;
        let copies = match (table, self.matrix()) {
            (Some(table), _) if is_certain || may_have_copies(table, labels) => {
                Copies::in_table(table)
            }
            // Test objects have no columns, so they would all seem alike.
            (None, Some(matrix)) if checked.test_rows == 0 || self.groups_copies => {
                Copies::in_matrix(matrix)
            }
            _ => return,
        };
        let ties = Ties { groups: checked.groups.as_deref(), times: checked.times.as_deref() };
        let training = checked.training_rows();
        let mut are_copies = copies.repeats() > 0 && copies.are_beyond_chance(table, labels, ties);
        if checked.test_rows > 0 && table.is_some() && self.trust != Trust::All {
            let rows: Vec<usize> = (0..training).collect();
            let own = table.map(|table| table.select(&rows));
            are_copies = own.as_ref().is_some_and(|own| {
                Copies::in_table(own).are_beyond_chance(Some(own), &labels.select(&rows), ties)
            });
            if let Some(shared) = copies.shared_with_test_rows(training, labels.rows(), !are_copies)
            {
                checked.stops.push(format!(
                    "{shared} of the {} test rows are also training rows; test on other rows{}",
                    checked.test_rows,
                    self.or_trust(&[])
                ));
            }
        }
        let copies = match self.groups_copies {
            true => copies,
            false if are_copies => copies.without_common_cases(labels),
            false => return,
        };
        self.keep_together(&copies, "repeat", checked);
    }

    /// The same for rows that nearly repeat others. Under a time, that is how later rows may well be.
    pub(super) fn check_near_copies(&self, checked: &mut Checked) {
        let table = checked.table.as_ref().or(self.table()).filter(|_| checked.times.is_none());
        let ties = Ties { groups: checked.groups.as_deref(), times: None };
        let Some(copies) = table.and_then(|table| near_copies(table, &checked.labels, ties)) else {
            return;
        };
        let training = checked.training_rows();
        let shared = copies.crossing(|row| row < training, |row| row >= training);
        if shared > 0 && shared as f64 >= MOST_NEAR_COPIES * checked.test_rows as f64 {
            checked.stops.push(format!(
                "{shared} of the {} test rows nearly repeat training rows; test on other rows{}",
                checked.test_rows,
                self.or_trust(&[])
            ));
        }
        let count = |groups: &[usize]| groups.iter().collect::<HashSet<_>>().len();
        let rows = checked.labels.rows();
        if count(&copies.grouped(rows, ties.groups)) < ties.groups.map_or(rows, count) {
            self.keep_together(&copies, "nearly repeat", checked);
        }
    }

    /// `repeat` is what the copies do to their originals, in words.
    fn keep_together(&self, copies: &Copies, repeat: &str, checked: &mut Checked) {
        let (rows, training) = (checked.labels.rows(), checked.training_rows());
        let is_parted = |split: &steelyard_pipeline::Split| {
            copies.crossing(
                |row| split.training.binary_search(&row).is_ok(),
                |row| split.test.binary_search(&row).is_ok(),
            ) > 0
        };
        let repeats = counted(copies.repeats(), "repeated row");
        if self.splits.iter().any(is_parted) {
            checked.stops.push(format!(
                "the given splits part some of the {repeats} from the rows that they {repeat}, so a model would be tested on its training rows; leave the splits out{}",
                self.or_trust(&[])
            ));
        } else if copies.repeats() > 0 {
            let mut groups = copies.grouped(rows, checked.groups.as_deref());
            let unused = groups.iter().max().map_or(0, |last| last + 1);
            groups[training..].iter_mut().for_each(|group| *group += unused);
            checked.groups = Some(groups);
            checked.notices.push(format!(
                "kept {repeats} on the same side of every split as the rows that they {repeat}"
            ));
        }
    }
}
