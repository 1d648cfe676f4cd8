//! What a model was fitted for, and on which rows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use steelyard_data::Table;

/// What a model was meant to do. A file of format 1 has none of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// What its cut was set for, such as `recall=0.9`, if anything.
    pub aim: Option<String>,
    /// The population's share of positives, if one was given.
    pub prevalence: Option<f64>,
    /// What a comparison expected of it on new rows, by the metrics' names.
    pub expected: BTreeMap<String, Figure>,
    /// The [`fingerprint`] of its training rows.
    pub trained_on: Option<u32>,
    /// That of the rows on which it was last recalibrated.
    pub updated_on: Option<u32>,
    /// The positives among those rows, over the sum of the risks that it gave them before.
    pub observed_over_expected_before: Option<f64>,
}

/// An estimate with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The estimate.
    pub estimate: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// One number for all these `rows` together, in any order. It tells nothing of any one of them.
///
/// Model files hold it, so it must never change.
pub fn fingerprint(table: &Table<'_>, rows: &[usize]) -> u32 {
    let mixed =
        |hash: u64, value: u64| (hash ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let of_text = |text: &String| {
        text.trim().to_lowercase().bytes().fold(1, |hash, byte| mixed(hash, byte.into()))
    };
    let of_levels: Vec<Option<Vec<u64>>> = table
        .columns()
        .iter()
        .map(|column| Some(column.levels()?.iter().map(of_text).collect()))
        .collect();
    let with_cell = |hash: u64, (column, cell): (usize, f64)| match &of_levels[column] {
        _ if cell.is_nan() => hash,
        Some(of_levels) => mixed(hash, of_levels[cell as usize]),
        None if cell == 0.0 => hash,
        None => mixed(hash.wrapping_add(column as u64), cell.to_bits()),
    };
    let of_row = |&row: &usize| match table.sparse_cells() {
        Some(cells) => cells.row(row).fold(1, with_cell),
        None => table.cells().row(row).iter().copied().enumerate().fold(1, with_cell),
    };
    (rows.iter().map(|row| mixed(mixed(of_row(row), 0), 0)).fold(0, u64::wrapping_add) >> 32) as u32
}
