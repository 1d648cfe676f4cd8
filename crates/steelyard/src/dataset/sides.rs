//! The checks of the classes, and of rows that the user has set on the two sides of a split.

use std::collections::HashSet;

use steelyard_checks::is_commoner_by_weight;
use steelyard_formats::quoted;

use super::CowDataset;
use super::checking::Checked;

impl CowDataset<'_> {
    pub(super) fn check_classes(&self, checked: &mut Checked) {
        let labels = &checked.labels;
        let single = labels.class_sizes().iter().position(|&rows| rows == 1);
        if let Some(class) = single.filter(|_| labels.class_count() > 2) {
            checked.stops.push(format!(
                "class {} has one row, so it cannot be both learned and tested; mend its label if it is misspelled, or remove the row{}",
                quoted(labels.class_names()[class]),
                self.or_trust(&[])
            ));
        }
        let is_unnamed = self
            .read_options
            .as_ref()
            .is_some_and(|options| options.positive.is_none() && !options.multiclass);
        if is_unnamed
            && self
                .weights()
                .is_some_and(|weights| is_commoner_by_weight(self.labels.is_positive(), weights))
        {
            checked.stops.push(format!(
                "class {} has no more rows than {}, but more weight; name the positive class with --positive",
                quoted(labels.name(true)),
                quoted(labels.name(false))
            ));
        }
    }

    pub(super) fn check_sides(&self, checked: &mut Checked) {
        let first_test = self.labels.rows() - self.test_rows;
        let is_trusted =
            |column: Option<&String>| column.is_some_and(|name| self.trust.covers(name));
        let options = self.read_options.as_ref();
        if let Some(groups) = self
            .groups()
            .filter(|_| !is_trusted(options.and_then(|options| options.group.as_ref())))
        {
            let shared = |training: &[usize], test: &[usize]| {
                let trained_on: HashSet<usize> = training.iter().map(|&row| groups[row]).collect();
                test.iter().filter(|&&row| trained_on.contains(&groups[row])).count()
            };
            let all: Vec<usize> = (0..groups.len()).collect();
            if let rows @ 1.. = shared(&all[..first_test], &all[first_test..]) {
                checked.stops.push(format!(
                    "{rows} of the {} test rows are of groups that are also in the training rows; test on other groups{}",
                    self.test_rows,
                    self.or_trust(&[])
                ));
            }
            if self.splits.iter().any(|split| shared(&split.training, &split.test) > 0) {
                checked.stops.push(format!(
                    "the given splits have a group on both sides; split by whole groups, or leave the splits out{}",
                    self.or_trust(&[])
                ));
            }
        }
        let times = self
            .times
            .as_ref()
            .filter(|_| !is_trusted(options.and_then(|options| options.time.as_ref())));
        if let Some((training, test)) =
            times.map(|times| times.split_at(first_test)).filter(|_| self.test_rows > 0)
        {
            let last = training.iter().copied().fold(f64::MIN, f64::max);
            if test.iter().any(|&time| time < last) || test.iter().all(|&time| time == last) {
                checked.stops.push(format!(
                    "the test rows are not later than the training rows; test on later ones, or give no time{}",
                    self.or_trust(&[])
                ));
            }
        }
    }
}
