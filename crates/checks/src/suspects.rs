//! Features that probably should not be features.

use foldhash::{HashMap, HashSet};
use steelyard_data::{Column, Labels, Table};

use crate::identifiers::name_words;
use crate::sample::MAX_WARNINGS;
use crate::{Finding, is_id_name};

/// Fewer rows than this show no pattern.
const MIN_ROWS: usize = 20;
/// A smaller class than this is often set apart by chance.
const MIN_CLASS: usize = 5;
/// The rows looked at to tell whether large numbers repeat.
const SAMPLE: usize = 1000;

/// One finding for each column that looks like an ID or a date, or gives the label away.
pub(crate) fn find(table: &Table, classes: Option<(&Labels, usize)>) -> Vec<Finding> {
    let leaks = classes.and_then(|(labels, count)| LeakTest::new(labels, count));
    let finding = |(column, described): (usize, &Column)| {
        let value = |row: usize| table.cells().row(row)[column];
        let values = (0..table.rows()).map(value).filter(|value| !value.is_nan());
        let levels = described.levels().map(<[_]>::len);
        if levels.is_none() && looks_like_dates(described.name(), values.clone()) {
            Some(Finding::Dates { column })
        } else if levels.is_none() && looks_like_ids(described.name(), column, values) {
            Some(Finding::Identifier { column })
        } else {
            leaks.as_ref()?.gives_away(value, levels).then_some(Finding::GivesLabelAway { column })
        }
    };
    table.columns().iter().enumerate().filter_map(finding).take(MAX_WARNINGS).collect()
}

/// Dates as 20240301 or, under a fitting name, as a spreadsheet's or Unix's count since its epoch.
fn looks_like_dates(name: &str, mut values: impl Iterator<Item = f64> + Clone) -> bool {
    let compact = |value: f64| {
        let (month, day) = (value as u64 / 100 % 100, value as u64 % 100);
        let valid = (1..=12).contains(&month) && (1..=31).contains(&day);
        (19e6..21e6).contains(&value) && value.fract() == 0.0 && valid
    };
    let counted = |value: f64| [1e4..6e4, 1e8..4e9, 1e11..4e12].iter().any(|r| r.contains(&value));
    let timely =
        |word: &String| ["date", "datetime", "timestamp", "time", "dob"].contains(&&**word);
    values.clone().next().is_some()
        && (values.clone().all(compact)
            || (values.all(counted) && name_words(name).iter().any(timely)))
}

fn looks_like_ids(name: &str, field: usize, values: impl Iterator<Item = f64> + Clone) -> bool {
    let sample: Vec<f64> = values.take(SAMPLE).take_while(|value| value.fract() == 0.0).collect();
    if sample.len() < MIN_ROWS {
        return sample.len() > 2 && is_id_name(name);
    }
    let distinct = || sample.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len();
    // The numbers may start again, as where the rows are sorted by class.
    let rises = sample.windows(2).filter(|pair| pair[1] > pair[0]).count();
    let is_rising = 10 * rises >= 9 * (sample.len() - 1) && distinct() == sample.len();
    // Serial numbers come first, are long, and seldom repeat.
    let is_long = field == 0 && sample.iter().all(|&value| value >= 1e4);
    is_id_name(name) || is_rising || (is_long && 10 * distinct() >= 9 * sample.len())
}

/// Tells whether one column decides the class.
struct LeakTest<'a> {
    labels: &'a Labels,
    /// The number of classes, before any were pooled.
    classes: usize,
    /// Some rows of each class. Tried first, they clear most columns at once.
    first_rows: Vec<usize>,
}

impl<'a> LeakTest<'a> {
    fn new(labels: &'a Labels, classes: usize) -> Option<Self> {
        let some = |class| {
            (0..labels.rows()).filter(move |&row| labels.is_positive()[row] == class).take(32)
        };
        let enough =
            labels.rows() >= MIN_ROWS && labels.positives().min(labels.negatives()) >= MIN_CLASS;
        enough.then(|| Self {
            labels,
            classes,
            first_rows: some(true).chain(some(false)).collect(),
        })
    }

    fn gives_away(&self, value: impl Fn(usize) -> f64, levels: Option<usize>) -> bool {
        let labels = self.labels;
        let cells = (self.first_rows.iter().copied().chain(0..labels.rows()))
            .map(|row| (value(row), labels.is_positive()[row]));
        let classes = self.classes;
        match levels {
            Some(levels) => 4 * levels <= labels.rows() && values_are_pure(cells, levels + 1),
            // Among many classes one often lies apart on an honest measurement, as setosa does.
            None => values_are_pure(cells.clone(), classes) || (classes == 2 && lie_apart(cells)),
        }
    }
}

/// Whether there are at most `most` values, and each occurs in one class only.
fn values_are_pure(mut cells: impl Iterator<Item = (f64, bool)>, most: usize) -> bool {
    let mut class_of = HashMap::default();
    cells.all(|(value, class)| {
        *class_of.entry(value.to_bits()).or_insert(class) == class && class_of.len() <= most
    })
}

/// Whether the classes' ranges do not meet, and each class has enough values to show it.
fn lie_apart(mut cells: impl Iterator<Item = (f64, bool)>) -> bool {
    let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
    let mut present = [0; 2];
    let never_meet = cells.all(|(value, class)| {
        let class = usize::from(class);
        present[class] += usize::from(!value.is_nan());
        (low[class], high[class]) = (low[class].min(value), high[class].max(value));
        high[0] < low[1] || high[1] < low[0]
    });
    never_meet && present.iter().all(|&count| count >= MIN_CLASS)
}
