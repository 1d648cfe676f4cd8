//! Columns that name the rows, and so can teach nothing.

use foldhash::HashSet;
use steelyard_data::{ColumnKind, Labels, Table};

use crate::Finding;

/// Fewer numbers than this show no pattern.
const MIN_SERIALS: usize = 20;
/// Serial numbers in any order span at most this many times their count, since some rows may have been removed,
const DENSE_SPAN: f64 = 1.5;
/// and those in order this many.
const MOST_SERIAL_SPAN: f64 = 10.0;
/// Numbers from here on, all of one length, are seldom measurements.
const LEAST_LONG_NUMBER: f64 = 1e6;
/// Fewer different words than this do not show that a column is an ID.
const MIN_IDS: usize = 8;

/// Whether a column of text is an ID, given its `distinct` values in the cells that are `present`.
pub fn is_text_identifier(name: &str, distinct: usize, present: usize) -> bool {
    let is_named_so = is_id_name(name) && distinct == present;
    let is_nearly_unique = distinct >= MIN_IDS && 10 * distinct >= 9 * present;
    is_named_so || is_nearly_unique
}

/// A finding, if a column of any kind is an ID or may be one.
pub(crate) fn find(table: &Table<'_>, labels: &Labels, column: usize) -> Option<Finding> {
    let name = table.columns()[column].name();
    let cells =
        || (0..table.rows()).map(|row| table.cell(row, column)).filter(|cell| !cell.is_nan());
    let identifier = Finding::Identifier { column };
    match (table.columns()[column].kind(), table.columns()[column].levels()) {
        (ColumnKind::Categorical, Some(levels)) => {
            let mut is_seen = vec![false; levels.len()];
            cells().for_each(|cell| is_seen[cell as usize] = true);
            let distinct = is_seen.iter().filter(|&&seen| seen).count();
            is_text_identifier(name, distinct, cells().count()).then_some(identifier)
        }
        (ColumnKind::Numeric, _) if counts_each_class(table, labels, column) => Some(identifier),
        (ColumnKind::Numeric, _) => {
            let numbers = Numbers::nearly_unique(cells())?;
            let is_numbered = name_words(name)
                .last()
                .is_some_and(|word| ["no", "nr", "number", "key"].contains(&&**word));
            let are_many = numbers.values.len() >= MIN_SERIALS;
            if is_id_name(name) || (are_many && is_numbered && numbers.repeats == 0) {
                return Some(identifier);
            }
            let is_amount =
                table.columns()[column].spelling().unit.is_some() || is_amount_name(name);
            if !are_many || is_amount {
                return None;
            }
            if numbers.are_serials(column == 0) {
                return Some(identifier);
            }
            let may_be_codes = column == 0 && numbers.repeats == 0 && numbers.are_long();
            may_be_codes.then_some(Finding::LongNumbers { column })
        }
        _ => None,
    }
}

/// Whether a column numbers the rows of each class afresh, as where one file was put after another.
fn counts_each_class(table: &Table<'_>, labels: &Labels, column: usize) -> bool {
    let counts = |class: usize| {
        let rows = (0..table.rows()).filter(|&row| labels.class_of(row) == class);
        Numbers::nearly_unique(rows.map(|row| table.cell(row, column)))
            .is_some_and(|numbers| numbers.repeats == 0 && numbers.span() <= DENSE_SPAN)
    };
    table.rows() >= MIN_SERIALS && (0..labels.class_count()).all(counts)
}

/// Whole numbers, of which at most a tenth repeat another.
struct Numbers {
    values: Vec<f64>,
    repeats: usize,
    least: f64,
    most: f64,
}

impl Numbers {
    fn nearly_unique(cells: impl Iterator<Item = f64>) -> Option<Self> {
        let mut numbers = Self { values: Vec::new(), repeats: 0, least: f64::MAX, most: f64::MIN };
        let mut seen = HashSet::default();
        for cell in cells {
            numbers.repeats += usize::from(!seen.insert(cell.to_bits()));
            // Most columns of measurements show a fraction or a repeat within a few rows.
            if cell.fract() != 0.0 || 10 * numbers.repeats > seen.len() + 100 {
                return None;
            }
            numbers.values.push(cell);
            numbers.least = numbers.least.min(cell);
            numbers.most = numbers.most.max(cell);
        }
        (numbers.values.len() > 2 && 10 * numbers.repeats <= numbers.values.len())
            .then_some(numbers)
    }

    /// Their range, as a multiple of their count.
    fn span(&self) -> f64 {
        (self.most - self.least + 1.0) / self.values.len() as f64
    }

    fn are_long(&self) -> bool {
        self.least >= LEAST_LONG_NUMBER && self.least.log10().floor() == self.most.log10().floor()
    }

    fn are_serials(&self, come_first: bool) -> bool {
        // They may start again, as where the rows have been sorted by class, or run backwards.
        let rises = self.values.windows(2).filter(|pair| pair[1] > pair[0]).count();
        let falls = self.values.windows(2).filter(|pair| pair[1] < pair[0]).count();
        let is_ordered = 10 * rises.max(falls) >= 9 * (rises + falls);
        if self.repeats == 0 {
            return self.span() <= DENSE_SPAN
                || (is_ordered
                    && (self.span() <= MOST_SERIAL_SPAN || come_first || self.are_long()));
        }
        // A few cases may have been entered twice. Large amounts recur too, but those are round.
        let is_code = |value: &&f64| **value >= LEAST_LONG_NUMBER && **value % 10.0 != 0.0;
        come_first
            && is_ordered
            && 2 * self.values.iter().filter(is_code).count() > self.values.len()
    }
}

/// Whether a column is named as amounts are, which may be unique, long and sorted too.
fn is_amount_name(name: &str) -> bool {
    const WORDS: [&str; 16] = [
        "amount",
        "amt",
        "assets",
        "balance",
        "budget",
        "cost",
        "debt",
        "income",
        "population",
        "price",
        "revenue",
        "salary",
        "sales",
        "total",
        "turnover",
        "value",
    ];
    name_words(name).iter().any(|word| WORDS.contains(&&**word))
}

/// A name's words in lower case, split at punctuation and before capitals.
pub fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether a column is named as IDs are.
pub fn is_id_name(name: &str) -> bool {
    let words = name_words(name);
    matches!(&words[..], [only] if ["index", "row", "rowid", "rownames", "name"].contains(&&**only))
        || words.iter().any(|word| ["id", "uuid", "identifier"].contains(&&**word))
}
