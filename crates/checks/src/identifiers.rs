//! Columns that name the rows, and so can teach nothing.

use foldhash::HashSet;
use steelyard_data::{ColumnKind, Table};

/// Fewer numbers than this show no pattern.
const MIN_SERIALS: usize = 20;
/// Serial numbers span at most this many times their count, since some rows may have been removed.
const MOST_SERIAL_SPAN: f64 = 10.0;
/// Numbers from here on, all of one length, are no measurements.
const LEAST_LONG_NUMBER: f64 = 1e6;
/// Fewer different words than this do not show that a column is an ID.
const MIN_IDS: usize = 8;

/// Whether a column of text is an ID, given its `distinct` values in the cells that are `present`.
pub fn is_text_identifier(name: &str, distinct: usize, present: usize) -> bool {
    let is_named_so = is_id_name(name) && distinct == present;
    let is_nearly_unique = distinct >= MIN_IDS && 10 * distinct >= 9 * present;
    is_named_so || is_nearly_unique
}

/// Whether a column of any kind is an ID.
pub(crate) fn names_the_rows(table: &Table<'_>, column: usize) -> bool {
    if !matches!(table.columns()[column].kind(), ColumnKind::Numeric | ColumnKind::Categorical) {
        return false;
    }
    let name = table.columns()[column].name();
    let cells =
        || (0..table.rows()).map(|row| table.cell(row, column)).filter(|cell| !cell.is_nan());
    if let Some(levels) = table.columns()[column].levels() {
        let mut is_seen = vec![false; levels.len()];
        cells().for_each(|cell| is_seen[cell as usize] = true);
        return is_text_identifier(
            name,
            is_seen.iter().filter(|&&seen| seen).count(),
            cells().count(),
        );
    }
    // Most columns of measurements show a fraction or a repeat within a few rows.
    let mut seen = HashSet::default();
    let mut repeats = 0;
    for cell in cells() {
        repeats += usize::from(!seen.insert(cell.to_bits()));
        if cell.fract() != 0.0 || 10 * repeats > seen.len() + 100 {
            return false;
        }
    }
    let values: Vec<f64> = cells().collect();
    let is_nearly_unique = values.len() > 2 && 10 * repeats <= values.len();
    let is_numbered = name_words(name)
        .last()
        .is_some_and(|word| ["no", "nr", "number", "key"].contains(&&**word));
    is_nearly_unique
        && (is_id_name(name)
            || (is_numbered && repeats == 0 && values.len() >= MIN_SERIALS)
            || (values.len() >= MIN_SERIALS && are_serials(&values, repeats, column == 0)))
}

fn are_serials(values: &[f64], repeats: usize, come_first: bool) -> bool {
    let least = values.iter().copied().fold(f64::MAX, f64::min);
    let most = values.iter().copied().fold(f64::MIN, f64::max);
    let span = (most - least + 1.0) / values.len() as f64;
    // They may start again, as where the rows have been sorted by class, or run backwards.
    let rises = values.windows(2).filter(|pair| pair[1] > pair[0]).count();
    let falls = values.windows(2).filter(|pair| pair[1] < pair[0]).count();
    let is_ordered = 10 * rises.max(falls) >= 9 * (rises + falls);
    let are_long = least >= LEAST_LONG_NUMBER && least.log10().floor() == most.log10().floor();
    let are_counted =
        span <= 1.5 || (is_ordered && (span <= MOST_SERIAL_SPAN || come_first || are_long));
    if repeats == 0 {
        return are_counted || (come_first && are_long);
    }
    // A few cases may have been entered twice. Large amounts recur too, but those are round.
    let is_code = |value: &&f64| **value >= LEAST_LONG_NUMBER && **value % 10.0 != 0.0;
    come_first && is_ordered && 2 * values.iter().filter(is_code).count() > values.len()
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
